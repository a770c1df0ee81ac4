// Executes the statements that change the plant or the countdown, or that speak for the operator.
import type { Instruction } from '../../goal/bytecode/instruction.ts';
import { durationOf, valueOf, type Locals } from '../../plant/conditions/evaluate.ts';
import { stateAnswer, switchOperator } from '../operator/prompts.ts';
import type { Run } from '../run/run.ts';
import { holdCountdown, resumeCountdown, setVariables, startCountdown } from './commands.ts';
import { failNow, resetFailures, scheduleFailure } from './failures.ts';

const CHANGES = [
  'command',
  'fail',
  'reset',
  'startCountdown',
  'holdCountdown',
  'resumeCountdown',
  'answer',
  'operator',
] as const;

type Change = Extract<Instruction, { kind: (typeof CHANGES)[number] }>;

export function isChange(instruction: Instruction): instruction is Change {
  return CHANGES.some((kind) => kind === instruction.kind);
}

/** The caller must settle the plant afterwards. */
export function makeChange(run: Run, instruction: Change, locals: Locals): void {
  const { plant } = run;
  run.state.lastCommand = plant.cycle;
  switch (instruction.kind) {
    case 'command': {
      const sets = instruction.sets.map(({ variable, value }) => ({
        variable,
        value: valueOf(value, locals, plant),
      }));
      setVariables(run, sets, instruction.pulse && durationOf(instruction.pulse, locals, plant));
      break;
    }
    case 'fail':
      fail(run, instruction, locals);
      break;
    case 'reset':
      resetFailures(run, instruction.variables);
      break;
    case 'startCountdown':
      startCountdown(run, valueOf(instruction.time, locals, plant));
      break;
    case 'holdCountdown':
      holdCountdown(run);
      break;
    case 'resumeCountdown':
      resumeCountdown(run);
      break;
    case 'answer':
      stateAnswer(run, instruction, locals);
      break;
    case 'operator':
      switchOperator(run, instruction.isLive);
      break;
    default:
      instruction satisfies never;
  }
}

function fail(run: Run, instruction: Instruction & { kind: 'fail' }, locals: Locals): void {
  const { plant } = run;
  const { variable, failure, amount, period, onset, duration, statement } = instruction;
  const request = {
    variable,
    failure,
    amount: amount && valueOf(amount, locals, plant),
    period: period && durationOf(period, locals, plant),
    duration: duration && durationOf(duration, locals, plant),
  };
  if (onset) scheduleFailure(run, { ...request, onset: valueOf(onset, locals, plant) }, run.info(statement).at);
  else failNow(run, request);
}
