import { at } from '../../../core/at.ts';
import type { Family } from '../../schedule/families.ts';
import type { Operand, Output, ShapedSegment } from '../../schedule/shape.ts';
import { type Home, keyOfHome, type Term, Terms } from './terms.ts';

/** The operands that make a result NaN or infinite if they are. */
function contagious(term: Term): readonly Term[] {
  if (term.kind !== 'operation') return [];
  if (term.operator === '/') return term.args.slice(0, 1);
  return ['+', '-', '*', 'negate', 'ABS', 'SQRT'].includes(term.operator) ? term.args : [];
}

/** All that a course would do to a node. None of it is done unless everything that it assumes turns out to be so. */
export class Forecast {
  readonly terms = new Terms();
  readonly stores = new Map<number, { readonly home: Home; readonly value: Term }>();
  /** For each output that other nodes read, whether they are to be woken. */
  readonly wakes = new Map<Output, Term>();
  /** For each CMOD that runs, whether it must run again after its `T`. */
  readonly awake = new Map<ShapedSegment, Term>();
  /** The timers of the relays, which are assumed not to be running. */
  readonly idleTimers = new Set<Operand>();
  readonly #family: Family;
  readonly #risky = new Set<Term>();

  constructor(family: Family) {
    this.#family = family;
  }

  number(operand: Operand): Term {
    const frame = this.#family.places[operand];
    return frame === undefined ? this.terms.number(at(this.#family.sample, operand)) : this.terms.load({ frame });
  }

  read(home: Home, discrete = false): Term {
    return this.stores.get(keyOfHome(home))?.value ?? this.terms.load(home, discrete);
  }

  write(home: Home, value: Term): void {
    this.stores.set(keyOfHome(home), { home, value });
  }

  finite(value: Term): Term {
    this.#risky.add(value);
    return value;
  }

  /** Whether the course holds. One test covers all the risky values: their sum is not finite if one of them is not. */
  conclude(): Term {
    const { terms } = this;
    const covered = new Set<Term>();
    for (const term of terms.all.toReversed())
      if (this.#risky.has(term) || covered.has(term)) for (const arg of contagious(term)) covered.add(arg);
    const unchecked = [...this.#risky].filter((term) => !covered.has(term));
    if (unchecked.length > 0) {
      const sum = unchecked.reduce((left, right) => terms.apply('+', left, right));
      terms.assume(terms.apply('<', terms.apply('ABS', sum), terms.number(Infinity)));
    }
    return terms.verdict();
  }
}
