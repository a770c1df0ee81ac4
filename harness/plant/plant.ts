// Declares the `Plant` interface, which a compiled model, an interpreter or a device implements. A plant can be read,
// written and advanced. All else is a capability that it may lack, and `PlantDriver` makes up for that.
import type { FailureKind } from '../core/failures.ts';
import type { Location } from '../core/location.ts';
import type { Timebase } from '../core/time.ts';
import type { VariableId } from '../model/check/variable.ts';
import type { Countdown } from './countdown.ts';
import type { Watches } from './watches.ts';

/** What a procedure runs against. A new plant is at the start of cycle 0. */
export interface Plant {
  readonly timebase: Timebase;
  /** The present cycle. */
  readonly cycle: number;

  /** Gives the value that readers see, which a failure may have changed. A discrete is 1 or 0. */
  read(variable: VariableId): number;
  /** Reads many variables as `read` does. A plant has it only if that is much quicker. */
  readInto?(variables: readonly VariableId[], values: Float64Array): void;
  /** Sets a variable. The change propagates at the next `settle`. */
  write(variable: VariableId, value: number): void;
  /**
   * Works out what follows from the changes so far, without letting time pass. The first call in a cycle also makes the
   * plant's own timed changes.
   * @throws PlantError
   */
  settle(): void;
  /**
   * Lets time pass, and gives false at the very start of the cycle `until`, before that has settled. It may stop sooner,
   * once an earlier cycle has settled, and then gives true. It must stop at a cycle in which one of its own watches
   * changed or, with `eachChange`, in which any variable did. While a promise is pending, the plant is left alone,
   * unless the run is stopped: it is then read one last time.
   * @throws PlantError
   */
  advance(until: number, eachChange?: boolean): boolean | Promise<boolean>;
  /** Is called when a run has done with the plant, so that it can give up any process that it holds. */
  release?(): void;

  /** Sets the seed of the plant's own noise, before cycle 0. */
  seedNoise?(seed: number): void;

  /**
   * A device has lost some of its readings, which `read` gives as NaN. A condition then holds only if the others prove
   * it. That would blind a redline, so the run must have been failed first.
   */
  readonly lacksReadings?: boolean | undefined;

  /** Without this, a failure of a variable that the plant computes is seen only from outside the plant. */
  readonly failures?: Failures | undefined;
  /** Without this, the plant is advanced one cycle at a time while any condition is waited on. */
  readonly conditions?: CompiledConditions | undefined;
  /** Without this, a run has no checkpoints, and a plant serves for one run. */
  readonly snapshots?: Snapshots | undefined;
  /** Without this, an aftermath never stops early. */
  readonly structure?: Structure | undefined;
}

/** Injects failures inside the plant, so that its own equations see them. */
export interface Failures {
  /**
   * Replaces any failure of the variable. `amount` is the value, the offset, the rate per second or the sigma. Its
   * age is counted from the cycle `since`, which is the present one unless given.
   */
  begin(variable: VariableId, kind: FailureKind, amount: number, since?: number): void;
  end(variable: VariableId): void;
  /** The value that the variable would have without its failure. */
  readActual(variable: VariableId): number;
}

/** Watches that the plant evaluates as it advances. They may read the countdown, so they are told when that changes. */
export interface CompiledConditions extends Watches {
  setCountdown(countdown: Countdown): void;
}

/** A copy of all of a plant's state, with its failures and its watches. */
export interface Snapshot {
  readonly byteLength: number;
}

/** A state as text and bytes, to be hashed at once. The bytes may be overwritten by the next fingerprint. */
export type Fingerprint = readonly (string | Uint8Array)[];

export interface Snapshots {
  take(): Snapshot;
  /** The snapshot may come from any plant of the same model, and may be restored any number of times. */
  restore(snapshot: Snapshot): void;
  /**
   * Two settled plants of one model with the same fingerprint go on alike, as long as only the `written` variables are
   * written. It covers the cycle and the failures, and not the watches.
   */
  fingerprint?(written: ReadonlySet<VariableId>): Fingerprint;
}

/** How the variables depend on each other. */
export interface Structure {
  /** The variables whose change may change this one directly. */
  inputsOf(variable: VariableId): readonly VariableId[];
  /** Tells what the plant will do by itself after the present cycle, which must have settled. */
  agenda(): Agenda;
  /**
   * Stops the work that these variables do not need, if that saves much, and says whether it did. The set must hold the
   * inputs of each of its members. All other variables are wrong from then on, until a snapshot is restored.
   */
  isolate(variables: ReadonlySet<VariableId>): boolean;
}

/** The work that a plant has scheduled for itself. */
export interface Agenda {
  /** Tells whether the variable will be recomputed even if none of its inputs changes. */
  isDue(variable: VariableId): boolean;
  /** The cycle at which each delayed assignment is due. */
  readonly timers: ReadonlyMap<VariableId, number>;
  /** For each output of a part whose schedule cannot be seen, such as an FMU: what is known of the part. */
  readonly opaque?: ReadonlyMap<VariableId, OpaquePart>;
}

export interface OpaquePart {
  /** The present values of all that it shows. */
  readonly published: Float64Array;
  /** The most seconds for which it may show no change and then act. It is infinite if nobody knows. */
  readonly longestTimer: number;
}

/** The plant broke a rule while running. It can still be read, but must be restored before it runs again. */
export class PlantError extends Error {
  readonly at: Location;

  constructor(message: string, at: Location) {
    super(message);
    this.at = at;
  }
}
