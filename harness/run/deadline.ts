// Limits the wall time of a run.
import pTimeout from 'p-timeout';

export interface Deadline {
  /** The limit in milliseconds of wall time. */
  readonly timeout?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

export const DEFAULT_TIMEOUT = 120_000;

/** Node's timers cannot be set for longer than this. */
const MAX_TIMER = 2 ** 31 - 1;

/** Rejects with p-timeout's TimeoutError when the time is up, but only once `work` has heeded its signal and stopped. */
export async function withDeadline<Result>(
  { timeout = DEFAULT_TIMEOUT, signal }: Deadline,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  if (!(timeout > 0)) throw new RangeError(`The timeout must be a positive number of milliseconds, not ${timeout}.`);
  const stop = new AbortController();
  // `AbortSignal.any` is avoided, because it would leak a little memory for each run on a campaign's long-lived signal.
  const forward = () => stop.abort(signal?.reason);
  signal?.throwIfAborted();
  signal?.addEventListener('abort', forward);
  const working = work(stop.signal);
  try {
    return await pTimeout(working, {
      milliseconds: timeout > MAX_TIMER ? Infinity : timeout,
      message: `The run was stopped after ${timeout} ms of wall time.`,
    });
  } catch (error) {
    stop.abort(error);
    await working.catch(() => undefined);
    throw error;
  } finally {
    signal?.removeEventListener('abort', forward);
  }
}
