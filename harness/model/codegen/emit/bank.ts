import { at } from '../../../core/at.ts';
import { NEVER } from '../../../core/time.ts';
import { type Code, leaveWith, select, when } from '../wasm/code.ts';
import { i32, plus, setBits, type Slot, times } from '../wasm/instructions.ts';
import type { Locals } from '../wasm/locals.ts';
import type { Callable, ModuleBuilder } from '../wasm/module.ts';
import type { PlacedGateBlock } from '../compiled.ts';
import type { Layout } from '../layout.ts';
import { HEADER, TIMER, NODE, VARIANT } from '../memory.ts';
import type { Bank, Gate } from '../../schedule/banks.ts';
import type { Inventory } from '../../schedule/inventory.ts';
import { readersOf } from '../../schedule/readers.ts';
import type { Value } from '../../schedule/shape.ts';
import { cycle, enqueue, header, spokeOf, timerWheel } from '../runtime/places.ts';
import { SAME_WORD, NODE_SIGNATURE } from '../runtime/queue.ts';
import { OPERATORS } from './value.ts';

/** The 32-bit words of a bit set that hold the members from `first` to before `end`: the offset of each, and its bits. */
function wordsOf(first: number, end: number): { offset: number; bits: number }[] {
  const words = [];
  for (let low = first - (first % 32); low < end; low += 32)
    words.push({ offset: low / 8, bits: (-1 << Math.max(0, first - low)) & (-1 >>> Math.max(0, low + 32 - end)) });
  return words;
}

const clearBits = (word: Slot, bits: number) => word.set(i32.and(word.get, i32.of(~bits)));

/** An optimiser puts off what is not needed yet, and would hold every gate's change until the bank's end. A store makes it keep up. */
const keepUp = (sum: Slot, gate: number): Code => (gate % 4 === 3 ? header(HEADER.sink).set(sum.get) : []);

/** Writes the functions of a plant's banks. */
export class BankCode {
  readonly #module: ModuleBuilder;
  readonly #layout: Layout;
  readonly #banks: readonly Bank[];
  readonly #inventory: Inventory;
  readonly #bankOf: ReadonlyMap<number, Bank>;
  readonly #timerOf: ReadonlyMap<number, number>;

  constructor(module: ModuleBuilder, layout: Layout, banks: readonly Bank[], inventory: Inventory) {
    this.#module = module;
    this.#layout = layout;
    this.#banks = banks;
    this.#inventory = inventory;
    this.#bankOf = new Map(banks.flatMap((bank) => bank.gates.map((_, index) => [bank.first + index, bank] as const)));
    const timers = banks.some(({ delay }) => delay > 0) ? inventory.timers : [];
    this.#timerOf = new Map(timers.map(({ variable }, timer) => [variable, timer]));
  }

