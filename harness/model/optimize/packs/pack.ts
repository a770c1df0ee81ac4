import { NEVER } from '../../../core/time.ts';
import { branchIf, type Code, leaveWith, loop, repeatWhile, select, when } from '../../codegen/wasm/code.ts';
import { i32, i64, increase, plus, times, v128 } from '../../codegen/wasm/instructions.ts';
import type { Locals } from '../../codegen/wasm/locals.ts';
import type { Callable } from '../../codegen/wasm/module.ts';
import { pair } from '../../codegen/wasm/pairs.ts';
import { clocksOf, visitAt } from '../../codegen/emit/clocks.ts';
import { type Target, NodeScope } from '../../codegen/emit/scope.ts';
import { Lanes } from '../speculation/lanes.ts';
import { keyOfHome, type Term } from '../speculation/terms.ts';
import { CLOCK, MEMBER, PACK, UNFORESEEN, NODE, VARIANT } from '../../codegen/memory.ts';
import type { Family } from '../../schedule/families.ts';
import { cycle, enqueue, spokeOf, takeOffWheel, nodeWheel } from '../../codegen/runtime/places.ts';
import type { PackPlan } from './plan.ts';

/** The functions for the packs of one course. The first argument of each is the pack's address. */
export interface PackFunctions {
  /** `(pack, node, frame)`: takes in a node that has just taken the course, if it is in step with the others. */
  readonly join: Callable;
  /** `(pack)`: if they are due, all take their step. One for which the course does not hold is queued. */
  readonly step: Callable;
  /** `(pack)`: writes what each has now into its frame. */
  readonly show: Callable;
  /** `(pack, member, undo)`: makes a member an ordinary node again. With `undo`, as if it had not stepped in this cycle. */
  readonly release: Callable;
  /** `(pack, undo)`: releases them all. */
  readonly breakUp: Callable;
}

const INTEGERS = ['i32', 'i32', 'i32'] as const;

/**
 * A pair of members is a row of fields, each with a lane for either: who they are, what the course does not change, and
 * then what it does change, twice. A step reads one of those sets and writes the other, so it can be undone.
 */
class PackCode {
  readonly #target: Target;
  readonly #family: Family;
  readonly #plan: PackPlan;
  readonly #locals: Locals;
  readonly #pack: Code;
  readonly #stores;

  constructor(target: Target, family: Family, plan: PackPlan, locals: Locals) {
    this.#target = target;
    this.#family = family;
    this.#plan = plan;
    this.#locals = locals;
    this.#pack = locals.parameter(0).get;
    this.#stores = [...plan.code.forecast.stores.values()];
  }

