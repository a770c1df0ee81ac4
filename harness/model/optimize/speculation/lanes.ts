// Writes the code of terms. It always uses vector instructions, which compute a state as a mask and so need no branch.
import { at } from '../../../core/at.ts';
import type { NodeScope } from '../../codegen/emit/scope.ts';
import type { Code } from '../../codegen/wasm/code.ts';
import { i32, v128 } from '../../codegen/wasm/instructions.ts';
import type { Local } from '../../codegen/wasm/locals.ts';
import { pair, PAIRWISE } from '../../codegen/wasm/pairs.ts';
import { constantOf, type Storage } from '../../schedule/kernel.ts';
import { isConstant, type Term } from './terms.ts';
import type { Trace } from './trace.ts';

/** Fields of a frame are read and written two neighbours at a time, which halves the loads and stores. */
const SLOT = 16;
const slotOf = (offset: number) => offset - (offset % SLOT);

/** The code for one node, or for two side by side, each in a lane. The two may be the same node. */
export class Lanes {
  readonly scopes: readonly NodeScope[];
  readonly #first: NodeScope;
  /** One computation is over before the next begins, so they all use the same locals. */
  readonly #pool: Local[] = [];
  #used = 0;
  readonly #codes = new Map<Term, Code>();
  /** For each slot that has been loaded, its contents in each node's frame. */
  readonly #slots = new Map<number, Local[]>();
  readonly #loadBoth: ((storage: Storage) => Code | undefined) | undefined;

  /** If `loadBoth` is given, it loads both lanes of a value from elsewhere than the frames. */
  constructor(scopes: readonly NodeScope[], loadBoth?: (storage: Storage) => Code | undefined) {
    this.#loadBoth = loadBoth;
    this.scopes = scopes;
    this.#first = at(scopes, 0);
  }

  /** Computes the results, and all that they are made from. What is needed more than once goes into a local. */
  compute(all: readonly Term[], results: readonly Term[]): Code {
    const uses = new Map(results.map((term) => [term, Infinity]));
    for (const term of all.toReversed())
      if (uses.has(term))
        for (const arg of term.args) uses.set(arg, (uses.get(arg) ?? 0) + (term.kind === 'scalar' ? Infinity : 1));

    this.#codes.clear();
    this.#slots.clear();
    this.#used = 0;
    return all.map((term) => {
      if (!uses.has(term)) return [];
      const fetch = this.#fetch(term);
      const code = this.#make(term);
      const local = uses.get(term) === 1 || isConstant(term) ? undefined : this.#local();
      this.#codes.set(term, local?.get ?? code);
      return [fetch, local?.set(code) ?? []];
    });
  }

  /** Gives one of the results of the last computation. */
  get(term: Term): Code {
    const code = this.#codes.get(term);
    if (code === undefined) throw new Error('a term is used before it is computed');
    return code;
  }

  /** An `i32` that is not 0 if a result is ON in this lane. */
  isOn(term: Term, lane: number): Code {
    if (term.kind === 'state') return i32.of(Number(term.on));
    return i32.and(pair.toBits(this.get(term)), i32.of(1 << lane));
  }

  /** Stores one lane of the results. They are listed by `keyOfStorage`. */
  store(stores: Trace['stores'], lane: number): Code {
    const scope = at(this.scopes, lane);
    return [...stores].map(([key, { storage, value }]) => {
      const neighbour = 'frame' in storage && this.scopes.length > 1 ? stores.get(key ^ 8) : undefined;
      if (!neighbour) return scope.stored('f64', storage).set(pair.lane(this.get(value), lane));
      if (key !== slotOf(key)) return [];
      return v128.at(scope.frame, key).set(pair.zip(lane, this.get(value), this.get(neighbour.value)));
    });
  }

  #local(): Local {
    return (this.#pool[this.#used++] ??= this.#first.locals.add('v128'));
  }

  #fetch(term: Term): Code {
    if (term.kind !== 'load' || !('frame' in term.storage) || this.scopes.length === 1 || this.#loadBoth) return [];
    const slot = slotOf(term.storage.frame);
    if (this.#slots.has(slot)) return [];
    const locals = this.scopes.map(() => this.#local());
    this.#slots.set(slot, locals);
    return this.scopes.map(({ frame }, lane) => at(locals, lane).set(v128.at(frame, slot).get));
  }

  #load(storage: Storage): Code {
    const both = this.#loadBoth?.(storage);
    if (both) return both;
    const [first, second] = [this.#first, this.scopes[1]];
    if ('frame' in storage) {
      const [one, other] = this.#slots.get(slotOf(storage.frame)) ?? [];
      return one && other
        ? pair.zip((storage.frame % SLOT) / 8, one.get, other.get)
        : pair.loadBoth(first.frame, storage.frame);
    }
    const one = pair.loadBoth(first.operand(storage.address));
    const isShared = !second || constantOf(first.kernel, storage.address) !== undefined;
    return isShared ? one : pair.zip(0, one, pair.loadBoth(second.operand(storage.address)));
  }

  #make(term: Term): Code {
    const [first, second] = [this.#first, this.scopes[1]];
    const args = term.args.map((arg) => this.get(arg));
    switch (term.kind) {
      case 'number':
        return pair.of(term.value);
      case 'state':
        return pair.mask(term.on);
      case 'operation':
        return PAIRWISE[term.operator](...args);
      case 'load':
        return term.discrete ? pair.toMask(this.#load(term.storage)) : this.#load(term.storage);
      case 'scalar': {
        const inLane = (lane: NodeScope, index: number) =>
          term.emit(
            lane,
            args.map((arg) => pair.lane(arg, index)),
          );
        const one = pair.both(inLane(first, 0));
        return second ? pair.withLane(one, 1, inLane(second, 1)) : one;
      }
    }
  }
}
