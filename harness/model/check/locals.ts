import type { Argument, Expression, Statement } from '../syntax/tree.ts';
import { isLocalName } from './blueprint.ts';
import { guessType, type Guess } from './guess.ts';
import type { Scalar } from './plant.ts';
import type { Scope } from './scope.ts';

export interface Local {
  readonly node: Scalar;
  /** `either` is for a bit from `DECODE`: it is stored as a discrete, and reads as 1 or 0 where a number is needed. */
  type: Guess;
}

export type Locals = ReadonlyMap<string, Local>;

const NONE: Locals = new Map();
const ASSIGNED_BY: Partial<Record<string, Guess>> = { INTGRL: 'C', UPDATE: 'C', DLM: 'D', DECODE: 'either' };

/** Finds a segment's `XX` names, and types each by its first assignment, which may come after a reading of it. */
export function localsOf(statements: readonly Statement[], scope: Scope): Locals {
  if (!statements.some(mayAssignLocal)) return NONE;
  const locals = new Map<string, Local>();
  const untyped = new Set<string>();
  // For a local whose type is not known yet, those that will take the same.
  const followers = new Map<string, string[]>();

  const assigned = (target: Argument | undefined, from: Guess | Expression) => {
    if (target?.kind !== 'name' || !isLocalName(target.name) || locals.has(target.name)) return;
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
  };

  for (let statement of statements) {
    while (statement.kind === 'dif') statement = statement.then;
    if (statement.kind === 'assign') assigned(statement.target, statement.value);
    else if (statement.kind === 'relay') assigned(statement.target, 'D');
    else if (statement.kind === 'call') {
      const { routine, args } = statement;
      if (routine.name !== 'PROP') assigned(args[0], ASSIGNED_BY[routine.name] ?? 'unknown');
      else for (let i = 2; i < args.length; i += 2) assigned(args[i], isExpression(args[0]) ? args[0] : 'unknown');
    }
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

function mayAssignLocal(statement: Statement): boolean {
  if (statement.kind === 'dif') return mayAssignLocal(statement.then);
  if (statement.kind === 'call') return statement.args.some((each) => each.kind === 'name' && isLocalName(each.name));
  return 'target' in statement && isLocalName(statement.target.name);
}

export function isExpression(argument: Argument | undefined): argument is Expression {
  return (
    argument !== undefined && argument.kind !== 'array' && argument.kind !== 'keyword' && argument.kind !== 'delays'
  );
}
