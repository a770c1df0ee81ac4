// Writes the functions of one structure-of-arrays loop. A row holds a pair of members: who they are, the values that
// the fast path only reads, and two sets of the values that it changes. A step reads one set and writes the other, so
// the last step of any member can be undone.
import { NEVER } from '../../../core/time.ts';
import { clocksOf, visitAt } from '../../codegen/emit/clocks.ts';
import { NodeScope } from '../../codegen/emit/scope.ts';
import { CLOCK, NODE, placeOf, VARIANT } from '../../codegen/memory.ts';
import {
  cycle,
  enqueue,
  markOccupied,
  nodeField,
  nodeWheel,
  takeOffWheel,
  tally,
} from '../../codegen/runtime/places.ts';
import type { Target } from '../../codegen/target.ts';
import { branchIf, type Code, leaveWith, loop, repeatWhile, select, when } from '../../codegen/wasm/code.ts';
import { f64, i32, i64, increase, plus, type Slot, times, v128 } from '../../codegen/wasm/instructions.ts';
import type { Locals } from '../../codegen/wasm/locals.ts';
import type { Callable } from '../../codegen/wasm/module.ts';
import { pair } from '../../codegen/wasm/pairs.ts';
import type { Kernel } from '../../schedule/kernel.ts';
import { SLOW_PATH } from '../speculation/fast-path.ts';
import { Lanes } from '../speculation/lanes.ts';
import { keyOfStorage, type Term } from '../speculation/terms.ts';
import { LOOP, type LoopPlan } from './plan.ts';

/** What the loops of one kernel have in common. */
export interface LoopContext {
  readonly target: Target;
  readonly kernel: Kernel;
  /** The place in the table of the function that a node has while it is a member. */
  readonly memberCode: number;
  /** The addresses of the table of members, and of the count of steps. */
  readonly members: number;
  readonly steps: number;
}

/** The functions for the loops of one fast path. The first argument of each is the address of a loop. */
export interface LoopFunctions {
  /** `(loop, node, frame)`: takes in a node that has just taken the fast path, if it is due when the members are. */
  readonly join: Callable;
  /** `(loop)`: if the members are due, they all take the fast path. One whose guards fail is queued. */
  readonly step: Callable;
  /** `(loop)`: if the members have stepped in this cycle, copies their values into their frames. */
  readonly writeBack: Callable;
  /** `(loop, member, undo)`: makes a member an ordinary node again. With `undo`, it loses its step of this cycle. */
  readonly remove: Callable;
  /** `(loop, undo)`: removes all the members. */
  readonly empty: Callable;
}

/** A member's lane of the first field holds its node, and the cycle in which it joined. */
const MEMBER = { node: 0, joined: 4 } as const;

/** Writes the body of one of the functions. */
class LoopWriter {
  readonly #context: LoopContext;
  readonly #plan: LoopPlan;
  readonly #locals: Locals;
  readonly #loop: Code;
  readonly #count: Slot;
  readonly #lastRun: Slot;
  readonly #latest: Slot;
  readonly #regions;
  readonly #stores;

  constructor(context: LoopContext, plan: LoopPlan, locals: Locals) {
    this.#context = context;
    this.#plan = plan;
    this.#locals = locals;
    this.#loop = locals.parameter(0).get;
    this.#count = i32.at(this.#loop, LOOP.count);
    this.#lastRun = i32.at(this.#loop, LOOP.lastRun);
    this.#latest = i32.at(this.#loop, LOOP.latest);
    this.#regions = context.target.layout.regions;
    this.#stores = [...plan.path.trace.stores.values()];
  }

