import { NEVER } from '../../../core/time.ts';
import { type Code, discard, repeatWhile, select, when } from '../../codegen/wasm/code.ts';
import { i32, increase, times } from '../../codegen/wasm/instructions.ts';
import type { Locals } from '../../codegen/wasm/locals.ts';
import type { Callable } from '../../codegen/wasm/module.ts';
import type { Target, NodeScope } from '../../codegen/emit/scope.ts';
import { HEADER, UNFORESEEN, NODE, VARIANT } from '../../codegen/memory.ts';
import type { Course } from '../../schedule/courses.ts';
import type { Family } from '../../schedule/families.ts';
import { cycle, enqueue, header } from '../../codegen/runtime/places.ts';
import { SAME_WORD, NODE_SIGNATURE } from '../../codegen/runtime/queue.ts';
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

  /** For a node that has just taken the course. */
  join(course: Course, { node, frame, now }: NodeScope): Code {
    const packs = this.#packs.find((each) => each.course === course);
    if (!packs) return [];
    const isWatched = i32.byteAt(node, this.#target.layout.regions.watchedNodes).get;
    return when(
      i32.ge(now, packFrom.get),
      packs.join(select(isWatched, i32.of(packs.watched), i32.of(packs.plain)), node, frame),
    );
  }

  /** What a packed node of the family runs if it is queued. Its step of this cycle is undone, and it is queued as an ordinary node. */
  defineLeaving(family: Family): Callable | undefined {
    const own = this.#packs.filter((each) => each.family === family);
    if (own.length === 0) return undefined;
    const { module, layout } = this.#target;
    return module.define(`shape${family.index}Leave`, NODE_SIGNATURE, (locals) => {
      const [mask, node, member] = [locals.parameter(1).get, locals.parameter(3).get, locals.add('i32')];
      const releaseFrom = ({ release, size }: PlacedPacks, pack: number) =>
        when(
          i32.and(i32.ge(member.get, i32.of(pack)), i32.lt(member.get, i32.of(pack + size))),
          release(i32.of(pack), member.get, i32.of(1)),
        );
      return [
        member.set(i32.at(times(node, 4), layout.members).get),
        own.map((packs) => [releaseFrom(packs, packs.plain), releaseFrom(packs, packs.watched)]),
        enqueue(layout.regions, node, mask),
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
   * `(trapEnd)`, which is 0 or else the first node past the level in which a rule was broken. When packs form depends on
   * how a run is sliced, and must have no effect on what a fault leaves behind. So their step is then undone, and up to
   * `trapEnd` every node of their families that can still take a course in that cycle does.
   */
  breakUp(locals: Locals): Code {
    const trapEnd = locals.parameter(0).get;
    const afterFault = i32.ne(trapEnd, i32.of(0));
    return [
      packFrom.set(i32.of(NEVER)),
      this.#packs.map(({ breakUp, plain, watched }) =>
        [plain, watched].map((pack) => breakUp(i32.of(pack), afterFault)),
      ),
      this.#families.length > 0 ? when(afterFault, this.#takeLastCourses(locals, trapEnd)) : [],
    ];
  }

  #takeLastCourses(locals: Locals, trapEnd: Code): Code {
    const { module, layout } = this.#target;
    const node = locals.add('i32');
    const field = (offset: number) => i32.at(times(node.get, NODE.size), layout.regions.nodes + offset);
    const queued = i32.byteAt(i32.shiftRight(node.get, i32.of(3)), layout.regions.queue).get;
    const isQueued = i32.and(i32.shiftRight(queued, i32.and(node.get, i32.of(7))), i32.of(1));
    const [code, mask] = [field(NODE.code).get, field(NODE.mask)];
    const isOurs = this.#families.reduce(
      (any, { family }) => i32.or(any, i32.eq(code, i32.of(family.index * VARIANT.count + VARIANT.nominal))),
      i32.of(0),
    );
    const forEachQueued = (body: Code) => [
      node.set(i32.of(0)),
      repeatWhile(i32.lt(node.get, trapEnd), [when(i32.and(isQueued, isOurs), body), increase(node)]),
    ];
    const takeCourse = module.callTabulated(
      NODE_SIGNATURE,
      code,
      field(NODE.frame).get,
      i32.of(0),
      cycle.get,
      node.get,
    );
    return [
      forEachQueued(mask.set(i32.and(mask.get, i32.of(~UNFORESEEN)))),
      forEachQueued(when(i32.isZero(mask.get), discard(takeCourse))),
    ];
  }
}
