// The diagnostics that arise while a program runs.
import { defineWarning } from '../diagnostic.ts';

export const failureNeverBegan = defineWarning(
  'failure-never-began',
  'A failure given with AT was still to come when the run ended.',
  (name: string, onset: string, end: string) => [
    `The failure of <${name}> never began: it was due at ${onset}, and the run ended at ${end}`,
    'Give it an earlier time, or make the run last longer. AT counts from the start of the run, as <ELAPSED> does.',
  ],
);

export const checkNeverRan = defineWarning(
  'check-never-ran',
  'The wind-down stopped a task before it reached a VERIFY or an ALWAYS that had never run.',
  (text: string) => [
    `${text} never ran: the main task ended first, and the wind-down stopped its task`,
    'Make the main task wait for it, or start it with MEANWHILE, which the run must see through.',
  ],
);

export const checkNeverDecided = defineWarning(
  'check-never-decided',
  'The wind-down stopped a task that waited in a VERIFY with an ELSE.',
  (text: string) => [
    `${text} was never decided: the main task ended first, and the wind-down stopped its task`,
    'The run waits only for a VERIFY without an ELSE. Make the main task wait for this one, or drop the ELSE.',
  ],
);

export const logCutShort = defineWarning(
  'log-cut-short',
  'A run logged more entries than the log keeps.',
  (kept: number, dropped: number) => [
    `The log keeps only its last ${kept} entries, and has let go of ${dropped} before them`,
    'Print less often, or write the values to a trace.',
  ],
);
