// Writes the functions of gate blocks. Each is straight code with a few instructions for each gate, because a loop over
// a table of gates is 1.7 times slower.
import { at } from '../../../core/at.ts';
import { NEVER } from '../../../core/time.ts';
import { OPERATORS } from '../../codegen/emit/value.ts';
import type { Image } from '../../codegen/image.ts';
import type { MemoryRequest } from '../../codegen/layout.ts';
import { NODE, TIMER } from '../../codegen/memory.ts';
import { cycle, enqueue, markOccupied, spokeOf, timerWheel } from '../../codegen/runtime/places.ts';
import { NODE_SIGNATURE, SAME_WORD } from '../../codegen/runtime/queue.ts';
import type { Target } from '../../codegen/target.ts';
import { type Code, leaveWith, select, when } from '../../codegen/wasm/code.ts';
import { i32, plus, setBits, type Slot, times } from '../../codegen/wasm/instructions.ts';
import type { Locals } from '../../codegen/wasm/locals.ts';
import { type Readers, readersOf } from '../../schedule/readers.ts';
import type { Schedule } from '../../schedule/schedule.ts';
import type { Gate, GateBlock, Logic } from './find.ts';

/** The nodes of a block, and the place in the table of the function that evaluates them all. */
export interface PlacedGateBlock {
  readonly first: number;
  readonly end: number;
  readonly code: number;
}

/** What the host needs in order to stop using blocks, which it does by giving their nodes their own functions back. */
export interface PlacedGateBlocks {
  readonly gateBlocks: readonly PlacedGateBlock[];
  /** The address of an integer in which the host notes that a command has replaced the output of a gate in a block. */
  readonly gateOverridden: number;
}

type GateBlockMemory = Readonly<Record<'overridden' | 'sink', MemoryRequest>>;

/** The `sink` is written and never read. */
export const gateBlockMemory = (): GateBlockMemory => ({
  overridden: { kind: 'state', bytes: 4 },
  sink: { kind: 'scratch', bytes: 4 },
});

/**
 * The 32-bit words of a bit set that hold the members from `first` to before `end`: the offset of each, and its bits.
 */
function wordsOf(first: number, end: number): { offset: number; bits: number }[] {
  const words = [];
  for (let low = first - (first % 32); low < end; low += 32)
    words.push({ offset: low / 8, bits: (-1 << Math.max(0, first - low)) & (-1 >>> Math.max(0, low + 32 - end)) });
  return words;
}

const clearBits = (word: Slot, bits: number) => word.set(i32.and(word.get, i32.of(~bits)));

/** The code of all the gate blocks of a plant. Making it defines their functions. */
export class GateBlockCode {
  readonly placed: PlacedGateBlocks;
  /** Makes the assignments of the relays in blocks that are due in this cycle, and takes their timers off the wheel. */
  readonly fireRelays: Code;
  readonly #target: Target;
  readonly #readers: Readers;
  readonly #sink: Slot;
  readonly #blockOf: ReadonlyMap<number, GateBlock>;
  readonly #timerOf: ReadonlyMap<number, number>;

