// Declares an FMU that has been checked against its link file, and the messages between the harness and its process.
import type { Location } from '../../core/location.ts';
import type { FmuArchive } from '../../formats/fmu/archive.ts';
import type { FmuDescription, FmuValue, FmuVariable } from '../../formats/fmu/description.ts';

export interface Fmu {
  readonly name: string;
  /** The place where its link file names it. */
  readonly at: Location;
  readonly archive: FmuArchive;
  readonly description: FmuDescription;
  /** They include the parameters. Both lists are in the order of the plant's `FmuPart`. */
  readonly inputs: readonly FmuVariable[];
  readonly outputs: readonly FmuVariable[];
  /** Seconds of wall time for its start, and for each cycle. */
  readonly timeout: number;
  readonly mayRestore: boolean;
  /** In seconds, if it takes steps of one length only. */
  readonly fixedStep: number | undefined;
  /** In seconds. It is infinite unless the link file states it. */
  readonly longestTimer: number;
}

/** How finely an FMU is run. */
export interface Stepping {
  readonly cycleMicroseconds: number;
  readonly stepMicroseconds: number;
  readonly tolerance: number | undefined;
}

/** All that the process needs to make an instance of an FMU. */
export interface Setup extends Stepping, Pick<FmuDescription, 'version' | 'token' | 'troubleLogs'> {
  readonly name: string;
  readonly binary: string;
  readonly resources: string;
  readonly inputs: readonly (FmuValue & { readonly isParameter: boolean })[];
  readonly outputs: readonly FmuValue[];
  /** Every number that it publishes, apart from constants and the time. */
  readonly published: readonly FmuValue[];
}

/** The inputs hold until the cycle `until` begins. */
export interface Leg {
  readonly inputs: readonly number[];
  readonly until: number;
}

export type Request =
  /** Makes a new instance, and gives its outputs in cycle 0. With no `setup`, the last one is used again. */
  | { readonly kind: 'start'; readonly setup: Setup | undefined; readonly inputs: readonly number[] }
  /** Gives the outputs of each cycle. It stops early rather than take long. With `saves`, it can be rewound. */
  | { readonly kind: 'advance'; readonly legs: readonly Leg[]; readonly saves: boolean }
  /** Goes back to a cycle of the last advance. */
  | { readonly kind: 'rewind'; readonly cycle: number }
  /** Gives the published values. */
  | { readonly kind: 'inspect' }
  | { readonly kind: 'free' };

export interface Reply {
  /** The cycle that the instance has reached. */
  readonly cycle: number;
  readonly values: Float64Array;
  /** The wall time that the work took. */
  readonly milliseconds: number;
  /** Why it could go no further, worded to follow the FMU's name. The instance is then of no more use. */
  readonly fault?: string;
}
