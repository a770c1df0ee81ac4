import { NEVER } from '../../../core/time.ts';
import { type Code, discard, repeatWhile, select, when } from '../../codegen/wasm/code.ts';
import { i32, increase, times } from '../../codegen/wasm/instructions.ts';
import type { Locals } from '../../codegen/wasm/locals.ts';
import type { Callable } from '../../codegen/wasm/module.ts';
import type { Target, UnitScope } from '../../codegen/emit/scope.ts';
import { HEADER, UNFORESEEN, UNIT, VARIANT } from '../../codegen/memory.ts';
import type { Course } from '../../schedule/courses.ts';
import type { Family } from '../../schedule/families.ts';
import { cycle, enqueue, header } from '../../codegen/runtime/places.ts';
import { SAME_WORD, UNIT_SIGNATURE } from '../../codegen/runtime/queue.ts';
import { definePack, type PackFunctions } from './pack.ts';
import type { PackedFamily } from './plan.ts';

/** Each course has two packs. The members of the second are watched, so their frames are kept up to date. */
interface PlacedPacks extends PackFunctions {
  readonly family: Family;
  readonly course: Course;
  readonly plain: number;
  readonly watched: number;
  readonly size: number;
}

const packFrom = header(HEADER.packFrom);

/** All the packs of a plant, as the rest of its code deals with them. */
export class Packs {
  readonly #target: Target;
  readonly #families: readonly PackedFamily[];
  readonly #packs: readonly PlacedPacks[];

  constructor(target: Target, families: readonly PackedFamily[]) {
    let end = target.layout.packs;
    this.#target = target;
    this.#families = families;
    this.#packs = families.flatMap(({ family, packs }) =>
      packs.map((plan) => {
        const { size, code } = plan;
        end += 2 * size;
        return {
          ...definePack(target, family, plan),
          family,
          course: code.course,
          plain: end - 2 * size,
          watched: end - size,
          size,
        };
      }),
    );
  }

  /** For a unit that has just taken the course. */
  join(course: Course, { unit, frame, now }: UnitScope): Code {
    const packs = this.#packs.find((each) => each.course === course);
    if (!packs) return [];
    const isWatched = i32.byteAt(unit, this.#target.layout.regions.watchedUnits).get;
    return when(
      i32.ge(now, packFrom.get),
      packs.join(select(isWatched, i32.of(packs.watched), i32.of(packs.plain)), unit, frame),
    );
  }

  /** What a packed unit of the family runs if it is queued. Its step of this cycle is undone, and it is queued as an ordinary unit. */
  defineLeaving(family: Family): Callable | undefined {
    const own = this.#packs.filter((each) => each.family === family);
    if (own.length === 0) return undefined;
    const { module, layout } = this.#target;
    return module.define(`shape${family.index}Leave`, UNIT_SIGNATURE, (locals) => {
      const [mask, unit, member] = [locals.parameter(1).get, locals.parameter(3).get, locals.add('i32')];
      const releaseFrom = ({ release, size }: PlacedPacks, pack: number) =>
        when(
          i32.and(i32.ge(member.get, i32.of(pack)), i32.lt(member.get, i32.of(pack + size))),
          release(i32.of(pack), member.get, i32.of(1)),
        );
      return [
        member.set(i32.at(times(unit, 4), layout.members).get),
        own.map((packs) => [releaseFrom(packs, packs.plain), releaseFrom(packs, packs.watched)]),
        enqueue(layout.regions, unit, mask),
        SAME_WORD,
      ];
    });
  }

  /** Before the plant settles. */
  get step(): Code {
    return this.#packs.map(({ step, plain, watched }) => [step(i32.of(plain)), step(i32.of(watched))]);
  }

  /** Before the watches are evaluated. */
  get show(): Code {
    return this.#packs.map(({ show, watched }) => show(i32.of(watched)));
  }

  /**
   * `(faultEnd)`, which is 0 or else the first unit past the level in which a rule was broken. When packs form depends on
   * how a run is sliced, and must have no effect on what a fault leaves behind. So their step is then undone, and up to
   * `faultEnd` every unit of their families that can still take a course in that cycle does.
   */
  breakUp(locals: Locals): Code {
    const faultEnd = locals.parameter(0).get;
    const afterFault = i32.ne(faultEnd, i32.of(0));
    return [
      packFrom.set(i32.of(NEVER)),
      this.#packs.map(({ breakUp, plain, watched }) =>
        [plain, watched].map((pack) => breakUp(i32.of(pack), afterFault)),
      ),
      this.#families.length > 0 ? when(afterFault, this.#takeLastCourses(locals, faultEnd)) : [],
    ];
  }

  #takeLastCourses(locals: Locals, faultEnd: Code): Code {
    const { module, layout } = this.#target;
    const unit = locals.add('i32');
    const field = (offset: number) => i32.at(times(unit.get, UNIT.size), layout.regions.units + offset);
    const queued = i32.byteAt(i32.shiftRight(unit.get, i32.of(3)), layout.regions.queue).get;
    const isQueued = i32.and(i32.shiftRight(queued, i32.and(unit.get, i32.of(7))), i32.of(1));
    const [code, mask] = [field(UNIT.code).get, field(UNIT.mask)];
    const isOurs = this.#families.reduce(
      (any, { family }) => i32.or(any, i32.eq(code, i32.of(family.index * VARIANT.count + VARIANT.quick))),
      i32.of(0),
    );
    const forEachQueued = (body: Code) => [
      unit.set(i32.of(0)),
      repeatWhile(i32.lt(unit.get, faultEnd), [when(i32.and(isQueued, isOurs), body), increase(unit)]),
    ];
    const takeCourse = module.callTabulated(
      UNIT_SIGNATURE,
      code,
      field(UNIT.frame).get,
      i32.of(0),
      cycle.get,
      unit.get,
    );
    return [
      forEachQueued(mask.set(i32.and(mask.get, i32.of(~UNFORESEEN)))),
      forEachQueued(when(i32.isZero(mask.get), discard(takeCourse))),
    ];
  }
}
