// Runs a program again, so that an analysis can observe it.
import { toSeconds } from '../core/time.ts';
import type { RunEvent } from '../executive/record.ts';
import type { Simulation } from '../executive/simulation.ts';
import type { Prepared } from '../project/prepared.ts';
import type { ReplayObserver, Replay } from './replay-types.ts';
import { runProgram, type RunOptions, type FinishedRun } from './run.ts';

/**
 * Makes a replay of the run that `runProgram(prepared, options)` made. If that `original` is given, its controllers'
 * answers are played back, and a run that was stopped from outside goes no further than it did.
 */
export function replayOf(prepared: Prepared, options: RunOptions = {}, original?: FinishedRun): Replay {
  const { tape, aftermath } = original ?? {};
  const lastCycle = original?.verdict === 'error' ? original.cycle : Infinity;
  const { names, timebase } = prepared;
  return {
    names,
    timebase,
    plant: () => prepared.plant.checked()!,
    async play({ onEvent, onCycle, toCycle: asked = Infinity }: ReplayObserver) {
      const toCycle = Math.min(asked, lastCycle);
      const stopEarly = new AbortController();
      const signal = AbortSignal.any([stopEarly.signal, ...(options.signal ? [options.signal] : [])]);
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
        else stopEarly.abort();
      };
      const listen = (event: RunEvent) => (event.time <= lastTime ? onEvent?.(event, view) : stopEarly.abort());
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
        if (error !== stopEarly.signal.reason) throw error;
      }
    },
  };
}
