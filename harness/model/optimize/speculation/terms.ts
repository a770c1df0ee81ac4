// The terms of a fast path: a graph of pure computations in which each is made once, however often it is asked for
// (value numbering). Constants are folded as it is built, and so is every test that a guard has settled.
import { remember } from '../../../core/remember.ts';
import type { NodeScope } from '../../codegen/emit/scope.ts';
import type { Code } from '../../codegen/wasm/code.ts';
import type { PAIRWISE } from '../../codegen/wasm/pairs.ts';
import type { Storage } from '../../schedule/kernel.ts';

type Operator = keyof typeof PAIRWISE;

type Definition =
  | { readonly kind: 'number'; readonly value: number }
  | { readonly kind: 'state'; readonly on: boolean }
  | { readonly kind: 'load'; readonly storage: Storage; readonly discrete: boolean }
  | { readonly kind: 'operation'; readonly operator: Operator }
  /** A double that has no vector instruction, so that its code is written for each lane apart. */
  | { readonly kind: 'scalar'; readonly readsFrame: boolean; readonly emit: (lane: NodeScope, args: Code[]) => Code };

/** A double or a state. Its value never changes, and its `args` have lower numbers than it has. */
export type Term = Definition & { readonly number: number; readonly args: readonly Term[] };

/** A term that reads memory. */
export type Load = Extract<Term, { kind: 'load' }>;

/** Gives the results and all that they are made from, in order. */
export function neededFor(all: readonly Term[], results: readonly Term[]): Term[] {
  const needed = new Set(results);
  for (const term of needed) for (const arg of term.args) needed.add(arg);
  return all.filter((term) => needed.has(term));
}

/** One number for each place: its offset in the frame, or the complement of the operand with its address. */
export const keyOfStorage = (storage: Storage): number => ('frame' in storage ? storage.frame : ~storage.address);

/** Says whether a term is a constant. */
export const isConstant = ({ kind }: Term): boolean => kind === 'number' || kind === 'state';

const negated = (term: Term) => (term.kind === 'operation' && term.operator === 'not' ? term.args[0] : undefined);

/** The terms of one fast path, and its guards. */
export class Terms {
  readonly all: Term[] = [];
  readonly #byKey = new Map<string, Term>();
  readonly #guards = new Map<Term, boolean>();
  readonly on = this.#term('on', { kind: 'state', on: true });
  readonly off = this.#term('off', { kind: 'state', on: false });
  readonly zero = this.number(0);

  number(value: number): Term {
    return this.#term(Object.is(value, -0) ? '-0' : `${value}`, { kind: 'number', value });
  }

  /** The value that is stored there when the path starts. */
  load(storage: Storage, discrete = false): Term {
    return this.#term(`load ${keyOfStorage(storage)}`, { kind: 'load', storage, discrete });
  }

  /** The name must stand for all that `emit` does, since terms with the same name and arguments are one. */
  scalar(name: string, args: readonly Term[], emit: (lane: NodeScope, args: Code[]) => Code, readsFrame = true): Term {
    return this.#term(`scalar ${name}`, { kind: 'scalar', readsFrame, emit }, args);
  }

  apply(operator: Operator, ...args: Term[]): Term {
    const term = this.#term(operator, { kind: 'operation', operator }, args);
    const guarded = this.#guards.get(term);
    return guarded === undefined ? term : guarded ? this.on : this.off;
  }

  not(term: Term): Term {
    if (term.kind === 'state') return term.on ? this.off : this.on;
    return negated(term) ?? this.apply('not', term);
  }

  and(left: Term, right: Term): Term {
    if (left.kind === 'state') return left.on ? right : left;
    if (right.kind === 'state') return right.on ? left : right;
    const opposite = negated(right);
    return opposite ? this.apply('andNot', left, opposite) : this.apply('and', left, right);
  }

  or(left: Term, right: Term): Term {
    if (left.kind === 'state') return left.on ? left : right;
    if (right.kind === 'state') return right.on ? right : left;
    return this.apply('or', left, right);
  }

  differs(left: Term, right: Term): Term {
    if (left === right) return this.off;
    const opposite = negated(left);
    return opposite ? this.not(this.differs(opposite, right)) : this.apply('differs', left, right);
  }

  /** Compares two doubles, which must not be NaN. */
  changed(value: Term, before: Term): Term {
    return value === before ? this.off : this.apply('!=', value, before);
  }

  select(test: Term, on: Term, off: Term): Term {
    if (test.kind === 'state') return test.on ? on : off;
    if (on === off) return on;
    if (off === this.zero) return this.apply('and', on, test);
    return on === this.zero ? this.apply('andNot', off, test) : this.apply('select', on, off, test);
  }

  /** Makes the path hold only if the test has this value. Two guards that contradict each other make it never hold. */
  guard(test: Term, holds = true): void {
    const opposite = negated(test);
    if (opposite) this.guard(opposite, !holds);
    else if (test.kind === 'state' ? test.on !== holds : this.#guards.get(test) === !holds)
      this.#guards.set(this.off, true);
    else if (test.kind !== 'state') this.#guards.set(test, holds);
  }

  /** The term that says whether every guard holds. */
  allGuards(): Term {
    let [holding, broken] = [this.on, this.off];
    for (const [test, holds] of this.#guards)
      if (holds) holding = this.and(holding, test);
      else broken = this.or(broken, test);
    return this.and(holding, this.not(broken));
  }

  #term(name: string, definition: Definition, args: readonly Term[] = []): Term {
    return remember(this.#byKey, `${name}(${args.map(({ number }) => number).join()})`, () => {
      const term = { ...definition, number: this.all.length, args };
      this.all.push(term);
      return term;
    });
  }
}
