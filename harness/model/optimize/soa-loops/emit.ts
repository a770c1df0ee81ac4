// Joins the structure-of-arrays loops of a plant to the rest of its code: how a node joins one, how it leaves, and what
// happens in each cycle.
import { at } from '../../../core/at.ts';
import { NEVER } from '../../../core/time.ts';
import type { NodeScope } from '../../codegen/emit/scope.ts';
import type { Image } from '../../codegen/image.ts';
import type { MemoryRequest } from '../../codegen/layout.ts';
import { NODE, placeOf, VARIANT } from '../../codegen/memory.ts';
import { cycle, enqueue, nodeField } from '../../codegen/runtime/places.ts';
import { NODE_SIGNATURE, SAME_WORD } from '../../codegen/runtime/queue.ts';
import type { Target } from '../../codegen/target.ts';
import { type Code, discard, repeatWhile, select, when } from '../../codegen/wasm/code.ts';
import { i32, increase, type Slot, times } from '../../codegen/wasm/instructions.ts';
import type { Locals } from '../../codegen/wasm/locals.ts';
import type { Schedule } from '../../schedule/schedule.ts';
import { type FastPath, SLOW_PATH } from '../speculation/fast-path.ts';
import { defineLoop, type LoopFunctions } from './loop.ts';
import type { LoopedKernel } from './plan.ts';

/** What the host needs in order to let loops form and to empty them. */
export interface PlacedSoaLoops {
  /** The address of the first cycle in which nodes may join a loop. It holds `NEVER` until the host sets it. */
  readonly formFrom: number;
  /** The address of a double that counts the steps that nodes have taken in loops. */
  readonly steps: number;
  /** For each level, the first node past it. */
  readonly levelEnds: Int32Array;
}

/** The function that every module exports for its loops, even if it has none. */
export interface SoaLoopExports {
  /**
   * Makes every member an ordinary node again. It takes 0 or, after a trap, the first node past the level of the trap.
   */
  emptySoaLoops(levelEnd: number): void;
}

type SoaLoopMemory = Readonly<Record<'formFrom' | 'steps' | 'members' | 'loops', MemoryRequest>>;

/** `members` has each member's address in its loop. */
export function soaLoopMemory(looped: readonly LoopedKernel[], { nodes }: Schedule): SoaLoopMemory {
  const bytes = looped.flatMap(({ loops }) => loops).reduce((sum, { size }) => sum + 2 * size, 0);
  return {
    formFrom: { kind: 'state', bytes: 4 },
    steps: { kind: 'scratch', bytes: 8 },
    members: { kind: 'scratch', bytes: looped.length > 0 ? nodes.length * 4 : 0 },
    loops: { kind: 'scratch', bytes },
  };
}

/** A fast path has two loops. Watches read the members of the second, so their frames are updated after each step. */
interface LoopPair extends LoopFunctions {
  readonly path: FastPath;
  readonly plain: number;
  readonly watched: number;
  readonly size: number;
}

/** The code for all the loops of a plant. Making it defines their functions. */
export class SoaLoopCode {
  readonly placed: PlacedSoaLoops;
  readonly #target: Target;
  readonly #looped: readonly LoopedKernel[];
  readonly #formFrom: Slot;
  readonly #pairs: LoopPair[] = [];

