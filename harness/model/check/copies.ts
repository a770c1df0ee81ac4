// Makes the copies that `:SUBSYS` asks for, and binds their parameters to their arguments.
import { argumentIsFormula, copiesTooLarge, nameTaken } from '../../core/diagnostics/models.ts';
import { MAX_PLANT_STATEMENTS } from '../../core/limits.ts';
import { claimMemory } from '../../core/memory.ts';
import type { Copy, Expression } from '../syntax/tree.ts';
import { isLocalName, type Blueprint } from './blueprint.ts';
import { constantOf } from './constants.ts';
import { Instance, UNKNOWN, type Binding } from './instance.ts';
import { compareText, type Report } from './report.ts';
import { show } from './show.ts';

/** All the systems and copies of a plant. */
export interface Expansion {
  /** They are sorted by path, which is the order of the queue within one level. */
  readonly instances: readonly Instance[];
  /** The paths of the copies that could not be made. */
  readonly lost: ReadonlySet<string>;
}

/** Makes every copy in a plant's systems, unless they are too many. */
export function expandCopies(systems: readonly Blueprint[], report: Report): Expansion {
  const instances = systems.map((blueprint) => new Instance(blueprint, report));
  const lost = new Set<string>();
  const fits = checkSize(systems, report);
  const outermost = new Map<string, Copy>();

  for (const outer of instances) {
    for (const [name, { copy, blueprint }] of outer.blueprint.copies) {
      claimMemory(copy.at, 1 + copy.args.length);
      const namesake = outer.copy ? undefined : outermost.get(name);
      if (namesake) report.add(nameTaken(copy.copy.at, 'copy', name, namesake.copy.at));
      else if (!outer.copy) outermost.set(name, copy);

      if (!blueprint || !fits || namesake) lost.add(outer.prefix + name);
      else instances.push(new Instance(blueprint, report, bind(copy, blueprint, outer), copy, outer));
    }
  }
  return { instances: instances.sort((a, b) => compareText(a.path, b.path)), lost };
}

function checkSize(systems: readonly Blueprint[], report: Report): boolean {
  let statements = 0;
  for (const { copies } of systems) {
    for (const { copy, blueprint } of copies.values()) {
      statements += blueprint?.size ?? 0;
      if (statements <= MAX_PLANT_STATEMENTS) continue;
      report.add(copiesTooLarge(copy.at, copy.system.name));
      return false;
    }
  }
  return true;
}

/** Gives what each parameter of a copy stands for. `outer` is the system or copy that makes it. */
export function bind({ args, at }: Copy, { system }: Blueprint, outer: Instance): Binding[] {
  const parameters = system.parameters ?? [];
  // With one argument missing, there is no telling which of the others is meant for which parameter.
  if (args.length !== parameters.length) return parameters.map(() => ({ value: UNKNOWN, at }));
  return args.map((argument) => bindingOf(argument, outer));
}

function bindingOf(argument: Expression, giver: Instance): Binding {
  const { at } = argument;
  const passedOn = argument.kind === 'name' && giver.binding(argument.name);
  if (passedOn) return passedOn;
  const constant = constantOf(argument, giver);
  if (constant) return { value: constant, at, giver };
  if (argument.kind === 'name' && !isLocalName(argument.name)) {
    return { value: { kind: 'name', name: giver.fullName(argument.name) }, at, giver };
  }
  giver.complain(argumentIsFormula(at, show(argument)));
  return { value: UNKNOWN, at };
}