  /** For each bank, the function that stands for all its nodes. They go into the table. */
  defineSweeps(): PlacedGateBlock[] {
    return this.#banks.map((bank, number) => {
      const sweep = this.#module.define(`bank${number}`, NODE_SIGNATURE, (locals) => [
        wordsOf(bank.first, bank.end).map(({ offset, bits }) => clearBits(this.#queueWord(offset), bits)),
        bank.delay > 0 ? this.#setTimers(locals, bank) : this.#assign(locals, bank, (gate) => this.#logic(gate), bank),
        SAME_WORD,
      ]);
      return { first: bank.first, end: bank.end, code: this.#module.tabulate(sweep) };
    });
  }

  /** For each bank of relays, a function that makes its assignments of this cycle and takes its timers off the wheel. */
  defineFirings(): Callable[] {
    return this.#banks.flatMap((bank, number) =>
      bank.delay > 0
        ? this.#module.define(`bank${number}Fire`, { params: [] }, (locals) => this.#fire(locals, bank))
        : [],
    );
  }

  #fire(locals: Locals, bank: Bank): Code {
    const [now, spoke, isDue] = [locals.add('i32'), locals.add('i32'), locals.add('i32')];
    const field = (offset: number) =>
      i32.at({ address: this.#layout.regions.nodes + bank.first * NODE.size + offset }).get;
    const words = this.#timerWords(bank, spoke.get);
    const anyDue = words.reduce((any, { word, bits }) => i32.or(any, i32.and(word.get, i32.of(bits))), i32.of(0));
    // What a relay is waiting to assign is always the opposite of what it has.
    const next = (gate: Gate) => {
      const due = this.#timer(gate, TIMER.due);
      return [
        due.set(select(isDue.tee(i32.eq(due.get, now.get)), i32.of(NEVER), due.get)),
        i32.xor(this.#stored(gate.output).get, isDue.get),
      ];
    };
    // The banks' functions follow those of all the families in the table.
    const isSplitUp = i32.le(field(NODE.code), plus(field(NODE.nominalCode), VARIANT.faulted));
    return [
      spoke.set(this.#spoke(now.tee(cycle.get))),
      when(i32.or(isSplitUp, i32.isZero(anyDue)), leaveWith()),
      words.map(({ word, bits }) => clearBits(word, bits)),
      this.#assign(locals, bank, next),
    ];
  }

  /** If any relay must wait, they all go on the wheel. A visit that finds a timer not due does no harm. */
  #setTimers(locals: Locals, bank: Bank): Code {
    const [wanted, differs, anyWaits] = [locals.add('i32'), locals.add('i32'), locals.add('i32')];
    const [until, was, spoke] = [locals.add('i32'), locals.add('i32'), locals.add('i32')];
    return [
      until.set(plus(locals.parameter(2).get, bank.delay)),
      bank.gates.map((gate, index) => [
        this.#timer(gate, TIMER.value).set(wanted.tee(this.#logic(gate))),
        setBits(anyWaits, differs.tee(i32.xor(wanted.get, this.#stored(gate.output).get))),
        keepUp(anyWaits, index),
        was.set(this.#timer(gate, TIMER.due).get),
        this.#timer(gate, TIMER.due).set(select(differs.get, i32.min(was.get, until.get), i32.of(NEVER))),
      ]),
      when(anyWaits.get, [
        spoke.set(this.#spoke(until.get)),
        this.#timerWords(bank, spoke.get).map(({ word, bits }) => setBits(word, i32.of(bits))),
        i32.byteAt(times(spokeOf(until.get), 2), timerWheel(this.#layout.regions).flags).set(i32.of(1)),
      ]),
    ];
  }

  /** Gives each gate's output its `next` value, and queues the readers of those that change, but for the gates of `sweeping`. */
  #assign(locals: Locals, bank: Bank, next: (gate: Gate) => Code, sweeping?: Bank): Code {
    const [value, anyChange] = [locals.add('i32'), locals.add('i32')];
    const readingBanks = new Set<Bank>();
    let tracked = 0;
    const gates = bank.gates.map((gate) => {
      const wakes: Code[] = [];
      let feedsBank = false;
      for (const { node, bits } of readersOf(this.#inventory.readers, gate.output)) {
        const other = this.#bankOf.get(node);
        if (!other) wakes.push(enqueue(this.#layout.regions, i32.of(node), i32.of(bits)));
        else if (other !== sweeping) {
          readingBanks.add(other);
          feedsBank = true;
        }
      }
      const stored = this.#stored(gate.output);
      const change = i32.xor(value.get, stored.get);
      return [
        value.set(next(gate)),
        feedsBank ? [setBits(anyChange, change), keepUp(anyChange, tracked++)] : [],
        wakes.length > 0 ? when(change, wakes) : [],
        stored.set(value.get),
      ];
    });
    const words = [...readingBanks].flatMap(({ first, end }) => wordsOf(first, end));
    const wakeBanks = words.map(({ offset, bits }) => setBits(this.#queueWord(offset), i32.of(bits)));
    return [gates, when(anyChange.get, wakeBanks)];
  }

  #logic(gate: Gate, value: Value = gate.value): Code {
    if (value.kind === 'cell') return this.#stored(at(gate.variables, value.cell)).get;
    if (value.kind === 'state') return i32.of(Number(value.on));
    if (value.kind === 'not') return i32.xor(this.#logic(gate, value.operand), i32.of(1));
    if (value.kind !== 'chain') throw new Error(`a gate has no ${value.kind}`);
    return value.rest.reduce(
      (left, [operator, right]) => {
        if (operator === '**') throw new Error('a gate has no power');
        return OPERATORS[operator](left, this.#logic(gate, right));
      },
      this.#logic(gate, value.first),
    );
  }

  #stored(variable: number): Slot {
    return i32.at({ address: at(this.#layout.values, variable) });
  }

  #queueWord(offset: number): Slot {
    return i32.at({ address: this.#layout.regions.queue + offset });
  }

  #timerNumber({ output }: Gate): number {
    const timer = this.#timerOf.get(output);
    if (timer === undefined) throw new Error('a relay has no timer');
    return timer;
  }

  #timer(gate: Gate, field: number): Slot {
    return i32.at({ address: this.#layout.regions.timers + this.#timerNumber(gate) * TIMER.size + field });
  }

  #spoke(cycleNumber: Code): Code {
    return times(spokeOf(cycleNumber), this.#layout.regions.timerWords * 8);
  }

  /** Consecutive relays have consecutive timers. */
  #timerWords({ gates }: Bank, spoke: Code): { word: Slot; bits: number }[] {
    const first = this.#timerNumber(at(gates, 0));
    if (gates.some((gate, index) => this.#timerNumber(gate) !== first + index))
      throw new Error('the timers of a bank lie apart');
    const { timerWheel: start } = this.#layout.regions;
    return wordsOf(first, first + gates.length).map(({ offset, bits }) => ({
      word: i32.at(spoke, start + offset),
      bits,
    }));
  }
}
