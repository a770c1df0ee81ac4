// Decides failures of one signal from the records of runs already made: that of the base run, and those of earlier
// cells which left it at the same reading.
import { FAILURES } from '../../core/failures.ts';
import { remember } from '../../core/remember.ts';
import { NEVER, toCycles, type Timebase } from '../../core/time.ts';
import type { Outcome } from '../../executive/record.ts';
import type { Fault } from '../trial.ts';
import type { FailureMode } from '../../goal/check/header.ts';
import type { Cone } from './cone.ts';
import { ReadChecker, type Difference, type SignalFailure } from './read-record.ts';
import { ReadRecorder } from './read-recorder.ts';

/** This many runs are kept for each point at which runs left the base run. */
const MAX_RIVALS = 6;
const MAX_EFFORT = 20_000;
/** A recorded run takes twice as long, so recording stops once this many more were made than have decided a cell. */
const MAX_UNUSED_RECORDS = 4;

/** The base run's record of one signal. */
export interface SignalRecord {
  readonly cone: Cone;
  readonly checker: ReadChecker;
  readonly isDiscrete: boolean;
}

interface RecordedRun {
  readonly from: number;
  readonly checker: ReadChecker;
  readonly result: number;
}

export type Pruning =
  | { readonly endsAs: 'base' | number }
  /** The cell needs a run. If there is a `recording`, that run is worth recording. */
  | { readonly endsAs: undefined; readonly recording?: Recording };

export interface Recording {
  readonly recorder: ReadRecorder;
  keep(outcome: Outcome, result: number): void;
}

export class SignalPruner {
  readonly #base: SignalRecord;
  readonly #mode: FailureMode;
  readonly #timebase: Timebase;
  readonly #runs = new Map<number, RecordedRun[]>();
  #unusedRecords = 0;

  constructor(base: SignalRecord, mode: FailureMode, timebase: Timebase) {
    this.#base = base;
    this.#mode = mode;
    this.#timebase = timebase;
  }

  /** `amount` is the fault's own or, if it freezes the signal, the value at which it does. */
  try({ onset, duration }: Fault, amount: number): Pruning {
    const from = toCycles(onset, this.#timebase);
    const until = duration === null ? NEVER : from + Math.max(1, toCycles(duration, this.#timebase));
    const failure = { kind: this.#mode.failure, amount, from, until };
    const difference = this.#base.checker.firstDifference(failure, from);
    if (!difference) return { endsAs: 'base' };
    const rivals = remember(this.#runs, difference.cycle, () => []);
    const twin = rivals.find((run) => !run.checker.firstDifference(failure, run.from));
    if (twin) {
      this.#unusedRecords--;
      return { endsAs: twin.result };
    }
    return this.#isWorthRecording(difference)
      ? { endsAs: undefined, recording: this.#record(failure, rivals) }
      : { endsAs: undefined };
  }

  /** A drift crosses a limit that is watched all the time in a cycle of its own, which no other cell will share. */
  #isWorthRecording({ span }: Difference): boolean {
    if (this.#unusedRecords >= MAX_UNUSED_RECORDS) return false;
    return span !== undefined && !(FAILURES[this.#mode.failure].changesWithTime && span.to > span.from);
  }

  #record(failure: SignalFailure, rivals: RecordedRun[]): Recording {
    const { cone, isDiscrete } = this.#base;
    const recorder = new ReadRecorder(cone, MAX_EFFORT);
    const keep = (outcome: Outcome, result: number) => {
      this.#unusedRecords++;
      const record = recorder.finish(outcome);
      const checker = record && new ReadChecker(record, this.#timebase, isDiscrete);
      if (!checker?.covers(failure)) return;
      rivals.unshift({ from: failure.from, checker, result });
      rivals.length = Math.min(rivals.length, MAX_RIVALS);
    };
    return { recorder, keep };
  }
}
