// Executes one statement, by handing each kind to the module that implements it.
import type { PrintItem } from '../../goal/check/program.ts';
import type { Instruction } from '../../goal/bytecode/instruction.ts';
import { MAX_REGISTERED } from '../../core/limits.ts';
import { grouped } from '../../core/words.ts';
import { settle } from '../changes/commands.ts';
import { makeChange } from '../changes/statements.ts';
import { compute, RuleBroken, valueOf, type Locals } from '../../plant/conditions/evaluate.ts';
import { formatQuantity, formatState, UNKNOWN } from '../../core/format.ts';
import { beginAsk } from '../operator/asking.ts';
import { stateSlip } from '../operator/slips.ts';
import { frameOfRoutine } from '../run/new-state.ts';
import type { Run } from '../run/run.ts';
import type { StackFrame, Origin, Activation, Task } from '../run/state.ts';
import { scheduleAction } from './scheduled.ts';
import { beginDecision } from './deciding.ts';
import { expectFinals, passFinal } from './finals.ts';
import { arm } from './monitors.ts';
import { releaseAll, releaseProgram, releaseStep, scrub } from './release.ts';
import { finishStatement, leaveFrame, originAt, startTask } from './tasks.ts';
import { beginWait } from './waiting.ts';

export type StatementInstruction = Exclude<Instruction, { kind: 'skip' | 'return' }>;

/** Starts a statement. It then either finishes and moves to the next, leaves the task waiting, or ends the run. */
export function execute(run: Run, task: Task, frame: StackFrame, instruction: StatementInstruction): void {
  const { plant, state } = run;
  const { locals } = frame.activation;
  switch (instruction.kind) {
    case 'wait':
      return beginWait(run, task, frame, instruction);
    case 'decide':
      return beginDecision(run, task, frame, instruction);
    case 'ask':
      return beginAsk(run, task, frame, instruction);
    case 'goto':
      return finishStatement(run, frame, instruction.to);
    case 'scrub':
      return scrub(run, task, frame, instruction);
    case 'perform': {
      const args = instruction.args.map((argument) => valueOf(argument, locals, plant));
      passFinal(run, task);
      task.frames.push(frameOfRoutine(state.code, instruction.routine, args));
      expectFinals(run, task);
      return run.emit?.({ kind: 'programEntered', program: run.routineName(instruction.routine) });
    }
    case 'terminate':
      finishStatement(run, frame);
      return leaveFrame(run, task);

    case 'concurrently':
      startTask(run, originAt(run, task), task.owner === 'procedure' ? 'procedure' : 'test');
      return finishStatement(run, frame, instruction.next);
    case 'meanwhile':
      if (instruction.schedule) scheduleAction(run, originAt(run, task), instruction.schedule);
      else startTask(run, originAt(run, task), 'meanwhile');
      return finishStatement(run, frame, instruction.next);
    case 'every':
    case 'whenever':
      arm(run, task, instruction);
      return finishStatement(run, frame, instruction.next);
    case 'onScrub':
      register(state.safing, originAt(run, task));
      return finishStatement(run, frame, instruction.next);
    case 'finally':
      passFinal(run, task);
      register(state.finals, originAt(run, task));
      return finishStatement(run, frame, instruction.next);

    case 'command':
    case 'fail':
    case 'reset':
      makeChange(run, instruction, locals);
      settle(run);
      break;
    case 'startCountdown':
    case 'holdCountdown':
    case 'resumeCountdown':
    case 'answer':
    case 'operator':
      makeChange(run, instruction, locals);
      break;
    case 'slip':
      stateSlip(run, instruction, locals);
      break;
    case 'let':
      assign(run, instruction, frame.activation);
      break;
    case 'print':
      run.addToLog(instruction.items.map((item) => printed(run, item, locals)).join(' '));
      break;
    case 'always':
      arm(run, task, instruction);
      break;
    case 'releaseStep':
      releaseStep(run, task, frame, instruction);
      break;
    case 'releaseProgram':
      releaseProgram(run, task, instruction.program);
      break;
    case 'releaseAll':
      releaseAll(run, task);
      break;
    default:
      return instruction satisfies never;
  }
  finishStatement(run, frame);
}

function register(actions: Origin[], origin: Origin): void {
  if (actions.length >= MAX_REGISTERED)
    throw new RuleBroken(`more than ${grouped(MAX_REGISTERED)} such actions are registered`);
  actions.push(origin);
}

function assign(run: Run, { sets }: Instruction & { kind: 'let' }, { locals, watches }: Activation): void {
  for (const { local, value } of sets) locals[local] = valueOf(value, locals, run.plant);
  for (const watch of watches) run.watches.rebind(watch, locals);
}

function printed(run: Run, item: PrintItem, locals: Locals): string {
  if (item.kind === 'text') return item.text;
  if (run.plant.lacksReadings && Number.isNaN(compute(item.value, locals, run.plant))) return UNKNOWN;
  const value = valueOf(item.value, locals, run.plant);
  return item.kind === 'state' ? formatState(value, item.states) : formatQuantity(value, item.unit);
}