  constructor(target: Target, memory: SoaLoopMemory, looped: readonly LoopedKernel[], { nodes }: Schedule) {
    const { module, layout } = target;
    const levelEnds: number[] = [];
    nodes.forEach(({ members }, node) => (levelEnds[at(members, 0).segment.wired.level] = node + 1));
    const [formFrom, steps] = [layout.addressOf(memory.formFrom), layout.addressOf(memory.steps)];
    this.placed = { formFrom, steps, levelEnds: new Int32Array(levelEnds) };
    this.#target = target;
    this.#looped = looped;
    this.#formFrom = i32.at({ address: formFrom });

    const members = layout.addressOf(memory.members);
    let end = layout.addressOf(memory.loops);
    for (const { kernel, loops } of looped) {
      const leave = module.declare(`kernel${kernel.index}LeaveLoop`, NODE_SIGNATURE);
      const context = { target, kernel, members, steps, memberCode: module.tabulate(leave) };
      const pairs = loops.map((plan) => {
        const { path, size } = plan;
        end += 2 * size;
        return { ...defineLoop(context, plan), path, plain: end - 2 * size, watched: end - size, size };
      });
      leave.define((locals) => this.#leave(locals, pairs, members));
      this.#pairs.push(...pairs);
    }
    module.export('emptySoaLoops', { params: ['i32'] }, (locals) => this.#emptyAll(locals));
  }

  initialize(image: Image): void {
    image.setInteger(this.placed.formFrom, NEVER);
  }

  /** Offers a node that has just taken the fast path to that path's loop. */
  join(path: FastPath, { node, frame, now }: NodeScope): Code {
    const pair = this.#pairs.find((each) => each.path === path);
    if (!pair) return [];
    const isWatched = i32.byteAt(node, this.#target.layout.regions.watchedNodes).get;
    return when(
      i32.ge(now, this.#formFrom.get),
      pair.join(select(isWatched, i32.of(pair.watched), i32.of(pair.plain)), node, frame),
    );
  }

  /** Steps the loops that are due. It runs before the plant settles. */
  get step(): Code {
    return this.#pairs.map(({ step, plain, watched }) => [step(i32.of(plain)), step(i32.of(watched))]);
  }

  /** Updates the frames of the watched members. It runs before the watches are evaluated. */
  get writeBackWatched(): Code {
    return this.#pairs.map(({ writeBack, watched }) => writeBack(i32.of(watched)));
  }

  /**
   * This is what a member runs if it is queued. It took this cycle's step before its input changed, so that step is
   * undone. It is then queued again as an ordinary node.
   */
  #leave(locals: Locals, pairs: readonly LoopPair[], members: number): Code {
    const [mask, node, member] = [locals.parameter(1).get, locals.parameter(3).get, locals.add('i32')];
    const removeFrom = ({ remove, size }: LoopPair, loop: number) =>
      when(
        i32.and(i32.ge(member.get, i32.of(loop)), i32.lt(member.get, i32.of(loop + size))),
        remove(i32.of(loop), member.get, i32.of(1)),
      );
    return [
      member.set(i32.at(times(node, 4), members).get),
      pairs.map((pair) => [removeFrom(pair, pair.plain), removeFrom(pair, pair.watched)]),
      enqueue(this.#target.layout.regions, node, mask),
      SAME_WORD,
    ];
  }

  /**
   * Which nodes are in loops depends on how a run is sliced, and that must not change the values that a trap leaves
   * behind. So after a trap the last step is undone. Then, up to the level of the trap, every instance of these kernels
   * that can still take a fast path in that cycle does.
   */
  #emptyAll(locals: Locals): Code {
    const levelEnd = locals.parameter(0).get;
    const afterTrap = i32.ne(levelEnd, i32.of(0));
    return [
      this.#formFrom.set(i32.of(NEVER)),
      this.#pairs.map(({ empty, plain, watched }) => [plain, watched].map((loop) => empty(i32.of(loop), afterTrap))),
      this.#looped.length > 0 ? when(afterTrap, this.#takeLastFastPaths(locals, levelEnd)) : [],
    ];
  }

  #takeLastFastPaths(locals: Locals, levelEnd: Code): Code {
    const { module, layout } = this.#target;
    const node = locals.add('i32');
    const field = (offset: number) => nodeField(layout.regions, node.get, offset);
    const queued = i32.byteAt(i32.shiftRight(node.get, i32.of(3)), layout.regions.queue).get;
    const isQueued = i32.and(i32.shiftRight(queued, i32.and(node.get, i32.of(7))), i32.of(1));
    const [code, mask] = [field(NODE.code).get, field(NODE.mask)];
    const hasLoops = this.#looped.reduce(
      (any, { kernel }) => i32.or(any, i32.eq(code, i32.of(placeOf(kernel, VARIANT.nominal)))),
      i32.of(0),
    );
    const forEachQueued = (body: Code) => [
      node.set(i32.of(0)),
      repeatWhile(i32.lt(node.get, levelEnd), [when(i32.and(isQueued, hasLoops), body), increase(node)]),
    ];
    const take = module.callTabulated(NODE_SIGNATURE, code, field(NODE.frame).get, i32.of(0), cycle.get, node.get);
    return [
      forEachQueued(mask.set(i32.and(mask.get, i32.of(~SLOW_PATH)))),
      forEachQueued(when(i32.isZero(mask.get), discard(take))),
    ];
  }
}