  constructor(target: Target, memory: GateBlockMemory, blocks: readonly GateBlock[], { readers, resources }: Schedule) {
    const { module, layout } = target;
    this.#target = target;
    this.#readers = readers;
    this.#sink = i32.at({ address: layout.addressOf(memory.sink) });
    this.#blockOf = new Map(blocks.flatMap((block) => block.gates.map((_, gate) => [block.first + gate, block])));
    const timers = blocks.some(({ delay }) => delay > 0) ? resources.timers : [];
    this.#timerOf = new Map(timers.map(({ variable }, timer) => [variable, timer]));

    const gateBlocks = blocks.map((block, number) => {
      const evaluate = module.define(`gateBlock${number}`, NODE_SIGNATURE, (locals) => this.#evaluate(locals, block));
      return { first: block.first, end: block.end, code: module.tabulate(evaluate) };
    });
    this.placed = { gateBlocks, gateOverridden: layout.addressOf(memory.overridden) };
    this.fireRelays = blocks.map((block, number) => {
      if (block.delay === 0) return [];
      const { code } = at(gateBlocks, number);
      return module.define(`gateBlock${number}Fire`, { params: [] }, (locals) => this.#fire(locals, block, code))();
    });
  }

  /** Has each gate start with the function of its block. */
  initialize(image: Image): void {
    const { nodes } = this.#target.layout.regions;
    for (const { first, end, code } of this.placed.gateBlocks)
      for (let node = first; node < end; node++) image.setInteger(nodes + node * NODE.size + NODE.code, code);
  }

  #evaluate(locals: Locals, block: GateBlock): Code {
    return [
      wordsOf(block.first, block.end).map(({ offset, bits }) => clearBits(this.#queueWord(offset), bits)),
      block.delay > 0
        ? this.#setTimers(locals, block)
        : this.#assign(locals, block, (gate) => this.#logic(gate), block),
      SAME_WORD,
    ];
  }

  /** If the block is not in use, this leaves its timers to the runtime. */
  #fire(locals: Locals, block: GateBlock, code: number): Code {
    const [now, spoke, isDue] = [locals.add('i32'), locals.add('i32'), locals.add('i32')];
    const presentCode = i32.at({ address: this.#target.layout.regions.nodes + block.first * NODE.size + NODE.code });
    const words = this.#timerWords(block, spoke.get);
    const anyDue = words.reduce((any, { word, bits }) => i32.or(any, i32.and(word.get, i32.of(bits))), i32.of(0));
    // What a relay is waiting to assign is always the opposite of what it has.
    const next = (gate: Gate) => {
      const due = this.#timer(gate, TIMER.due);
      return [
        due.set(select(isDue.tee(i32.eq(due.get, now.get)), i32.of(NEVER), due.get)),
        i32.xor(this.#stored(gate.output).get, isDue.get),
      ];
    };
    return [
      spoke.set(this.#spoke(now.tee(cycle.get))),
      when(i32.or(i32.ne(presentCode.get, i32.of(code)), i32.isZero(anyDue)), leaveWith()),
      words.map(({ word, bits }) => clearBits(word, bits)),
      this.#assign(locals, block, next),
    ];
  }

  /** If any relay must wait, they all go on the wheel. A visit that finds a timer not due does no harm. */
  #setTimers(locals: Locals, block: GateBlock): Code {
    const [wanted, differs, anyWaits] = [locals.add('i32'), locals.add('i32'), locals.add('i32')];
    const [until, was, spoke] = [locals.add('i32'), locals.add('i32'), locals.add('i32')];
    return [
      until.set(plus(locals.parameter(2).get, block.delay)),
      block.gates.map((gate, index) => [
        this.#timer(gate, TIMER.value).set(wanted.tee(this.#logic(gate))),
        setBits(anyWaits, differs.tee(i32.xor(wanted.get, this.#stored(gate.output).get))),
        this.#flush(anyWaits, index),
        was.set(this.#timer(gate, TIMER.due).get),
        this.#timer(gate, TIMER.due).set(select(differs.get, i32.min(was.get, until.get), i32.of(NEVER))),
      ]),
      when(anyWaits.get, [
        spoke.set(this.#spoke(until.get)),
        this.#timerWords(block, spoke.get).map(({ word, bits }) => setBits(word, i32.of(bits))),
        markOccupied(timerWheel(this.#target.layout.regions), until.get),
      ]),
    ];
  }

  /**
   * Gives each gate's output its `next` value, and queues the readers of those that change. The gates of `running` need
   * no queuing, since each comes after those that it reads. A gate in another block is queued without its mask.
   */
  #assign(locals: Locals, block: GateBlock, next: (gate: Gate) => Code, running?: GateBlock): Code {
    const [value, anyChange] = [locals.add('i32'), locals.add('i32')];
    const readingBlocks = new Set<GateBlock>();
    let tracked = 0;
    const gates = block.gates.map((gate) => {
      const queueNodes: Code[] = [];
      let feedsBlock = false;
      for (const { node, bits } of readersOf(this.#readers, gate.output)) {
        const other = this.#blockOf.get(node);
        if (!other) queueNodes.push(enqueue(this.#target.layout.regions, i32.of(node), i32.of(bits)));
        else if (other !== running) {
          readingBlocks.add(other);
          feedsBlock = true;
        }
      }
      const stored = this.#stored(gate.output);
      const change = i32.xor(value.get, stored.get);
      return [
        value.set(next(gate)),
        feedsBlock ? [setBits(anyChange, change), this.#flush(anyChange, tracked++)] : [],
        queueNodes.length > 0 ? when(change, queueNodes) : [],
        stored.set(value.get),
      ];
    });
    const words = [...readingBlocks].flatMap(({ first, end }) => wordsOf(first, end));
    const queueBlocks = words.map(({ offset, bits }) => setBits(this.#queueWord(offset), i32.of(bits)));
    return [gates, when(anyChange.get, queueBlocks)];
  }

  /**
   * Stores a running sum after every fourth gate. The engine would put the sum off, and run out of registers for its
   * terms.
   */
  #flush(sum: Slot, gate: number): Code {
    return gate % 4 === 3 ? this.#sink.set(sum.get) : [];
  }

  #logic(gate: Gate, logic: Logic = gate.logic): Code {
    switch (logic.kind) {
      case 'cell':
        return this.#stored(at(gate.variables, logic.cell)).get;
      case 'state':
        return i32.of(Number(logic.on));
      case 'not':
        return i32.xor(this.#logic(gate, logic.operand), i32.of(1));
      case 'chain':
        return logic.rest.reduce(
          (left, [operator, right]) => OPERATORS[operator](left, this.#logic(gate, right)),
          this.#logic(gate, logic.first),
        );
    }
  }

  #stored(variable: number): Slot {
    return i32.at({ address: at(this.#target.layout.values, variable) });
  }

  #queueWord(offset: number): Slot {
    return i32.at({ address: this.#target.layout.regions.queue + offset });
  }

  #timerNumber({ output }: Gate): number {
    const timer = this.#timerOf.get(output);
    if (timer === undefined) throw new Error('a relay has no timer');
    return timer;
  }

  #timer(gate: Gate, field: number): Slot {
    return i32.at({ address: this.#target.layout.regions.timers + this.#timerNumber(gate) * TIMER.size + field });
  }

  /** The offset of a cycle's spoke in the wheel of timers. */
  #spoke(cycleNumber: Code): Code {
    return times(spokeOf(cycleNumber), this.#target.layout.regions.timerWords * 8);
  }

  /** The words of a spoke that hold the timers of a block. Consecutive relays have consecutive timers. */
  #timerWords({ gates }: GateBlock, spoke: Code): { word: Slot; bits: number }[] {
    const first = this.#timerNumber(at(gates, 0));
    if (gates.some((gate, index) => this.#timerNumber(gate) !== first + index))
      throw new Error('the timers of a gate block lie apart');
    const start = this.#target.layout.regions.timerWheel;
    return wordsOf(first, first + gates.length).map(({ offset, bits }) => ({
      word: i32.at(spoke, start + offset),
      bits,
    }));
  }
}
