// Forward Euler can mislead. A result that moves when the steps are made shorter was the method's, not the plant's.
import type { PlantNames } from '../../model/check/variable.ts';
import type { Location } from '../../core/location.ts';
import type { Moment, Outcome, RunEvent, Verdict } from '../../executive/record.ts';
import type { Simulation } from '../../executive/simulation.ts';

/** 64 MB of them. A run with more milestones than fit has its later ones compared by their number alone. */
const MAX_VALUES = 2 ** 23;
/** Rounding error in a plant's sums stays under this. */
const MAX_RESIDUE = 1e-9;

export const DEFAULT_TOLERANCE = 0.01;

/** The plant's values at a `PRINT`, or at the end of the run. */
interface Milestone extends Moment {
  readonly text: string;
  readonly values: Float64Array;
}

export interface SampledRun {
  readonly outcome: Outcome;
  /** By statement, and by how often that has printed before. */
  readonly milestones: ReadonlyMap<string, Milestone>;
  readonly printed: number;
}

export interface Ending extends Moment {
  readonly verdict: Verdict;
  readonly passed: boolean;
  readonly location: Pick<Location, 'file' | 'line'> | null;
}

/** Where one variable differs most. */
export interface Movement {
  readonly name: string;
  readonly milestone: Moment & { readonly text: string };
  readonly coarse: number;
  readonly fine: number;
  /** As a share of the variable's greatest magnitude at any milestone; 1 for a discrete. */
  readonly change: number;
}

export interface Convergence {
  /** Neither the verdict, nor the number of milestones, nor any variable moved. */
  readonly converged: boolean;
  /** The verdict, its line, or whether the run passed. */
  readonly verdictMoved: boolean;
  readonly tolerance: number;
  readonly coarse: Ending;
  readonly fine: Ending;
  /** `unmatched` were reached by one run only; `unsampled` were too many to keep. */
  readonly milestones: { readonly compared: number; readonly unmatched: number; readonly unsampled: number };
  /** Those that moved by more than the tolerance, the greatest first. `ELAPSED` is among them if a milestone's time did. */
  readonly variables: readonly Movement[];
}

/** Notes the plant's values at each milestone of one run. */
export class Sampler {
  readonly #milestones = new Map<string, Milestone>();
  readonly #occurrences = new Map<number | null, number>();
  #printed = 0;

  /** Call it from the simulation's `onEvent`. */
  note(event: RunEvent, simulation: Simulation): void {
    if (event.kind !== 'log') return;
    const occurrence = this.#occurrences.get(event.statement) ?? 0;
    this.#occurrences.set(event.statement, occurrence + 1);
    if (++this.#printed * (simulation.names.variables.length + 64) <= MAX_VALUES)
      this.#sample(`${event.statement} ${occurrence}`, event.text, event, simulation);
  }

  /** Call it once the run has ended. */
  finish(simulation: Simulation): SampledRun {
    const outcome = simulation.outcome!;
    this.#sample('end', 'the end', outcome, simulation);
    return { outcome, milestones: this.#milestones, printed: this.#printed };
  }

  #sample(key: string, text: string, { time, countdown }: Moment, simulation: Simulation): void {
    const values = Float64Array.from(simulation.names.variables, (_, id) => simulation.read(id));
    this.#milestones.set(key, { text, time, countdown, values });
  }
}

/** Compares two runs of one program, the second with shorter steps. */
export function compareRuns(
  names: PlantNames,
  coarse: SampledRun,
  fine: SampledRun,
  tolerance = DEFAULT_TOLERANCE,
): Convergence {
  const pairs = [...coarse.milestones].flatMap(([key, a]) => {
    const b = fine.milestones.get(key);
    return b ? [[a, b] as const] : [];
  });
  const variables = [
    greatestMovement('ELAPSED', pairs, ({ time }) => time),
    ...names.variables.map(({ name }, id) => greatestMovement(name, pairs, ({ values }) => values[id]!)),
  ]
    .filter(({ change }) => change > tolerance)
    .sort((a, b) => b.change - a.change);

  const [a, b] = [endingOf(coarse.outcome), endingOf(fine.outcome)];
  const decision = ({ verdict, passed, location }: Ending) => JSON.stringify([verdict, passed, location]);
  const verdictMoved = decision(a) !== decision(b);
  const unsampled = Math.min(...[coarse, fine].map(({ printed, milestones }) => printed + 1 - milestones.size));
  const unmatched = unsampled
    ? Math.abs(coarse.printed - fine.printed)
    : coarse.printed + fine.printed + 2 - 2 * pairs.length;
  return {
    converged: !verdictMoved && unmatched === 0 && variables.length === 0,
    verdictMoved,
    tolerance,
    coarse: a,
    fine: b,
    milestones: { compared: pairs.length, unmatched, unsampled },
    variables,
  };
}

function greatestMovement(
  name: string,
  pairs: readonly (readonly [Milestone, Milestone])[],
  valueAt: (milestone: Milestone) => number,
): Movement {
  const gap = ([a, b]: readonly [Milestone, Milestone]) =>
    isResidue(valueAt(a)) && isResidue(valueAt(b)) ? 0 : Math.abs(valueAt(a) - valueAt(b));
  const worst = pairs.reduce((most, pair) => (gap(pair) > gap(most) ? pair : most));
  const scale = pairs.reduce((most, [a, b]) => Math.max(most, Math.abs(valueAt(a)), Math.abs(valueAt(b))), 0);
  const { text, time, countdown } = worst[0];
  const change = scale === 0 ? 0 : gap(worst) / scale;
  return { name, milestone: { text, time, countdown }, coarse: valueAt(worst[0]), fine: valueAt(worst[1]), change };
}

/**
 * Whether this is only what rounding leaves when equal numbers are subtracted, as in a mass balance. Such a number has lost
 * most of its binary digits, so it fits a 32-bit float exactly. A quantity that is merely small still has them all.
 */
function isResidue(value: number): boolean {
  return Math.abs(value) < MAX_RESIDUE && Math.fround(value) === value;
}

function endingOf({ verdict, passed, time, countdown, location }: Outcome): Ending {
  return { verdict, passed, time, countdown, location: location && { file: location.file, line: location.line } };
}
