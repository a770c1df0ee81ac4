// Collects what a fast path does to a node. Nothing is done as it is collected: the stores are only made at the end of
// the path, once all of its guards have held.
import { at } from '../../../core/at.ts';
import type { Kernel, KernelSegment, NodeOperand, Output, Storage } from '../../schedule/kernel.ts';
import { keyOfStorage, type Term, Terms } from './terms.ts';

/** The arguments that make a term NaN or infinite if they are. */
function passesOn(term: Term): readonly Term[] {
  if (term.kind !== 'operation') return [];
  if (term.operator === '/') return term.args.slice(0, 1);
  return ['+', '-', '*', 'negate', 'ABS', 'SQRT'].includes(term.operator) ? term.args : [];
}

/** The effects of one fast path, as terms. */
export class Trace {
  readonly terms = new Terms();
  /** The last value for each place, by `keyOfStorage`. */
  readonly stores = new Map<number, { readonly storage: Storage; readonly value: Term }>();
  /** For each output that other nodes read, whether it has changed. */
  readonly changedOutputs = new Map<Output, Term>();
  /** For each CMOD that runs, whether it must run again after its `T`. */
  readonly staysActive = new Map<KernelSegment, Term>();
  /** The timers of the relays. The path holds only if none of them is running. */
  readonly idleTimers = new Set<NodeOperand>();
  readonly #kernel: Kernel;
  readonly #mustBeFinite = new Set<Term>();

  constructor(kernel: Kernel) {
    this.#kernel = kernel;
  }

  /** The term for an operand that is a double. */
  number(operand: NodeOperand): Term {
    const source = at(this.#kernel.sources, operand);
    return 'constant' in source ? this.terms.number(source.constant) : this.terms.load(source);
  }

  read(storage: Storage, discrete = false): Term {
    return this.stores.get(keyOfStorage(storage))?.value ?? this.terms.load(storage, discrete);
  }

  write(storage: Storage, value: Term): void {
    this.stores.set(keyOfStorage(storage), { storage, value });
  }

  /** Gives the value back, and notes that the path holds only if it is finite. */
  finite(value: Term): Term {
    this.#mustBeFinite.add(value);
    return value;
  }

  /**
   * Gives the term that says whether the path holds. One guard covers all that must be finite, by testing their sum.
   */
  conclude(): Term {
    const { terms } = this;
    const covered = new Set<Term>();
    for (const term of terms.all.toReversed())
      if (this.#mustBeFinite.has(term) || covered.has(term)) for (const arg of passesOn(term)) covered.add(arg);
    const unchecked = [...this.#mustBeFinite].filter((term) => !covered.has(term));
    if (unchecked.length > 0) {
      const sum = unchecked.reduce((left, right) => terms.apply('+', left, right));
      terms.guard(terms.apply('<', terms.apply('ABS', sum), terms.number(Infinity)));
    }
    return terms.allGuards();
  }
}
