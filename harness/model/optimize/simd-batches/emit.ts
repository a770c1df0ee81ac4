// Writes the code of SIMD batches. When the queue reaches a node, the queued nodes of its group are gathered into a
// batch, sorted by the fast path that their clocks call for, and run two at a time.
import { at } from '../../../core/at.ts';
import { NodeScope } from '../../codegen/emit/scope.ts';
import type { Image } from '../../codegen/image.ts';
import type { MemoryRequest } from '../../codegen/layout.ts';
import { NODE, placeOf, VARIANT } from '../../codegen/memory.ts';
import { enqueue, markOccupied, nodeWheel, spokeOf, takeOffWheel } from '../../codegen/runtime/places.ts';
import { anyIn, withoutLowest } from '../../codegen/runtime/queue.ts';
import type { Target } from '../../codegen/target.ts';
import { block, branchIf, type Code, loop, repeatWhile, when } from '../../codegen/wasm/code.ts';
import { i32, i64, increase, plus, type Slot, times } from '../../codegen/wasm/instructions.ts';
import type { Callable, Signature } from '../../codegen/wasm/module.ts';
import type { Schedule } from '../../schedule/schedule.ts';
import type { TakeFastPath } from '../speculation/entry.ts';
import { type FastPath, pickFastPath, SLOW_PATH } from '../speculation/fast-path.ts';
import { Lanes } from '../speculation/lanes.ts';
import { MAX_FAST_PATHS, type Speculation } from '../speculation/predict.ts';
import { type BatchedKernel, wordOf } from './find.ts';

/** The search for more nodes ends after so many words of the queue with none of the group's. */
const MAX_EMPTY_WORDS = 8;

/** A batch ends with the word of the queue that gives it `enough` nodes, so it needs room for 64 more. */
const BATCH = { enough: 48, capacity: 128 } as const;

/** The bytes of an entry of a batch, which is the offset of a node's record. */
const ENTRY = 4;

/** A function for a batch takes `(start, end, cycle)`. */
const BATCH_SIGNATURE: Signature = { params: ['i32', 'i32', 'i32'] };

type SimdBatchMemory = Readonly<Record<'masks' | 'maskOfNode' | 'batches', MemoryRequest>>;

/**
 * `masks` has, for each group, its nodes in each word of the queue that it spans, and then an empty word. `maskOfNode`
 * has the address of each node's own word among those. There is one batch to gather into, and one for each fast path.
 */
export function simdBatchMemory(batched: readonly BatchedKernel[], { nodes }: Schedule): SimdBatchMemory {
  const words = batched.flatMap(({ groups }) => groups.map((group) => wordOf(group.at(-1)!) - wordOf(group[0]!) + 2));
  return {
    masks: { kind: 'constant', bytes: 8 * words.reduce((sum, count) => sum + count, 0) },
    maskOfNode: { kind: 'constant', bytes: batched.length > 0 ? nodes.length * 4 : 0 },
    batches: { kind: 'scratch', bytes: (1 + MAX_FAST_PATHS) * BATCH.capacity * ENTRY },
  };
}

const nodeOf = (record: Code) => i32.shiftRight(record, i32.of(Math.log2(NODE.size)));
const append = (end: Slot, record: Code) => [i32.at(end.get).set(record), increase(end, ENTRY)];

/** Writes the code that runs for a node once it has taken a fast path in a batch. */
type AfterFastPath = (path: FastPath, scope: NodeScope) => Code;

/** The code for all the SIMD batches of a plant. */
export class SimdBatchCode {
  readonly #target: Target;
  readonly #memory: SimdBatchMemory;
  readonly #batched: readonly BatchedKernel[];
  readonly #afterward: AfterFastPath;

  constructor(target: Target, memory: SimdBatchMemory, batched: readonly BatchedKernel[], afterward: AfterFastPath) {
    this.#target = target;
    this.#memory = memory;
    this.#batched = batched;
    this.#afterward = afterward;
  }

