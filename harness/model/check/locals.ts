// Finds the `XX` locals of a segment and infers their types.
import type { Statement } from '../syntax/tree.ts';
import { isLocalName } from './blueprint.ts';
import type { Target } from './call.ts';
import { guessType, type Guess } from './guess.ts';
import { ROUTINES } from './routines.ts';
import type { Scope } from './scope.ts';
import type { Local, Locals } from './segment-context.ts';

const NONE: Locals = new Map();

function targetsOf(statement: Statement): readonly Target[] {
  switch (statement.kind) {
    case 'assign':
      return [[statement.target, statement.value]];
    case 'relay':
      return [[statement.target, 'D']];
    case 'call':
      // A routine that is unknown most likely assigns its first argument, whose readers should then get no error.
      return ROUTINES.get(statement.routine.name)?.targets(statement.args) ?? [[statement.args[0], 'unknown']];
    case 'dif':
      return targetsOf(statement.then);
    case 'jump':
    case 'label':
      return [];
  }
}

const isLocal = ([target]: Target) => target?.kind === 'name' && isLocalName(target.name);

/** Finds a segment's `XX` names, and types each by its first assignment, which may come after a reading of it. */
export function localsOf(statements: readonly Statement[], scope: Scope): Locals {
  const targets = statements.flatMap(targetsOf).filter(isLocal);
  if (targets.length === 0) return NONE;
  const locals = new Map<string, Local>();
  const untyped = new Set<string>();
  // For each local whose type is not known yet, this has the locals that will take the same type.
  const followers = new Map<string, string[]>();

  for (const [target, from] of targets) {
    if (target?.kind !== 'name' || locals.has(target.name)) continue;
    const leaders: string[] = [];
    const typeOfLocal = (name: string): Guess => {
      const local = untyped.has(name) ? undefined : locals.get(name);
      if (!local) leaders.push(name);
      return local?.type ?? 'either';
    };
    let type = typeof from === 'string' ? from : guessType(from, scope, typeOfLocal);
    if (type === 'either' && from !== 'either') {
      type = 'C';
      if (leaders.length) untyped.add(target.name);
      for (const leader of leaders) {
        if (!followers.get(leader)?.push(target.name)) followers.set(leader, [target.name]);
      }
    }
    locals.set(target.name, { node: { kind: 'local', local: locals.size }, type });
  }

  const typed = [...followers.keys()].filter((name) => !untyped.has(name));
  for (const leader of typed) {
    const type = locals.get(leader)?.type ?? 'unknown';
    for (const name of followers.get(leader) ?? []) {
      if (type === 'either' || !untyped.delete(name)) continue;
      locals.get(name)!.type = type;
      typed.push(name);
    }
  }
  return locals;
}
