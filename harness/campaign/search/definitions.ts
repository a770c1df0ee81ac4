// Writes a formula without its locals, by putting in their place what the program saves in them or passes as arguments.
import { remember } from '../../core/remember.ts';
import type { Formula } from '../../goal/check/condition.ts';
import type { CheckedProgram } from '../../goal/check/program.ts';
import { statementsIn } from '../../goal/check/walk.ts';
import { nodesIn, variablesIn } from '../walk.ts';
import { MAX_VALUES } from './roots.ts';

/** A local is followed back through this many others. That also ends a count such as `LET (N) = (N) + 1`. */
const MAX_DEPTH = 5;
/** Locals that are built on each other could multiply in size at each step. */
const MAX_NODES = 100;

interface Definition {
  readonly routine: number;
  readonly value: Formula;
}

export class Definitions {
  readonly #ofLocals = new Map<string, Definition[]>();
  readonly #expanded = new Map<string, readonly Formula[]>();

  constructor({ routines }: CheckedProgram) {
    routines.forEach((own, routine) => {
      const define = (owner: number, local: number, value: Formula) =>
        remember(this.#ofLocals, `${owner} ${local}`, () => []).push({ routine, value });
      for (const each of statementsIn(own)) {
        if (each.kind === 'let') for (const { local, value } of each.sets) define(routine, local, value);
        else if (each.kind === 'enter') define(routine, each.set.local, each.source);
        else if (each.kind === 'perform') each.args.forEach((value, local) => define(each.routine, local, value));
      }
    });
  }

  /** Gives what the formula may stand for. */
  expand(formula: Formula, routine: number, depth = 0): readonly Formula[] {
    const of = (part: Formula) => this.expand(part, routine, depth);
    switch (formula.kind) {
      case 'local':
        return depth === MAX_DEPTH ? [] : this.#expandLocal(`${routine} ${formula.local}`, depth);
      case 'negate':
      case 'abs':
        return of(formula.operand).map((operand) => ({ ...formula, operand }));
      case 'arithmetic': {
        const rights = of(formula.right);
        return of(formula.left)
          .flatMap((left) => rights.map((right) => ({ ...formula, left, right })))
          .slice(0, MAX_VALUES);
      }
      case 'number':
      case 'variable':
      case 'builtin':
        return [formula];
    }
  }

  /** Readings come before constants, such as the value that a local is declared with, in case the list is cut. */
  #expandLocal(local: string, depth: number): readonly Formula[] {
    return remember(this.#expanded, `${local} ${depth}`, () => {
      const all = (this.#ofLocals.get(local) ?? []).flatMap(({ routine, value }) =>
        this.expand(value, routine, depth + 1),
      );
      const isConstant = (formula: Formula) => Number(variablesIn(formula).length === 0);
      return [...new Map(all.map((formula) => [JSON.stringify(formula), formula])).values()]
        .filter((formula) => nodesIn(formula).length <= MAX_NODES)
        .sort((a, b) => isConstant(a) - isConstant(b))
        .slice(0, MAX_VALUES);
    });
  }
}
