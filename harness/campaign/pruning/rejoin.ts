// A run whose state has become that of a run already made ends as that one did. A valve that sticks an hour before it is
// first used leaves the plant just as one that sticks a minute before, so only one of the two runs is made to its end.
import { createHash } from 'node:crypto';
import { NEVER, toCycles, type Timebase } from '../../core/time.ts';
import type { ScheduledFailure } from '../../executive/controls.ts';
import type { Simulation } from '../../executive/simulation.ts';
import type { VariableId } from '../../model/check/variable.ts';
import type { Fingerprint } from '../../plant/plant.ts';
import type { Grid } from '../plan/job.ts';

/** A run is compared at the next few marks, and from then on at ever fewer, which all runs have in common. */
const FIRST_COMPARISONS = 2;
const THINNING = 4;
/** Past the last onset, the first comparison comes after this share of the time up to there. */
const FIRST_LATE_SHARE = 1 / 256;

export const digestOf = (fingerprint: Fingerprint): string =>
  fingerprint.reduce((sum, part) => sum.update(part), createHash('sha1')).digest('base64');

/** Remembers the states that the runs of one grid passed through. */
export class Rejoins {
  readonly #timebase: Timebase;
  readonly #commanded: ReadonlySet<VariableId>;
  /** The cycles at which states are compared. Each is the last before a group of onsets. */
  readonly #marks: readonly number[];
  readonly #results = new Map<string, number>();
  #passed: string[] = [];

  constructor({ series }: Grid, timebase: Timebase, commanded: ReadonlySet<VariableId>) {
    this.#timebase = timebase;
    this.#commanded = commanded;
    const cycles = new Set(series.flatMap(({ onsets }) => onsets.map((onset) => toCycles(onset, timebase))));
    const firsts = [...cycles].filter((cycle) => cycle > 0 && !cycles.has(cycle - 1));
    this.#marks = firsts.map((cycle) => cycle - 1).sort((a, b) => a - b);
  }

  /** Starts to follow a run, and gives the cycles at which it is to be compared. */
  marksOf({ onset, duration = 0 }: Pick<ScheduledFailure, 'onset' | 'duration'>): Iterable<number> {
    this.#passed = [];
    return this.#marksFrom(toCycles(onset, this.#timebase) + toCycles(duration, this.#timebase));
  }

  /** Gives the number of the result that the run will have, if it has joined a known one. */
  compare(simulation: Simulation): number | undefined {
    const fingerprint = simulation.fingerprint(this.#commanded);
    if (!fingerprint) return undefined;
    const state = digestOf(fingerprint);
    this.#passed.push(state);
    return this.#results.get(state);
  }

  /** Says which result the run that was last followed came to. */
  conclude(result: number): void {
    for (const state of this.#passed.splice(0)) this.#results.set(state, result);
  }

  *#marksFrom(from: number): Generator<number> {
    const marks = this.#marks;
    let index = marks.findIndex((mark) => mark >= from);
    for (let step = 1, given = 0; index >= 0 && index < marks.length; index += step - (index % step)) {
      yield marks[index]!;
      if (++given >= FIRST_COMPARISONS) step *= THINNING;
    }
    // A scrub may outlast the last onset by far, and its safing often brings different states together.
    const last = marks.at(-1) ?? 0;
    for (let after = Math.ceil(last * FIRST_LATE_SHARE) + 1; last + after < NEVER; after *= THINNING)
      if (last + after >= from) yield last + after;
  }
}