  /** Fills in the masks of the groups. */
  initialize(image: Image): void {
    const { layout } = this.#target;
    const maskOfNode = layout.addressOf(this.#memory.maskOfNode);
    let start = layout.addressOf(this.#memory.masks);
    for (const group of this.#batched.flatMap(({ groups }) => groups)) {
      let word = start;
      for (const node of group) {
        word = start + 8 * (wordOf(node) - wordOf(at(group, 0)));
        image.bytes[word + ((node & 63) >>> 3)]! |= 1 << (node & 7);
        image.setInteger(maskOfNode + node * 4, word);
      }
      start = word + 16;
    }
  }

  /** The node takes its fast path together with the other queued nodes of its group. */
  takeTogether(speculation: Speculation): TakeFastPath {
    const sort = this.#defineSorting(speculation);
    return (scope) => {
      const [start, end] = [this.#batchAt(0), scope.locals.add('i32')];
      return [end.set(start), this.#gather(scope, end, speculation.period), sort(start, end.get, scope.now)];
    };
  }

  #batchAt(index: number, entry = 0): Code {
    return i32.of(this.#target.layout.addressOf(this.#memory.batches) + (index * BATCH.capacity + entry) * ENTRY);
  }

  /**
   * Moves the group's queued nodes, from this one on, into the first batch. With a period, they all go on the wheel
   * here.
   */
  #gather({ locals, now, node }: NodeScope, end: Slot, period: number | undefined): Code {
    const { layout } = this.#target;
    const { regions } = layout;
    const [word, mask, lastWord] = [locals.add('i32'), locals.add('i32'), locals.add('i32')];
    const [members, bits] = [locals.add('i64'), locals.add('i64')];
    const queued = i64.at(word.get, regions.queue);
    const wheel = nodeWheel(regions);
    const nextRun = plus(now, period ?? 0);
    const dueNext = i64.at(i32.add(times(spokeOf(nextRun), wheel.words * 8), word.get), wheel.start);
    const lowestRecord = times(i32.add(times(word.get, 8), i32.wrap(i64.trailingZeros(bits.get))), NODE.size);
    return [
      enqueue(regions, node, i32.of(0)),
      period ? markOccupied(wheel, nextRun) : [],
      word.set(times(i32.shiftRight(node, i32.of(6)), 8)),
      mask.set(i32.at(times(node, 4), layout.addressOf(this.#memory.maskOfNode)).get),
      block((done) =>
        repeatWhile(anyIn(members.tee(i64.at(mask.get).get)), [
          when(anyIn(bits.tee(i64.and(queued.get, members.get))), [
            queued.set(i64.xor(queued.get, bits.get)),
            period ? dueNext.set(i64.or(dueNext.get, bits.get)) : [],
            lastWord.set(plus(word.get, MAX_EMPTY_WORDS * 8)),
            loop((again) => [append(end, lowestRecord), branchIf(again, anyIn(bits.tee(withoutLowest(bits.get))))]),
            branchIf(done, i32.ge(end.get, this.#batchAt(0, BATCH.enough))),
          ]),
          branchIf(done, i32.ge(word.get, lastWord.get)),
          increase(word, 8),
          increase(mask, 8),
        ]),
      ),
    ];
  }

  /** Sorts a batch into one for each fast path, and runs those. A node that can take none goes back on the queue. */
  #defineSorting(speculation: Speculation): Callable {
    const { kernel, period } = speculation;
    const { module, layout } = this.#target;
    const paths = speculation.paths();
    const runs = paths.map((path) => this.#defineBatch(speculation, path));
    return module.define(`kernel${kernel.index}Sort`, BATCH_SIGNATURE, (locals) => {
      const [entry, end] = [locals.parameter(0), locals.parameter(1)];
      const [record, frame, declined] = [locals.add('i32'), locals.add('i32'), locals.add('i32')];
      const scope = new NodeScope(this.#target, kernel, locals, { frame: frame.get });
      const batches = runs.map((run, index) => ({ run, start: this.#batchAt(index + 1), end: locals.add('i32') }));
      const field = (offset: number) => i32.at(record.get, layout.regions.nodes + offset).get;
      const accept = (path: FastPath) => append(at(batches, paths.indexOf(path)).end, record.get);
      const decline = append(declined, record.get);
      const isNotNominal = i32.xor(field(NODE.code), i32.of(placeOf(kernel, VARIANT.nominal)));
      return [
        batches.map(({ start, end }) => end.set(start)),
        declined.set(entry.get),
        loop((again) => [
          record.set(i32.at(entry.get).get),
          frame.set(field(NODE.frame)),
          when(i32.or(field(NODE.mask), isNotNominal), decline, pickFastPath(scope, paths, accept, decline)),
          branchIf(again, i32.lt(entry.tee(plus(entry.get, ENTRY)), end.get)),
        ]),
        repeatWhile(i32.gt(declined.get, this.#batchAt(0)), [
          increase(declined, -ENTRY),
          record.set(nodeOf(i32.at(declined.get).get)),
          enqueue(layout.regions, record.get, i32.of(SLOW_PATH)),
          // Its general function puts it on the wheel if need be. Left there, a sleeping node would be visited for
          // ever.
          period ? takeOffWheel(nodeWheel(layout.regions), record.get, plus(scope.now, period)) : [],
        ]),
        batches.map(({ run, start, end }) => when(i32.ne(end.get, start), run(start, end.get, scope.now))),
      ];
    });
  }

  /** The nodes of a batch take one fast path, two at a time. An odd one out fills both lanes. */
  #defineBatch({ kernel, period }: Speculation, path: FastPath): Callable {
    const target = this.#target;
    return target.module.define(`kernel${kernel.index}Batch${path.due}`, BATCH_SIGNATURE, (locals) => {
      const [entry, end] = [locals.parameter(0), locals.parameter(1)];
      const lanes = [0, ENTRY].map((offset) => ({ record: i32.at(entry.get, offset).get, frame: locals.add('i32') }));
      const scopes = lanes.map(
        ({ record, frame }) => new NodeScope(target, kernel, locals, { frame: frame.get, node: nodeOf(record) }),
      );
      return [
        i32.at(end.get).set(i32.at(plus(end.get, -ENTRY)).get),
        loop((again) => [
          lanes.map(({ record, frame }) => frame.set(i32.at(record, target.layout.regions.nodes + NODE.frame).get)),
          path.take(new Lanes(scopes), period, (scope) => this.#afterward(path, scope)),
          branchIf(again, i32.lt(entry.tee(plus(entry.get, 2 * ENTRY)), end.get)),
        ]),
      ];
    });
  }
}
