// The simulated operator, who takes some time, sees the truth and may slip.
import { MISREADINGS, type Slip } from '../../core/slips.ts';
import type { Ask, Instruction } from '../../goal/bytecode/instruction.ts';
import { valueEntered, type Reply } from '../../goal/check/entries.ts';
import { DEFAULT_OPERATOR_TIME } from '../../goal/check/stand-ins.ts';
import type { Variable } from '../../model/check/variable.ts';
import { holds, RuleBroken, valueOf, type Locals } from '../../plant/conditions/evaluate.ts';
import type { Run } from '../run/run.ts';
import type { Task } from '../run/state.ts';

export interface SimulatedReply {
  readonly reply: Reply;
  /** A slip has made it untrue. A `yes` to an `ENTER` or a `DIRECT` then means that nothing was done. */
  readonly isFalse: boolean;
}

/** The step's own time comes first, and then the test's. Otherwise it is that of the step's program, or of the nearest that led to it. */
export function operatorTimeOf(run: Run, task: Task, step: string): number {
  const { code, operatorTimes } = run.state;
  const { steps, takes } = run.setup.program.header.operator;
  const own = (statement: number) =>
    code.routines.find(({ name }) => name === run.info(statement).routine)?.operatorTakes;
  const stated = operatorTimes?.get(step) ?? steps.find(({ name }) => name === step)?.takes ?? takes;
  return (
    stated ??
    run
      .chainOf(task)
      .map(own)
      .find((time) => time !== undefined) ??
    DEFAULT_OPERATOR_TIME
  );
}

/** Gives what the operator says now that their time has passed, or undefined if they say nothing yet. */
export function simulatedReply(
  run: Run,
  ask: Instruction & Ask,
  locals: Locals,
  slip: Slip | undefined,
): SimulatedReply | undefined {
  const { plant } = run;
  switch (ask.verb) {
    case 'confirm': {
      const isTrue = holds(ask.condition, locals, plant);
      return isTrue || slip ? { reply: 'yes', isFalse: !isTrue } : undefined;
    }
    case 'direct':
      return { reply: 'yes', isFalse: slip !== undefined };
    case 'enter': {
      if (slip?.kind === 'skips') return { reply: 'yes', isFalse: true };
      const truth = valueOf(ask.source, locals, plant);
      const reply = slip ? misread(run.variable(ask.source.variable), truth, slip) : truth;
      return { reply, isFalse: reply !== truth };
    }
  }
}

function misread(source: Variable, truth: number, { entry, misreading = 'ten times too high' }: Slip): number {
  if (!entry) return source.type === 'D' ? 1 - truth : MISREADINGS[misreading](truth, source.unit);
  const value = valueEntered(source, entry, false);
  if (typeof value === 'object') throw new RuleBroken(`the slip gives no value of <${source.name}>: ${value.refused}`);
  return value;
}
