// Decides when a run pauses to exchange values with outside controllers: at each period, and at each interrupt.
import type { VariableId } from '../../model/check/variable.ts';
import { NEVER } from '../../core/time.ts';
import type { Exchange } from '../controls.ts';
import type { Run } from '../run/run.ts';

/**
 * Opens a watch on each interrupt's discrete. The watches are never read. They only make the plant stop at each change.
 */
export function listenForInterrupts(run: Run, variables: readonly VariableId[]): void {
  for (const variable of new Set(variables)) {
    const { name } = run.variable(variable);
    const wording = { text: `<${name}> IS ON`, subject: `<${name}>`, unit: undefined };
    run.watches.open({ kind: 'state', subject: { kind: 'variable', variable, actual: false }, on: true, wording }, []);
    run.state.interrupts.push({ variable, on: run.plant.read(variable) !== 0, raised: false });
  }
}

/** Raises each interrupt whose discrete has just gone ON. */
export function noteInterrupts(run: Run): void {
  for (const interrupt of run.state.interrupts) {
    const on = run.plant.read(interrupt.variable) !== 0;
    interrupt.raised ||= on && !interrupt.on;
    interrupt.on = on;
  }
}

/** Gives the exchange that is due in this cycle, or null, and clears the interrupts that it reports. */
export function takeExchange(run: Run): Exchange | null {
  const periods = run.setup.exchangePeriods;
  if (periods.length === 0 && run.state.interrupts.length === 0) return null;
  noteInterrupts(run);
  const due = periods.flatMap((period, index) => (run.plant.cycle % period === 0 ? index : []));
  const raised = run.state.interrupts.filter((interrupt) => interrupt.raised);
  for (const interrupt of raised) interrupt.raised = false;
  return due.length > 0 || raised.length > 0 ? { due, interrupts: raised.map(({ variable }) => variable) } : null;
}

/** Gives the cycle by which every controller will have seen the last command. It is the present one if all have. */
export function nextExchangeAfterCommands({ state, plant, setup }: Run): number {
  const { lastCommand, interrupts } = state;
  const dues =
    lastCommand === null ? [] : setup.exchangePeriods.map((period) => lastCommand - (lastCommand % period) + period);
  const isInterrupted = interrupts.some(({ raised }) => raised);
  return Math.max(plant.cycle + Number(isInterrupted), ...dues.filter((due) => due < NEVER));
}

/** Gives the cycle of the next exchange, or `NEVER`. */
export function nextExchange(run: Run): number {
  const { cycle } = run.plant;
  for (const { raised } of run.state.interrupts) if (raised) return cycle + 1;
  let next = NEVER;
  for (const period of run.setup.exchangePeriods) next = Math.min(next, cycle - (cycle % period) + period);
  return next;
}
