// The settings that every phase of the compiler can read.
import type { Timebase } from '../core/time.ts';

/** What a plant is compiled for. */
export interface BuildOptions {
  readonly timebase: Timebase;
  /** Adds the probes that the profiler reads. Without this, the code has no trace of them. */
  readonly profiling?: boolean | undefined;
}
