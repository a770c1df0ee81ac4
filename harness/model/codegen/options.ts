import type { Timebase } from '../../core/time.ts';

export interface CompileOptions {
  readonly timebase: Timebase;
  /** False runs every CMOD at every `T` and visits every cycle, to show that skipping changes nothing. */
  readonly skipping: boolean;
  /** Adds the probes that a profiler reads. Without this, the code has no trace of them. */
  readonly profiling?: boolean;
}
