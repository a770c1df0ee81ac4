// Compares two profiles, and says which differences are more than noise.
import type { Profile } from './profile.ts';
import { mean, riseOfMean } from './statistics.ts';

/** Machines drift by about this much between two profiles, which the spread within each cannot show. */
const MIN_CHANGE = 0.05;

/** `change` and its 95% interval are shares of the whole run's time before. */
export interface Difference {
  readonly before: number;
  readonly after: number;
  readonly change: number;
  readonly low: number;
  readonly high: number;
  /** The whole interval lies on one side of 0, and the change is 5% of the run or more. */
  readonly significant: boolean;
}

export interface Comparison extends Difference {
  /** The systems whose time changed significantly, the largest change first. */
  readonly systems: readonly (Difference & { readonly name: string })[];
}

function differenceOf(before: readonly number[], after: readonly number[], whole: number): Difference {
  const { rise, low, high } = riseOfMean(before, after);
  const significant = (low > 0 || high < 0) && Math.abs(rise) >= MIN_CHANGE * whole;
  return {
    before: mean(before),
    after: mean(after),
    change: rise / whole,
    low: low / whole,
    high: high / whole,
    significant,
  };
}

export function compareProfiles(before: Profile, after: Profile): Comparison {
  const whole = mean(before.rounds);
  const secondsBySystem = ({ systems, rounds }: Profile) => {
    const shares = new Map(systems.map((system) => [system.name, system.rounds]));
    return (name: string) => rounds.map((seconds, round) => seconds * (shares.get(name)?.[round] ?? 0));
  };
  const [secondsBefore, secondsAfter] = [secondsBySystem(before), secondsBySystem(after)];
  const systems = [...new Set([...before.systems, ...after.systems].map(({ name }) => name))]
    .map((name) => ({ name, ...differenceOf(secondsBefore(name), secondsAfter(name), whole) }))
    .filter(({ significant }) => significant)
    .sort((left, right) => Math.abs(right.change) - Math.abs(left.change));
  return { ...differenceOf(before.rounds, after.rounds, whole), systems };
}
