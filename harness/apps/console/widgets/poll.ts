// Repeats a request to the server.
import { SimApiError } from '../../live/protocol.ts';

/**
 * Calls `work` again and again until the returned function is called, never twice at once, and less often if it is
 * slow. Refusals are ignored, because a banner reports a lost connection and the lobby a simulation that is gone.
 */
export function poll(milliseconds: number, work: () => Promise<void>): () => void {
  let isStopped = false;
  const turn = async () => {
    if (isStopped) return;
    const started = performance.now();
    if (!document.hidden) await work().catch(ignoreRefusal);
    // The rest has a limit, since an answer is also slow when the server has been silent.
    const rest = Math.min(4 * (performance.now() - started), 10 * milliseconds);
    setTimeout(() => void turn(), Math.max(milliseconds, rest));
  };
  setTimeout(() => void turn());
  return () => void (isStopped = true);
}

function ignoreRefusal(error: unknown): void {
  if (!(error instanceof SimApiError)) throw error;
}
