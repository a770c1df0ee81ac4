// Turns the signals that would end the process into a safing of the stand.
import type { StandRun } from '../../../run/stand.ts';

const isWindows = process.platform === 'win32';

const STOPS: Partial<Record<NodeJS.Signals, string>> = {
  SIGINT: 'The run was stopped by Ctrl-C',
  SIGTERM: 'The run was stopped by SIGTERM',
  SIGHUP: 'The terminal was closed',
  ...(!isWindows && { SIGTSTP: 'The run was stopped by Ctrl-Z' }),
};

/** Someone in a hurry presses Ctrl-C several times, so it takes another key to give the safing up. */
const GIVE_UP = isWindows
  ? ({ signal: 'SIGBREAK', key: 'Ctrl-Break' } as const)
  : ({ signal: 'SIGQUIT', key: 'Ctrl-\\' } as const);

export const SAFING_NOTICE = `The safing goes on until the device has acknowledged it. ${GIVE_UP.key} gives it up.`;

/** Gives a function that removes the handlers again. */
export function safeOnSignals(run: StandRun, say: (text: string) => void): () => void {
  const stop = (signal: NodeJS.Signals) => {
    if (!run.isSafing) run.interrupt(STOPS[signal] ?? `The run was stopped by ${GIVE_UP.key}`);
    else if (signal === GIVE_UP.signal) run.giveUp();
    else if (signal !== 'SIGHUP') say(SAFING_NOTICE);
  };
  const signals = [...(Object.keys(STOPS) as NodeJS.Signals[]), GIVE_UP.signal];
  for (const signal of signals) process.on(signal, stop);
  return () => signals.forEach((signal) => process.off(signal, stop));
}
