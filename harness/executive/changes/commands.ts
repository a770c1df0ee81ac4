// Carries out commands: it sets and pulses variables, and starts, holds and resumes the countdown.
import { NEVER, toMicroseconds } from '../../core/time.ts';
import { RuleBroken } from '../../plant/conditions/evaluate.ts';
import type { Setting } from '../controls.ts';
import type { Run } from '../run/run.ts';
import { noteInterrupts } from './exchanges.ts';

/** Propagates the latest changes through the plant, and notes any interrupt that they raise. */
export function settle(run: Run): void {
  run.plant.settle();
  noteInterrupts(run);
}

/**
 * Sets variables, or pulses them for `pulse` seconds. As with every change, the caller must settle the plant
 * afterwards.
 */
export function setVariables(run: Run, sets: readonly Setting[], pulse?: number, controller?: string): void {
  const { plant, state } = run;
  const length = pulse === undefined ? null : Math.max(1, run.cycles(pulse));
  if (controller === undefined && state.finalChecks.length > 0) state.finalChecks = [];
  for (const { variable, value } of sets) {
    plant.write(variable, value);
    state.pulses.delete(variable);
    if (length !== null)
      state.pulses.set(variable, { ends: plant.cycle + length, value: 1 - value, statement: run.statement });
  }
  run.emit?.({
    kind: 'command',
    sets: sets.map(({ variable, value }) => ({ name: run.variable(variable).name, value: value + 0 })),
    pulse: length && run.seconds(length),
    ...(controller !== undefined && { controller }),
  });
}

export function endDuePulses(run: Run): void {
  for (const [variable, { ends, value, statement }] of run.state.pulses) {
    if (ends > run.plant.cycle) continue;
    run.state.pulses.delete(variable);
    run.plant.write(variable, value);
    run.emit?.({ kind: 'pulseEnded', name: run.variable(variable).name, value }, statement);
  }
}

/** Gives the cycle in which the next pulse ends, or `NEVER`. */
export function nextPulseEnd(run: Run): number {
  let next = NEVER;
  for (const { ends } of run.state.pulses.values()) next = Math.min(next, ends);
  return next;
}

export function startCountdown(run: Run, seconds: number): void {
  // The clock counts whole microseconds, and a larger time could not be held exactly.
  if (!Number.isSafeInteger(toMicroseconds(seconds)))
    throw new RuleBroken(`a countdown cannot start at ${seconds} SEC`);
  run.plant.setCountdown('running', seconds);
  run.emit?.({ kind: 'countdownStarted' });
}

export function holdCountdown(run: Run): void {
  if (run.plant.countdownState !== 'running') return;
  run.plant.setCountdown('held');
  run.emit?.({ kind: 'countdownHeld' });
}

export function resumeCountdown(run: Run): void {
  if (run.plant.countdownState !== 'held') return;
  run.plant.setCountdown('running');
  run.emit?.({ kind: 'countdownResumed' });
}
