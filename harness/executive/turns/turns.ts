// Gives tasks and monitors their turns, which is step 3 of a cycle. Its position is kept in the run's state, so it can
// pause before any statement.
import { MAX_STATEMENTS_PER_CYCLE } from '../../core/limits.ts';
import { grouped } from '../../core/words.ts';
import { RuleBroken } from '../../plant/conditions/evaluate.ts';
import type { Stop } from '../controls.ts';
import type { StatementId } from '../record.ts';
import { resumeAsk } from '../operator/asking.ts';
import { noteStarted } from '../run/proven.ts';
import type { Run } from '../run/run.ts';
import type { Task } from '../run/state.ts';
import { resumeDecision } from './deciding.ts';
import { pruneEnded } from './prune.ts';
import { finishMonitorTurn, statementOf, takeMonitorTurn } from './monitors.ts';
import { execute, type StatementInstruction } from './statements.ts';
import { frameOf, frameOfAction, isLive, leaveFrame } from './tasks.ts';
import { resumeWait } from './waiting.ts';
import { mustWake } from './watching.ts';
import { beginWindDown } from './wind-down.ts';

/** What is left of a caller's `RunLimits`. */
export interface RemainingLimits {
  readonly toCycle: number;
  readonly toScrub?: boolean;
  readonly until?: (() => boolean) | undefined;
  budget: number;
  statements: number;
  readonly breakpoints: ReadonlySet<StatementId> | undefined;
  /** Stop before an aftermath, because the caller cannot make exchanges with the controllers. */
  readonly defersAftermath?: boolean;
}

/** Gives turns in rounds until nothing can run or the run has ended. It returns early at one of the caller's limits. */
export function takeTurns(run: Run, limits: RemainingLimits): Stop | undefined {
  const { state } = run;
  while (!state.ending) {
    const actor = state.running.at(-1);
    if (!actor) {
      if (!giveNextTurn(run) && !beginWindDown(run)) break;
    } else if ('frames' in actor) {
      const stop = stepTask(run, actor, limits);
      if (stop) return stop;
    } else finishMonitorTurn(run, actor);
  }
  return undefined;
}

/** Executes one instruction of the task that has the turn. */
function stepTask(run: Run, task: Task, limits: RemainingLimits): Stop | undefined {
  const frame = frameOf(task);
  const instruction = run.instruction(frame.address);
  if (instruction.kind === 'skip') {
    frame.address = instruction.to;
  } else if (instruction.kind === 'return') {
    run.actAs(task, null);
    leaveFrame(run, task);
  } else {
    run.actAs(task, instruction.statement);
    if (!task.wait) {
      const stop = spend(run, instruction.statement, limits);
      if (stop) return stop;
      start(run, task, instruction);
    } else if (instruction.kind === 'wait') resumeWait(run, task, frame, instruction);
    else if (instruction.kind === 'decide') resumeDecision(run, task, frame, instruction);
    else if (instruction.kind === 'ask') resumeAsk(run, task, frame, instruction);
    if (task.wait) run.state.running.pop();
    // Safing waits for the main task's next turn.
    if (instruction.kind === 'scrub') return undefined;
  }
  if (task === run.state.main && !isLive(task)) takeNextAction(run);
  return undefined;
}

function spend({ state }: Run, statement: StatementId, limits: RemainingLimits): Stop | undefined {
  const atBreakpoint = !state.announced && limits.breakpoints?.has(statement);
  if (atBreakpoint || limits.statements <= 0) {
    state.announced = true;
    return atBreakpoint ? 'breakpoint' : 'statement';
  }
  if (limits.budget <= 0) return 'budget';
  state.announced = false;
  limits.statements--;
  limits.budget--;
  return undefined;
}

function start(run: Run, task: Task, instruction: StatementInstruction): void {
  const { state } = run;
  if (++state.statementsThisCycle > MAX_STATEMENTS_PER_CYCLE) {
    const limit = grouped(MAX_STATEMENTS_PER_CYCLE);
    throw new RuleBroken(`more than ${limit} statements ran in one cycle (a loop needs a WAIT to let time pass)`);
  }
  run.countReach(instruction.statement);
  run.emit?.({ kind: 'statementStarted' });
  noteStarted(run, task, instruction.statement);
  const { readListener } = run.setup;
  const frame = frameOf(task);
  readListener?.beforeStatement(instruction, frame.activation.locals, true);
  execute(run, task, frame, instruction);
  readListener?.afterChange();
}

/** Starts the next safing or `FINALLY` action in the main task, which has ended. Tells whether there was one. */
function takeNextAction(run: Run): boolean {
  const { stage, safing, finals, main, running } = run.state;
  const origin = stage === 'safing' ? safing.pop() : stage === 'windDown' ? finals.shift() : undefined;
  main.origin = origin ?? null;
  if (!origin) return false;
  main.frames.push(frameOfAction(origin));
  running.push(main);
  run.emit?.({ kind: stage === 'safing' ? 'safing' : 'finally' }, origin.chain[0], main.id);
  return true;
}

/** Gives the turn to the next task or monitor that can run, in this round or a new one. Tells whether there was one. */
function giveNextTurn(run: Run): boolean {
  const { round } = run.state;
  for (;;) {
    if (findInRound(run)) return (round.moved = true);
    const again = round.moved;
    round.lane = 'monitors';
    round.moved = false;
    pruneEnded(run.state);
    if (!again) return false;
  }
}

function findInRound(run: Run): boolean {
  const { round, monitors, tasks, main } = run.state;
  const { cycle } = run.plant;
  if (round.lane === 'monitors') {
    for (let index = round.index, monitor; (monitor = monitors[index++]);) {
      if (monitor.released || !mustWake(run, monitor, cycle)) continue;
      round.index = index;
      run.actAs(null, statementOf(monitor), monitor);
      if (takeMonitorTurn(run, monitor)) return true;
    }
    round.lane = 'tasks';
    round.index = 0;
  }
  if (round.lane === 'tasks') {
    for (let task; (task = tasks[round.index++]);) if (offerTurn(run, task, cycle)) return true;
    round.lane = 'main';
    round.index = 0;
  }
  if (round.lane === 'done') return false;
  round.lane = 'done';
  return isLive(main) ? offerTurn(run, main, cycle) : takeNextAction(run);
}

function offerTurn(run: Run, task: Task, cycle: number): boolean {
  const canRun = task.wait ? mustWake(run, task.wait, cycle) : isLive(task);
  if (canRun) run.state.running.push(task);
  return canRun;
}
