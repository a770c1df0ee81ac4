// Decides failures of one signal from the records of runs already made: that of the base run, and those of earlier
// cells which left it at the same reading.
import { FAILURES } from '../../core/failures.ts';
import { remember } from '../../core/remember.ts';
import { NEVER, toCycles, toSeconds, type Timebase } from '../../core/time.ts';
import type { ScheduledFailure } from '../../executive/controls.ts';
import type { Fault } from '../trial.ts';
import type { FailureMode } from '../../goal/check/header.ts';
import type { Cone } from './cone.ts';
import { ReadChecker, type Difference, type ReadRecord, type SignalFailure } from './read-record.ts';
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
  readonly checker: ReadChecker;
  readonly result: number;
}

export type Pruning = { readonly endsAs: 'base' | number } | NeededRun;

export interface NeededRun {
  readonly endsAs: undefined;
  /** It may take the fault's place in the run. */
  readonly standIn?: ScheduledFailure;
  /** It is present if the run is worth recording. */
  readonly recording?: Recording | undefined;
  /** The stand-in is only like the fault, so the cell must be tried again once this run is on record. */
  readonly isProxy?: boolean;
}

export interface Recording {
  readonly recorder: ReadRecorder;
  /** Call it after the run, with the number of its result, even if it left no record. */
  keep(record: ReadRecord | undefined, result: number): void;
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

  /** Whether the model goes on to compute anything with memory from the signal. */
  get feedsModel(): boolean {
    return this.#base.cone.outlets.length > 0;
  }

  /** `amount` is the fault's own or, if it freezes the signal, the value at which it does. */
  try({ onset, duration }: Fault, amount: number, { mayRecord = true } = {}): Pruning {
    const from = toCycles(onset, this.#timebase);
    const until = duration === null ? NEVER : from + Math.max(1, toCycles(duration, this.#timebase));
    const failure = { kind: this.#mode.failure, amount, from, until };
    const difference = this.#base.checker.firstDifference(failure, from);
    if (!difference) return { endsAs: 'base' };
    const rivals = remember(this.#runs, difference.cycle, () => []);
    const twin = rivals.find((run) => !run.checker.firstDifference(failure, difference.cycle));
    if (twin) {
      this.#unusedRecords--;
      return { endsAs: twin.result };
    }
    const standIn = this.#begunAt(difference.cycle, failure);
    if (!mayRecord || !this.#isWorthRecording(difference)) return { endsAs: undefined, standIn };
    if (failure.kind !== 'drift' || standIn.onset === 0)
      return { endsAs: undefined, standIn, recording: this.#record(failure, rivals) };
    // A drift wakes the plant and the recorder in every cycle. An offset does not, and it usually reads the same.
    const offset = { kind: 'bias', amount: amount * standIn.age!, from, until } as const;
    const recording = this.#record(offset, rivals);
    return { endsAs: undefined, standIn: this.#begunAt(difference.cycle, offset), recording, isProxy: true };
  }

  /** Until it makes a difference, a failure leaves the run as it was. So it may as well begin then, at its proper age. */
  #begunAt(cycle: number, { kind, amount, from, until }: SignalFailure): ScheduledFailure {
    const { variable, at } = this.#mode;
    const start = Math.max(from, Math.min(cycle, until - 1));
    const seconds = (cycles: number) => toSeconds(cycles, this.#timebase);
    const duration = until === NEVER ? undefined : seconds(until - start);
    const failure = kind === 'frozen' ? 'stuck' : kind;
    return { variable, failure, amount, onset: seconds(start), duration, age: seconds(start - from), at };
  }

  /** A drift crosses a limit that is watched all the time in a cycle of its own, which no other cell will share. */
  #isWorthRecording({ span }: Difference): boolean {
    if (this.#unusedRecords >= MAX_UNUSED_RECORDS) return false;
    return span !== undefined && !(FAILURES[this.#mode.failure].changesWithTime && span.to > span.from);
  }

  #record(failure: SignalFailure, rivals: RecordedRun[]): Recording {
    const { cone, isDiscrete } = this.#base;
    const recorder = new ReadRecorder(cone, MAX_EFFORT);
    const keep = (record: ReadRecord | undefined, result: number) => {
      this.#unusedRecords++;
      const checker = record && new ReadChecker(record, this.#timebase, isDiscrete);
      if (!checker?.covers(failure)) return;
      rivals.unshift({ checker, result });
      rivals.length = Math.min(rivals.length, MAX_RIVALS);
    };
    return { recorder, keep };
  }
}
