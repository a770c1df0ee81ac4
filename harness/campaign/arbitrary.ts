import fc from 'fast-check';
import type { Range } from '../goal/check/header.ts';
import { axesOf, LEVELS_OF_ROUNDNESS, moved, rounder, valueOn } from './numbers.ts';
import type { FailureSpace } from './space.ts';
import type { Fault, Scenario } from './trial.ts';

const STEPS = 1_000_000;
/** Safing and contingencies may outlast the fault-free run, so a second failure may begin this much later than its end. */
const OVERRUN = 1.25;

/** `fc.double` is uniform over the doubles, which nearly all lie next to 0. */
function uniform({ low, high }: Range): fc.Arbitrary<number> {
  return fc.integer({ min: 0, max: STEPS }).map((step) => low * (1 - step / STEPS) + high * (step / STEPS));
}

export function anyFault(space: FailureSpace, mode: number, end = space.horizon): fc.Arbitrary<Fault> {
  const { duration } = space.mode(mode);
  return fc
    .tuple(
      uniform(space.amounts(mode)),
      uniform(space.onsets(mode, end)),
      duration ? uniform(duration) : fc.constant(null),
    )
    .map(([amount, onset, duration]) => ({ mode, amount, onset, duration }));
}

export function anyValues(space: FailureSpace): fc.Arbitrary<number[]> {
  return fc.tuple(...space.header.dispersions.map(({ range }) => uniform(range)));
}

/** Draws evenly from a failure space, and shrinks to fewer failures and then to rounder numbers. */
export class AnyScenario extends fc.Arbitrary<Scenario> {
  readonly #space: FailureSpace;
  readonly #drawn: fc.Arbitrary<[Fault[], number[]]>;

  constructor(space: FailureSpace) {
    super();
    this.#space = space;
    const fewest = space.header.dispersions.length > 0 ? 0 : 1;
    const faults = fc
      .shuffledSubarray([...space.modes], { minLength: fewest, maxLength: space.most })
      .chain((modes) =>
        fc.tuple(...modes.map((mode, index) => anyFault(space, mode, space.horizon * (index > 0 ? OVERRUN : 1)))),
      );
    this.#drawn = fc.tuple(faults, anyValues(space));
  }

  generate(random: fc.Random, bias: number | undefined): fc.Value<Scenario> {
    const [faults, values] = this.#drawn.generate(random, bias).value;
    return new fc.Value(this.#space.fit({ faults, values }), undefined);
  }

  canShrinkWithoutContext(_: unknown): _ is Scenario {
    return false;
  }

  shrink(scenario: Scenario): fc.Stream<fc.Value<Scenario>> {
    return fc.stream(this.#simpler(scenario)).map((simpler) => new fc.Value(simpler, undefined));
  }

  *#simpler(scenario: Scenario): Generator<Scenario> {
    const space = this.#space;
    for (const dropped of scenario.faults)
      yield { ...scenario, faults: scenario.faults.filter((fault) => fault !== dropped) };
    for (const axis of axesOf(space, scenario)) {
      const value = valueOn(axis, scenario);
      const ladder = Array.from({ length: LEVELS_OF_ROUNDNESS }, (_, level) =>
        rounder(space, axis, value, level),
      ).flat();
      // Only what is plainer than the value itself, and needs no fitting, so that shrinking comes to an end.
      for (const plainer of new Set(ladder.includes(value) ? ladder.slice(0, ladder.indexOf(value)) : ladder)) {
        const simpler = space.fit(moved(scenario, axis, plainer));
        if (valueOn(axis, simpler) === plainer) yield simpler;
      }
    }
  }
}
