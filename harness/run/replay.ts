import { toSeconds } from '../core/time.ts';
import type { RunEvent } from '../executive/record.ts';
import type { Simulation } from '../executive/simulation.ts';
import type { Prepared } from '../project/prepared.ts';
import type { Observer, Replay } from './replay-types.ts';
import { runProgram, type RunOptions, type RunResult } from './run.ts';

/**
 * The means to make again, for a report, the run that `runProgram(prepared, options)` made. Given that `original`, its
 * controllers' answers are played back, and a run that was stopped from outside goes no further than it did.
 */
export function replayOf(prepared: Prepared, options: RunOptions = {}, original?: RunResult): Replay {
  const { tape, aftermath } = original ?? {};
  const lastCycle = original?.verdict === 'error' ? original.cycle : Infinity;
  const { names, timebase } = prepared;
  return {
    names,
    timebase,
    plant: () => prepared.plant.checked()!,
    async play({ onEvent, onCycle, toCycle: asked = Infinity }: Observer) {
      const toCycle = Math.min(asked, lastCycle);
      const enough = new AbortController();
      const signal = AbortSignal.any([enough.signal, ...(options.signal ? [options.signal] : [])]);
      const lastTime = toSeconds(toCycle, timebase);
      const showsAftermath =
        aftermath?.decided || (asked < Infinity && toSeconds(asked, timebase) > (aftermath?.from ?? Infinity));
      let view: Simulation;
      let latest = 0;
      // The run stops between two slices, so it may go a little past `toCycle`, unobserved.
      const observe = () => {
        // After an aftermath in which nothing was violated, the plant is put back to the procedure's end.
        if (view.cycle < latest) return;
        latest = view.cycle;
        if (latest <= toCycle) onCycle?.(view);
        else enough.abort();
      };
      const listen = (event: RunEvent) => (event.time <= lastTime ? onEvent?.(event, view) : enough.abort());
      try {
        await runProgram(prepared, {
          ...options,
          tape,
          signal,
          showsAftermath,
          onEvent: onEvent && listen,
          onCycle: onCycle || lastCycle < Infinity ? observe : undefined,
          onStart: ({ simulation }) => void (view = simulation),
          onEnd: observe,
        });
      } catch (error) {
        if (error !== enough.signal.reason) throw error;
      }
    },
  };
}
