import { remember } from '../../../core/remember.ts';
import type { Code } from '../../codegen/wasm/code.ts';
import type { PAIRWISE } from '../../codegen/wasm/pairs.ts';
import type { NodeScope } from '../../codegen/emit/scope.ts';
import type { Cell } from '../../schedule/shape.ts';

export type Home = NonNullable<Cell['home']>;
export type Operator = keyof typeof PAIRWISE;

type Making =
  | { readonly kind: 'number'; readonly value: number }
  | { readonly kind: 'state'; readonly on: boolean }
  | { readonly kind: 'load'; readonly home: Home; readonly discrete: boolean }
  | { readonly kind: 'operation'; readonly operator: Operator }
  /** Plain code for a double, made for each lane apart. */
  | { readonly kind: 'scalar'; readonly readsFrame: boolean; readonly emit: (lane: NodeScope, args: Code[]) => Code };

/** A double or a state in a course. It never changes, and its `args` have lower numbers. */
export type Term = Making & { readonly number: number; readonly args: readonly Term[] };

export type Load = Extract<Term, { kind: 'load' }>;

/** The results, and all that they are made from, in order. */
export function neededFor(all: readonly Term[], results: readonly Term[]): Term[] {
  const needed = new Set(results);
  for (const term of needed) for (const arg of term.args) needed.add(arg);
  return all.filter((term) => needed.has(term));
}

export const keyOfHome = (home: Home): number => ('frame' in home ? home.frame : ~home.address);

export const isConstant = ({ kind }: Term): boolean => kind === 'number' || kind === 'state';

const negated = (term: Term) => (term.kind === 'operation' && term.operator === 'not' ? term.args[0] : undefined);

/** The terms of one course, each made once however often it is asked for, and what the course assumes of them. */
export class Terms {
  readonly all: Term[] = [];
  readonly #byKey = new Map<string, Term>();
  readonly #assumed = new Map<Term, boolean>();
  readonly on = this.#term('on', { kind: 'state', on: true });
  readonly off = this.#term('off', { kind: 'state', on: false });
  readonly zero = this.number(0);

  number(value: number): Term {
    return this.#term(Object.is(value, -0) ? '-0' : `${value}`, { kind: 'number', value });
  }

  /** What is there when the course starts. */
  load(home: Home, discrete = false): Term {
    return this.#term(`load ${keyOfHome(home)}`, { kind: 'load', home, discrete });
  }

  /** The name stands for all that `emit` does. */
  scalar(name: string, args: readonly Term[], emit: (lane: NodeScope, args: Code[]) => Code, readsFrame = true): Term {
    return this.#term(`scalar ${name}`, { kind: 'scalar', readsFrame, emit }, args);
  }

  apply(operator: Operator, ...args: Term[]): Term {
    const term = this.#term(operator, { kind: 'operation', operator }, args);
    const assumed = this.#assumed.get(term);
    return assumed === undefined ? term : assumed ? this.on : this.off;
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

  /** For doubles that can be stored, which NaN cannot. */
  changed(value: Term, before: Term): Term {
    return value === before ? this.off : this.apply('!=', value, before);
  }

  select(test: Term, on: Term, off: Term): Term {
    if (test.kind === 'state') return test.on ? on : off;
    if (on === off) return on;
    if (off === this.zero) return this.apply('and', on, test);
    return on === this.zero ? this.apply('andNot', off, test) : this.apply('select', on, off, test);
  }

  assume(test: Term, holds = true): void {
    const opposite = negated(test);
    if (opposite) this.assume(opposite, !holds);
    else if (test.kind === 'state' ? test.on !== holds : this.#assumed.get(test) === !holds)
      this.#assumed.set(this.off, true);
    else if (test.kind !== 'state') this.#assumed.set(test, holds);
  }

  /** Whether all that was assumed is so. */
  verdict(): Term {
    let [holding, broken] = [this.on, this.off];
    for (const [test, holds] of this.#assumed)
      if (holds) holding = this.and(holding, test);
      else broken = this.or(broken, test);
    return this.and(holding, this.not(broken));
  }

  #term(name: string, making: Making, args: readonly Term[] = []): Term {
    return remember(this.#byKey, `${name}(${args.map(({ number }) => number).join()})`, () => {
      const term = { ...making, number: this.all.length, args };
      this.all.push(term);
      return term;
    });
  }
}
