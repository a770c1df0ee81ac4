// Keeps the slips that are injected into a run, and lets each take hold of its step.
import { MAX_REGISTERED } from '../../core/limits.ts';
import { slipWords, type Entry } from '../../core/slips.ts';
import { grouped } from '../../core/words.ts';
import type { Ask, Instruction } from '../../goal/bytecode/instruction.ts';
import type { Formula } from '../../goal/check/condition.ts';
import { idOfStep } from '../../goal/check/stand-ins.ts';
import { RuleBroken, valueOf, type Locals } from '../../plant/conditions/evaluate.ts';
import type { ScheduledSlip } from '../controls.ts';
import { present, type Run } from '../run/run.ts';
import type { SlipState } from '../run/state.ts';

export function entryOf(run: Run, entry: Entry<Formula>, locals: Locals): Entry {
  return 'word' in entry ? entry : { value: valueOf(entry.value, locals, run.plant), unit: entry.unit };
}

/** Executes `FAIL OPERATOR`. */
export function stateSlip(
  run: Run,
  { step, slip, onset, statement }: Instruction & { kind: 'slip' },
  locals: Locals,
): void {
  const { state, plant } = run;
  if (state.slips.length >= MAX_REGISTERED)
    throw new RuleBroken(`more than ${grouped(MAX_REGISTERED)} slips are in force`);
  const from = onset ? run.cycles(valueOf(onset, locals, plant)) : plant.cycle;
  if (from < plant.cycle) state.ineffective.set(statement, 'late');
  add(run, { step, slip: { ...slip, entry: slip.entry && entryOf(run, slip.entry, locals) }, from, statement });
}

/** @throws RangeError if the program has no such step. */
export function scheduleSlips(run: Run, slips: readonly ScheduledSlip[]): void {
  const { name, header } = run.setup.program;
  for (const { step, slip, onset } of slips) {
    if (idOfStep(header.operator.steps, step) === undefined)
      throw new RangeError(`${name} has no operator step (${step})`);
    add(run, { step, slip, from: run.cycles(onset), statement: null });
  }
}

function add({ state }: Run, slip: Omit<SlipState, 'made' | 'mattered'>): void {
  state.slips = [...state.slips, { ...slip, made: null, mattered: false }];
}

/**
 * Lets a slip take hold of a step that is being asked, and gives its index. Of several, the latest to come into force
 * does. Of those that came together it is the first, and one from outside counts as standing first in the program.
 */
export function takeHold(run: Run, { step, verb }: Ask): number | null {
  const { state, plant, setup } = run;
  const [held] = state.slips
    .filter((each) => each.step === step && each.from <= plant.cycle && !(each.slip.once && each.made))
    .sort((a, b) => b.from - a.from || Number(b.statement === null) - Number(a.statement === null));
  if (!held) return null;
  const index = state.slips.indexOf(held);
  const made = held.made ?? { step, words: slipWords(verb, held.slip), time: run.time };
  state.slips = state.slips.with(index, { ...held, made, mattered: held.mattered || held.slip.kind === 'slow' });
  const id = idOfStep(setup.program.header.operator.steps, step);
  if (id !== undefined) state.everFailed.add(id);
  if (held.statement !== null) state.injected.add(held.statement);
  return index;
}

export function noteMattered({ state }: Run, index: number): void {
  state.slips = state.slips.with(index, { ...present(state.slips[index]), mattered: true });
}
