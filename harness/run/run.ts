// Runs a program to its verdict. The command line, tests, the API, campaigns and the night all use this one runner.
import { TimeoutError } from 'p-timeout';
import type { Outcome } from '../executive/record.ts';
import type { Simulation } from '../executive/simulation.ts';
import type { Lockstep } from '../links/controller/lockstep.ts';
import type { Tape } from '../links/controller/tape.ts';
import { DEFAULT_TIMEOUT, withDeadline, type Deadline } from './deadline.ts';
import { Execution, type ExecutionOptions, type Runnable } from './execution.ts';

/** With no `timeout`, a run may take any wall time. */
export interface RunOptions extends ExecutionOptions, Deadline {
  /** It is called before cycle 0. It may advance the run itself, such as by restoring a checkpoint. */
  readonly onStart?: ((execution: Execution, signal: AbortSignal) => void | Promise<void>) | undefined;
  /** It is called when the run has ended, while the plant can still be read. */
  readonly onEnd?: ((simulation: Simulation) => void) | undefined;
}

/** A run's outcome, with what only the runner knows of it. */
export interface FinishedRun extends Outcome {
  /** Its wall time ran out. The verdict is then `error`, at the statement that the main task had reached. */
  readonly stopped: boolean;
  /** How its controllers kept up, and what they answered. Both are undefined if it has no controllers. */
  readonly lockstep: Lockstep | undefined;
  readonly tape: Tape | undefined;
}

/** Rejects only if `signal` stops the run, with the signal's reason. */
export async function runProgram(runnable: Runnable, options: RunOptions = {}): Promise<FinishedRun> {
  const { timeout = Infinity, signal, onStart, onEnd } = options;
  const execution = new Execution(runnable, options);
  const { simulation, controllers } = execution;
  let stopped = false;
  try {
    await withDeadline({ timeout, signal }, async (stop) => {
      await onStart?.(execution, stop);
      await execution.runToEnd(stop);
    }).catch((error: unknown) => {
      if (!(error instanceof TimeoutError) || signal?.aborted) throw error;
      stopped = true;
      simulation.abort(`The run was stopped after ${timeout / 1000} s of wall time.`);
    });
    onEnd?.(simulation);
    return { ...simulation.outcome!, stopped, lockstep: controllers?.lockstep, tape: controllers?.tape };
  } finally {
    execution.release();
  }
}

/** Works as `runProgram` does, but has a default timeout and rejects with a TimeoutError if the time runs out. */
export async function runInTime(runnable: Runnable, options: RunOptions): Promise<FinishedRun> {
  const result = await runProgram(runnable, { ...options, timeout: options.timeout ?? DEFAULT_TIMEOUT });
  if (result.stopped) throw new TimeoutError(result.reason!);
  return result;
}
