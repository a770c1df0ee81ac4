// Gives fast-check arbitraries that draw faults and whole scenarios from a failure space.
import fc from 'fast-check';
import type { Range } from '../goal/check/header.ts';
import { axesOf, LEVELS_OF_ROUNDNESS, moved, rounder, valueOn } from './axes.ts';
import { NOISE_SEEDS, type FailureSpace } from './space.ts';
import type { Fault, Scenario } from './trial.ts';

const STEPS = 1_000_000;
/**
 * Safing and contingencies may outlast the fault-free run, so a second failure may begin up to this multiple of its
 * length.
 */
const OVERRUN = 1.25;

/** Draws evenly from a range. `fc.double` would not do, because most doubles lie next to 0. */
function uniform({ low, high }: Range): fc.Arbitrary<number> {
  return fc.integer({ min: 0, max: STEPS }).map((step) => low * (1 - step / STEPS) + high * (step / STEPS));
}

/** Draws a fault of one mode that begins no later than `end`. */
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

/** Draws a value for each `MAY VARY` and, if there is noise, a seed. */
export function anyValues({ header }: FailureSpace): fc.Arbitrary<number[]> {
  const seeds = header.hasNoise ? [fc.noBias(fc.integer(NOISE_SEEDS))] : [];
  return fc.tuple(...header.dispersions.map(({ range }) => uniform(range)), ...seeds);
}

/** Draws evenly from a failure space, and shrinks to fewer failures and then to rounder numbers. */
export class AnyScenario extends fc.Arbitrary<Scenario> {
  readonly #space: FailureSpace;
  readonly #drawn: fc.Arbitrary<[Fault[], number[]]>;

  constructor(space: FailureSpace) {
    super();
    this.#space = space;
    const minFaults =
      space.header.dispersions.length > 0 || space.header.hasNoise ? 0 : Math.min(1, space.modes.length);
    const faults = fc
      .shuffledSubarray([...space.modes], { minLength: minFaults, maxLength: space.maxFaults })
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
      const candidates = Array.from({ length: LEVELS_OF_ROUNDNESS }, (_, level) =>
        rounder(space, axis, value, level),
      ).flat();
      // Shrinking must end, so it offers only values that are rounder than this one and that `fit` leaves unchanged.
      for (const candidate of new Set(
        candidates.includes(value) ? candidates.slice(0, candidates.indexOf(value)) : candidates,
      )) {
        const simpler = space.fit(moved(scenario, axis, candidate));
        if (valueOn(axis, simpler) === candidate) yield simpler;
      }
    }
  }
}
