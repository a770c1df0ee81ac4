// A run whose state has become that of a run already made ends as that one did. A valve that sticks an hour before it is
// first used leaves the plant just as one that sticks a minute before, so only one of the two runs is made to its end.
import { createHash } from 'node:crypto';
import { NEVER, toCycles, type Timebase } from '../../core/time.ts';
import type { VariableId } from '../../model/check/variable.ts';
import type { Execution } from '../../run/execution.ts';
import type { Grid } from '../plan/job.ts';
import type { Fault } from '../trial.ts';

/** A run is compared at the next few marks, and from then on at ever fewer, which all runs have in common. */
const FIRST_COMPARISONS = 2;
const THINNING = 4;
/** Past the last onset, the first comparison comes after this share of the time up to there. */
const FIRST_LATE_SHARE = 1 / 256;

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

  /** Takes the run some way. It gives the number of the result that the run will have, if it joins a known one. */
  async follow(execution: Execution, { onset, duration }: Fault, signal: AbortSignal): Promise<number | undefined> {
    const from = toCycles(onset, this.#timebase) + toCycles(duration ?? 0, this.#timebase);
    this.#passed = [];
    for (const mark of this.#marksFrom(from)) {
      await execution.runTo(mark, signal);
      const fingerprint = execution.simulation.fingerprint(this.#commanded);
      if (!fingerprint) return undefined;
      const state = fingerprint.reduce((sum, part) => sum.update(part), createHash('sha1')).digest('base64');
      const known = this.#results.get(state);
      if (known !== undefined) return known;
      this.#passed.push(state);
    }
    return undefined;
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