  join(): Code {
    const [node, frame] = [this.#locals.parameter(1).get, this.#locals.parameter(2).get];
    const member = this.#locals.add('i32');
    const { path, fixed, period } = this.#plan;
    const scope = this.#scope(frame, node);
    const code = nodeField(this.#regions, node, NODE.code);
    const refuseIf = (test: Code) => when(test, leaveWith());
    const latest = i32.add(member.get, this.#latest.get);
    return [
      // A node that fills both lanes of a SIMD batch is offered twice.
      refuseIf(i32.ne(code.get, this.#nominalCode())),
      when(this.#count.get, refuseIf(i32.ne(this.#lastRun.get, cycle.get))),
      // A member is on no wheel, so its other clocks must not be running.
      clocksOf(scope).map(({ segment, due }) =>
        path.trace.staysActive.has(segment) ? [] : refuseIf(i32.lt(due, i32.of(NEVER))),
      ),
      this.#lastRun.set(cycle.get),
      member.set(this.#member(this.#count.get)),
      increase(this.#count),
      i32.at(member.get, MEMBER.node).set(node),
      i32.at(member.get, MEMBER.joined).set(cycle.get),
      fixed.map(({ storage }, index) => i64.at(member.get, this.#fixed(index)).set(scope.stored('i64', storage).get)),
      this.#stores.map(({ storage }, index) =>
        i64.at(latest, this.#changing(index)).set(scope.stored('i64', storage).get),
      ),
      this.#memberOf(node).set(member.get),
      code.set(i32.of(this.#context.memberCode)),
      takeOffWheel(nodeWheel(this.#regions), node, plus(cycle.get, period)),
    ];
  }

  step(): Code {
    const { path, fixed, period, rowSize } = this.#plan;
    const locals = this.#locals;
    const [row, end, holding] = [locals.add('i32'), locals.add('i32'), locals.add('i32')];
    const [from, to] = [locals.add('i32'), locals.add('i32')];
    const fields = new Map([
      ...fixed.map(({ storage }, index) => [keyOfStorage(storage), v128.at(row.get, this.#fixed(index))] as const),
      ...this.#stores.map(
        ({ storage }, index) => [keyOfStorage(storage), v128.at(from.get, this.#changing(index))] as const,
      ),
    ]);
    const scope = this.#scope([], []);
    const lanes = new Lanes([scope, scope], (storage) => fields.get(keyOfStorage(storage))?.get);
    const hasFailed = (lane: number) =>
      i32.and(i32.isZero(i32.and(holding.get, i32.of(1 << lane))), i32.lt(plus(row.get, 8 * lane), end.get));
    const queue = (lane: number) =>
      enqueue(this.#regions, i32.at(row.get, 8 * lane + MEMBER.node).get, i32.of(SLOW_PATH));
    return [
      when(i32.or(i32.isZero(this.#count.get), i32.ne(plus(this.#lastRun.get, period), cycle.get)), leaveWith()),
      this.#lastRun.set(cycle.get),
      tally(f64.at({ address: this.#context.steps }), this.#count.get),
      markOccupied(nodeWheel(this.#regions), plus(cycle.get, period)),
      row.set(plus(this.#loop, LOOP.rows)),
      end.set(this.#member(this.#count.get)),
      from.set(i32.add(row.get, this.#latest.get)),
      this.#latest.set(this.#otherSet()),
      to.set(i32.add(row.get, this.#latest.get)),
      loop((again) => [
        lanes.compute(path.trace.terms.all, path.results),
        this.#stores.map(({ value }, index) => v128.at(to.get, this.#changing(index)).set(lanes.get(value))),
        when(
          i32.ne(holding.tee(pair.toBits(lanes.get(path.holds))), i32.of(3)),
          [0, 1].map((lane) => when(hasFailed(lane), queue(lane))),
        ),
        [row, from, to].map((pointer) => increase(pointer, rowSize)),
        branchIf(again, i32.lt(row.get, end.get)),
      ]),
    ];
  }

  writeBack(): Code {
    const [index, member] = [this.#locals.add('i32'), this.#locals.add('i32')];
    return when(
      i32.eq(this.#lastRun.get, cycle.get),
      repeatWhile(i32.lt(index.get, this.#count.get), [
        member.set(this.#member(index.get)),
        this.#copyToFrame(member.get, this.#latest.get).code,
        increase(index),
      ]),
    );
  }

  remove(): Code {
    const [member, undo] = [this.#locals.parameter(1).get, this.#locals.parameter(2)];
    const [ranAt, last] = [this.#locals.add('i32'), this.#locals.add('i32')];
    const { path, period, rowSize } = this.#plan;
    const joined = i32.at(member, MEMBER.joined).get;
    const hasStepped = i32.and(i32.eq(this.#lastRun.get, cycle.get), i32.ne(joined, cycle.get));
    const { scope, code } = this.#copyToFrame(member, select(undo.get, this.#otherSet(), this.#latest.get));
    const due = (stays: Term) => (stays === path.trace.terms.on ? plus(ranAt.get, period) : i32.of(NEVER));
    return [
      undo.set(i32.and(undo.get, hasStepped)),
      ranAt.set(i32.sub(this.#lastRun.get, times(undo.get, period))),
      code,
      [...path.trace.staysActive].map(([{ clock = 0 }, stays]) => [
        scope.inFrame('i32', clock + CLOCK.lastRun).set(ranAt.get),
        scope.inFrame('i32', clock + CLOCK.due).set(due(stays)),
      ]),
      nodeField(this.#regions, scope.node, NODE.code).set(this.#nominalCode()),
      when(undo.get, enqueue(this.#regions, scope.node, i32.of(0)), visitAt(scope, plus(ranAt.get, period))),
      // The last member takes its place.
      increase(this.#count, -1),
      last.set(this.#member(this.#count.get)),
      Array.from({ length: rowSize / LOOP.fieldSize }, (_, field) =>
        i64.at(member, field * LOOP.fieldSize).set(i64.at(last.get, field * LOOP.fieldSize).get),
      ),
      this.#memberOf(i32.at(member, MEMBER.node).get).set(member),
    ];
  }

  empty(remove: Callable): Code {
    const count = this.#count.get;
    return repeatWhile(count, remove(this.#loop, this.#member(plus(count, -1)), this.#locals.parameter(1).get));
  }

  /**
   * Copies one set of a member's changing values into its frame. The scope is that of its node, once the code has run.
   */
  #copyToFrame(member: Code, set: Code): { scope: NodeScope; code: Code } {
    const [node, frame, from] = [this.#locals.add('i32'), this.#locals.add('i32'), this.#locals.add('i32')];
    const scope = this.#scope(frame.get, node.get);
    const code = [
      frame.set(nodeField(this.#regions, node.tee(i32.at(member, MEMBER.node).get), NODE.frame).get),
      from.set(i32.add(member, set)),
      this.#stores.map(({ storage }, index) =>
        scope.stored('i64', storage).set(i64.at(from.get, this.#changing(index)).get),
      ),
    ];
    return { scope, code };
  }

  #scope(frame: Code, node: Code): NodeScope {
    return new NodeScope(this.#context.target, this.#context.kernel, this.#locals, { frame, node, now: cycle.get });
  }

  /** The address of a member's lane of the first field of its row. */
  #member(index: Code): Code {
    const row = times(i32.shiftRight(index, i32.of(1)), this.#plan.rowSize);
    return i32.add(plus(this.#loop, LOOP.rows), i32.add(row, times(i32.and(index, i32.of(1)), 8)));
  }

  /** The offset in a row of a value that the path only reads. */
  #fixed(index: number): number {
    return (1 + index) * LOOP.fieldSize;
  }

  /** The offset in a row of a changing value, in the first set. */
  #changing(index: number): number {
    return this.#fixed(this.#plan.fixed.length + index);
  }

  /** The offset of the older set from the first. */
  #otherSet(): Code {
    return i32.xor(this.#latest.get, i32.of(this.#stores.length * LOOP.fieldSize));
  }

  #memberOf(node: Code): Slot {
    return i32.at(times(node, 4), this.#context.members);
  }

  #nominalCode(): Code {
    return i32.of(placeOf(this.#context.kernel, VARIANT.nominal));
  }
}

/** Defines the functions for the loops of one fast path. */
export function defineLoop(context: LoopContext, plan: LoopPlan): LoopFunctions {
  const define = (name: string, parameters: number, body: (writer: LoopWriter) => Code) =>
    context.target.module.define(
      `kernel${context.kernel.index}Loop${plan.path.due}${name}`,
      { params: Array.from({ length: parameters }, () => 'i32') },
      (locals) => body(new LoopWriter(context, plan, locals)),
    );
  const remove = define('Remove', 3, (writer) => writer.remove());
  return {
    remove,
    join: define('Join', 3, (writer) => writer.join()),
    step: define('Step', 1, (writer) => writer.step()),
    writeBack: define('WriteBack', 1, (writer) => writer.writeBack()),
    empty: define('Empty', 2, (writer) => writer.empty(remove)),
  };
}