  join(): Code {
    const [node, frame, member] = [
      this.#locals.parameter(1).get,
      this.#locals.parameter(2).get,
      this.#locals.add('i32'),
    ];
    const { code, fixed, pace } = this.#plan;
    const scope = this.#scope(frame, node);
    const [count, lastRun] = [this.#header(PACK.count), this.#header(PACK.lastRun)];
    const refuseIf = (test: Code) => when(test, leaveWith());
    const latest = i32.add(member.get, this.#header(PACK.latest).get);
    return [
      // The odd one of a batch takes its course twice over.
      refuseIf(i32.ne(this.#record(node, NODE.code).get, this.#variant(VARIANT.nominal))),
      when(count.get, refuseIf(i32.ne(lastRun.get, cycle.get))),
      clocksOf(scope, this.#family.shape).map(({ segment, due }) =>
        code.forecast.awake.has(segment) ? [] : refuseIf(i32.lt(due, i32.of(NEVER))),
      ),
      lastRun.set(cycle.get),
      member.set(this.#member(count.get)),
      increase(count),
      i32.at(member.get, MEMBER.node).set(node),
      i32.at(member.get, MEMBER.joined).set(cycle.get),
      fixed.map(({ home }, index) => i64.at(member.get, this.#fixed(index)).set(scope.stored('i64', home).get)),
      this.#stores.map(({ home }, index) => i64.at(latest, this.#changing(index)).set(scope.stored('i64', home).get)),
      this.#placeOf(node).set(member.get),
      this.#record(node, NODE.code).set(this.#variant(VARIANT.packed)),
      takeOffWheel(nodeWheel(this.#target.layout.regions), node, plus(cycle.get, pace)),
    ];
  }

  step(): Code {
    const { code, fixed, pace, pairSize } = this.#plan;
    const { regions } = this.#target.layout;
    const locals = this.#locals;
    const [row, end, from, to, holding] = [
      locals.add('i32'),
      locals.add('i32'),
      locals.add('i32'),
      locals.add('i32'),
      locals.add('i32'),
    ];
    const [count, lastRun, latest] = [this.#header(PACK.count), this.#header(PACK.lastRun), this.#header(PACK.latest)];
    const fields = new Map([
      ...fixed.map(({ home }, index) => [keyOfHome(home), v128.at(row.get, this.#fixed(index))] as const),
      ...this.#stores.map(({ home }, index) => [keyOfHome(home), v128.at(from.get, this.#changing(index))] as const),
    ]);
    const scope = this.#scope([], []);
    const lanes = new Lanes(this.#family, [scope, scope], (home) => fields.get(keyOfHome(home))?.get);
    const isBroken = (lane: number) =>
      i32.and(i32.isZero(i32.and(holding.get, i32.of(1 << lane))), i32.lt(plus(row.get, 8 * lane), end.get));
    return [
      when(i32.or(i32.isZero(count.get), i32.ne(plus(lastRun.get, pace), cycle.get)), leaveWith()),
      lastRun.set(cycle.get),
      i32.byteAt(times(spokeOf(plus(cycle.get, pace)), 2), nodeWheel(regions).flags).set(i32.of(1)),
      row.set(plus(this.#pack, PACK.pairs)),
      end.set(this.#member(count.get)),
      from.set(i32.add(row.get, latest.get)),
      latest.set(this.#otherSet(latest.get)),
      to.set(i32.add(row.get, latest.get)),
      loop((again) => [
        lanes.compute(code.forecast.terms.all, code.results),
        this.#stores.map(({ value }, index) => v128.at(to.get, this.#changing(index)).set(lanes.get(value))),
        when(
          i32.ne(holding.tee(pair.toBits(lanes.get(code.holds))), i32.of(3)),
          [0, 1].map((lane) =>
            when(isBroken(lane), enqueue(regions, i32.at(row.get, 8 * lane + MEMBER.node).get, i32.of(UNFORESEEN))),
          ),
        ),
        [row, from, to].map((pointer) => increase(pointer, pairSize)),
        branchIf(again, i32.lt(row.get, end.get)),
      ]),
    ];
  }

  show(): Code {
    const [index, member] = [this.#locals.add('i32'), this.#locals.add('i32')];
    return when(
      i32.eq(this.#header(PACK.lastRun).get, cycle.get),
      repeatWhile(i32.lt(index.get, this.#header(PACK.count).get), [
        member.set(this.#member(index.get)),
        this.#unpack(member.get, this.#header(PACK.latest).get).code,
        increase(index),
      ]),
    );
  }

  release(): Code {
    const [member, undo] = [this.#locals.parameter(1).get, this.#locals.parameter(2)];
    const [ranAt, last] = [this.#locals.add('i32'), this.#locals.add('i32')];
    const { code, pace, pairSize } = this.#plan;
    const [count, lastRun, latest] = [this.#header(PACK.count), this.#header(PACK.lastRun), this.#header(PACK.latest)];
    const hasStepped = i32.and(i32.eq(lastRun.get, cycle.get), i32.ne(i32.at(member, MEMBER.joined).get, cycle.get));
    const unpacked = this.#unpack(member, select(undo.get, this.#otherSet(latest.get), latest.get));
    const { scope } = unpacked;
    const due = (stays: Term) => (stays === code.forecast.terms.on ? plus(ranAt.get, pace) : i32.of(NEVER));
    return [
      undo.set(i32.and(undo.get, hasStepped)),
      ranAt.set(i32.sub(lastRun.get, times(undo.get, pace))),
      unpacked.code,
      [...code.forecast.awake].map(([{ clock = 0 }, stays]) => [
        scope.state('i32', clock + CLOCK.lastRun).set(ranAt.get),
        scope.state('i32', clock + CLOCK.due).set(due(stays)),
      ]),
      this.#record(scope.node, NODE.code).set(this.#variant(VARIANT.nominal)),
      when(
        undo.get,
        enqueue(this.#target.layout.regions, scope.node, i32.of(0)),
        visitAt(scope, plus(ranAt.get, pace)),
      ),
      // The last member takes its place.
      increase(count, -1),
      last.set(this.#member(count.get)),
      Array.from({ length: pairSize / PACK.field }, (_, field) =>
        i64.at(member, field * PACK.field).set(i64.at(last.get, field * PACK.field).get),
      ),
      this.#placeOf(i32.at(member, MEMBER.node).get).set(member),
    ];
  }

  breakUp(release: Callable): Code {
    const count = this.#header(PACK.count).get;
    return repeatWhile(count, release(this.#pack, this.#member(plus(count, -1)), this.#locals.parameter(1).get));
  }

  /** Copies one set of a member's changing values into its frame. */
  #unpack(member: Code, set: Code): { scope: NodeScope; code: Code } {
    const [node, frame, from] = [this.#locals.add('i32'), this.#locals.add('i32'), this.#locals.add('i32')];
    const scope = this.#scope(frame.get, node.get);
    const code = [
      frame.set(this.#record(node.tee(i32.at(member, MEMBER.node).get), NODE.frame).get),
      from.set(i32.add(member, set)),
      this.#stores.map(({ home }, index) => scope.stored('i64', home).set(i64.at(from.get, this.#changing(index)).get)),
    ];
    return { scope, code };
  }

  #scope(frame: Code, node: Code): NodeScope {
    return new NodeScope(this.#target, this.#family, this.#locals, { frame, node, now: cycle.get });
  }

  #header(field: number) {
    return i32.at(this.#pack, field);
  }

  #member(index: Code): Code {
    const row = times(i32.shiftRight(index, i32.of(1)), this.#plan.pairSize);
    return i32.add(plus(this.#pack, PACK.pairs), i32.add(row, times(i32.and(index, i32.of(1)), 8)));
  }

  #fixed(index: number): number {
    return (1 + index) * PACK.field;
  }

  #changing(index: number): number {
    return this.#fixed(this.#plan.fixed.length + index);
  }

  #otherSet(set: Code): Code {
    return i32.xor(set, i32.of(this.#stores.length * PACK.field));
  }

  #record(node: Code, field: number) {
    return i32.at(times(node, NODE.size), this.#target.layout.regions.nodes + field);
  }

  #placeOf(node: Code) {
    return i32.at(times(node, 4), this.#target.layout.members);
  }

  #variant(variant: number): Code {
    return i32.of(this.#family.index * VARIANT.count + variant);
  }
}

export function definePack(target: Target, family: Family, plan: PackPlan): PackFunctions {
  const define = (name: string, parameters: number, body: (code: PackCode) => Code) =>
    target.module.define(
      `shape${family.index}Pack${plan.code.course.due}${name}`,
      { params: INTEGERS.slice(0, parameters) },
      (locals) => body(new PackCode(target, family, plan, locals)),
    );
  const release = define('Release', 3, (code) => code.release());
  return {
    release,
    join: define('Join', 3, (code) => code.join()),
    step: define('Step', 1, (code) => code.step()),
    show: define('Show', 1, (code) => code.show()),
    breakUp: define('BreakUp', 2, (code) => code.breakUp(release)),
  };
}
