import { at } from '../../../core/at.ts';
import { block, branchIf, type Code, loop, repeatWhile, when } from '../../codegen/wasm/code.ts';
import { i32, i64, increase, plus, type Slot, times } from '../../codegen/wasm/instructions.ts';
import type { Locals } from '../../codegen/wasm/locals.ts';
import type { Callable, Signature } from '../../codegen/wasm/module.ts';
import { type Target, NodeScope } from '../../codegen/emit/scope.ts';
import { BATCH, UNFORESEEN, NODE, VARIANT } from '../../codegen/memory.ts';
import type { Packs } from '../packs/packs.ts';
import { type Course, paceOf } from '../../schedule/courses.ts';
import type { Family } from '../../schedule/families.ts';
import { enqueue, spokeOf, takeOffWheel, nodeWheel } from '../../codegen/runtime/places.ts';
import { anyIn, withoutLowest } from '../../codegen/runtime/queue.ts';
import { CourseCode } from './course.ts';
import { Lanes } from './lanes.ts';
import { pickCourse } from './pick.ts';

/** After so many words of the queue with nothing of the troop's, the search for more ends. */
const MAX_EMPTY_WORDS = 8;

/** `(start, end, cycle)`. An entry of a batch is the offset of a node's record. */
const BATCH_SIGNATURE: Signature = { params: ['i32', 'i32', 'i32'] };
const ENTRY = 4;

const batchAt = ({ layout }: Target, index: number) => i32.of(layout.batches + index * BATCH.capacity * ENTRY);
const nodeOf = (record: Code) => i32.shiftRight(record, i32.of(Math.log2(NODE.size)));
const append = (end: Slot, record: Code) => [i32.at(end.get).set(record), increase(end, ENTRY)];

/** The nodes of a batch take one course, two at a time. An odd one out is its own partner. */
function defineBatch(target: Target, family: Family, course: Course, packs: Packs): Callable {
  return target.module.define(`shape${family.index}Course${course.due}`, BATCH_SIGNATURE, (locals) => {
    const [entry, end] = [locals.parameter(0), locals.parameter(1)];
    const places = [0, ENTRY].map((offset) => ({ record: i32.at(entry.get, offset).get, frame: locals.add('i32') }));
    const scopes = places.map(
      ({ record, frame }) => new NodeScope(target, family, locals, { frame: frame.get, node: nodeOf(record) }),
    );
    return [
      i32.at(end.get).set(i32.at(plus(end.get, -ENTRY)).get),
      loop((again) => [
        places.map(({ record, frame }) => frame.set(i32.at(record, target.layout.regions.nodes + NODE.frame).get)),
        new CourseCode(family, course, target.options.timebase).take(
          new Lanes(family, scopes),
          paceOf(family),
          (scope) => packs.join(course, scope),
        ),
        branchIf(again, i32.lt(entry.tee(plus(entry.get, 2 * ENTRY)), end.get)),
      ]),
    ];
  });
}

/** Sorts a batch into one for each course, and runs those. A node goes back on the queue unless only its clocks put it there. */
function defineSorting(target: Target, family: Family, packs: Packs): Callable {
  const { module, layout } = target;
  const pace = paceOf(family);
  const runs = family.courses.map((course) => defineBatch(target, family, course, packs));
  return module.define(`shape${family.index}Sort`, BATCH_SIGNATURE, (locals) => {
    const [entry, end] = [locals.parameter(0), locals.parameter(1)];
    const [record, frame, declined] = [locals.add('i32'), locals.add('i32'), locals.add('i32')];
    const scope = new NodeScope(target, family, locals, { frame: frame.get });
    const batches = runs.map((run, index) => ({ run, start: batchAt(target, index + 1), end: locals.add('i32') }));
    const field = (offset: number) => i32.at(record.get, layout.regions.nodes + offset).get;
    const join = (course: Course) => append(at(batches, family.courses.indexOf(course)).end, record.get);
    const decline = append(declined, record.get);
    return [
      batches.map(({ start, end }) => end.set(start)),
      declined.set(entry.get),
      loop((again) => [
        record.set(i32.at(entry.get).get),
        frame.set(field(NODE.frame)),
        when(
          i32.or(field(NODE.mask), i32.xor(field(NODE.code), i32.of(family.index * VARIANT.count + VARIANT.nominal))),
          decline,
          pickCourse(scope, family, join, decline),
        ),
        branchIf(again, i32.lt(entry.tee(plus(entry.get, ENTRY)), end.get)),
      ]),
      repeatWhile(i32.gt(declined.get, batchAt(target, 0)), [
        increase(declined, -ENTRY),
        record.set(nodeOf(i32.at(declined.get).get)),
        enqueue(layout.regions, record.get, i32.of(UNFORESEEN)),
        // Its general function puts it where it belongs. Left here, a node that has gone to sleep would be visited for ever.
        pace ? takeOffWheel(nodeWheel(layout.regions), record.get, plus(scope.now, pace)) : [],
      ]),
      batches.map(({ run, start, end }) => when(i32.ne(end.get, start), run(start, end.get, scope.now))),
    ];
  });
}

/** Takes the troop's queued nodes, from this one on, into a batch that ends at `end`. With a pace, they all go on the wheel here. */
function gather({ layout }: Target, locals: Locals, end: Slot, pace: number | undefined): Code {
  const { regions } = layout;
  const [now, node] = [locals.parameter(2).get, locals.parameter(3).get];
  const [word, troop, lastWord] = [locals.add('i32'), locals.add('i32'), locals.add('i32')];
  const [members, bits] = [locals.add('i64'), locals.add('i64')];
  const queued = i64.at(word.get, regions.queue);
  const wheel = nodeWheel(regions);
  const spoke = spokeOf(plus(now, pace ?? 0));
  const dueNext = i64.at(i32.add(times(spoke, wheel.words * 8), word.get), wheel.start);
  const lowestRecord = times(i32.add(times(word.get, 8), i32.wrap(i64.trailingZeros(bits.get))), NODE.size);
  return [
    enqueue(regions, node, i32.of(0)),
    pace ? i32.byteAt(times(spoke, 2), wheel.flags).set(i32.of(1)) : [],
    word.set(times(i32.shiftRight(node, i32.of(6)), 8)),
    troop.set(i32.at(times(node, 4), layout.troops).get),
    block((done) =>
      repeatWhile(anyIn(members.tee(i64.at(troop.get).get)), [
        when(anyIn(bits.tee(i64.and(queued.get, members.get))), [
          queued.set(i64.xor(queued.get, bits.get)),
          pace ? dueNext.set(i64.or(dueNext.get, bits.get)) : [],
          lastWord.set(plus(word.get, MAX_EMPTY_WORDS * 8)),
          loop((again) => [append(end, lowestRecord), branchIf(again, anyIn(bits.tee(withoutLowest(bits.get))))]),
          branchIf(done, i32.ge(end.get, i32.of(layout.batches + BATCH.enough * ENTRY))),
        ]),
        branchIf(done, i32.ge(word.get, lastWord.get)),
        increase(word, 8),
        increase(troop, 8),
      ]),
    ),
  ];
}

/** A function's node takes a course together with the rest of its troop. */
export function takeWithTroop(target: Target, family: Family, packs: Packs): (locals: Locals) => Code {
  const sort = defineSorting(target, family, packs);
  return (locals) => {
    const [start, end] = [batchAt(target, 0), locals.add('i32')];
    return [end.set(start), gather(target, locals, end, paceOf(family)), sort(start, end.get, locals.parameter(2).get)];
  };
}
