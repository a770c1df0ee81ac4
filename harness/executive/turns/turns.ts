// Step 3 of a cycle. Where it stands is all in the run's state, so it can stop before any statement and go on later.
import { MAX_STATEMENTS_PER_CYCLE } from '../../core/limits.ts';
import { grouped } from '../../core/words.ts';
import { RuleBroken } from '../../plant/conditions/evaluate.ts';
import type { Stop } from '../controls.ts';
import type { StatementId } from '../record.ts';
import { noteStarted } from '../run/proven.ts';
import type { Run } from '../run/run.ts';
import type { Task } from '../run/state.ts';
import { resumeDecision } from './deciding.ts';
import { forgetTheEnded } from './forget.ts';
import { finishMonitorTurn, statementOf, takeMonitorTurn } from './monitors.ts';
import { execute, type StatementInstruction } from './statements.ts';
import { frameOf, frameOfAction, isLive, leaveFrame } from './tasks.ts';
import { resumeWait } from './waiting.ts';
import { stirs } from './watching.ts';
import { beginWindDown } from './wind-down.ts';

/** What is left of a caller's `RunLimits`. */
export interface Allowance {
  readonly toCycle: number;
  budget: number;
  statements: number;
  readonly breakpoints: ReadonlySet<StatementId> | undefined;
  /** Stop before an aftermath, because the caller cannot make its exchanges. */
  readonly defersAftermath?: boolean;
}

/** Goes round until none can move or the run has ended, unless the allowance stops it first. */
export function takeTurns(run: Run, allowance: Allowance): Stop | undefined {
  const { state } = run;
  while (!state.ending) {
    const mover = state.running.at(-1);
    if (!mover) {
      if (!giveNextTurn(run) && !beginWindDown(run)) break;
    } else if ('frames' in mover) {
      const stop = move(run, mover, allowance);
      if (stop) return stop;
    } else finishMonitorTurn(run, mover);
  }
  return undefined;
}

/** Takes one step of the task that has the turn. */
function move(run: Run, task: Task, allowance: Allowance): Stop | undefined {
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
      const stop = spend(run, instruction.statement, allowance);
      if (stop) return stop;
      start(run, task, instruction);
    } else if (instruction.kind === 'wait') resumeWait(run, task, frame, instruction);
    else if (instruction.kind === 'decide') resumeDecision(run, task, frame, instruction);
    if (task.wait) run.state.running.pop();
    // Safing waits for the main task's next turn.
    if (instruction.kind === 'scrub') return undefined;
  }
  if (task === run.state.main && !isLive(task)) takeNextAction(run);
  return undefined;
}

function spend({ state }: Run, statement: StatementId, allowance: Allowance): Stop | undefined {
  const atBreakpoint = !state.announced && allowance.breakpoints?.has(statement);
  if (atBreakpoint || allowance.statements <= 0) {
    state.announced = true;
    return atBreakpoint ? 'breakpoint' : 'statement';
  }
  if (allowance.budget <= 0) return 'budget';
  state.announced = false;
  allowance.statements--;
  allowance.budget--;
  return undefined;
}

function start(run: Run, task: Task, instruction: StatementInstruction): void {
  const { state } = run;
  if (++state.statementsThisCycle > MAX_STATEMENTS_PER_CYCLE) {
    const limit = grouped(MAX_STATEMENTS_PER_CYCLE);
    throw new RuleBroken(`more than ${limit} statements ran in one cycle (a loop needs a WAIT to let time pass)`);
  }
  state.reached[instruction.statement] = (state.reached[instruction.statement] ?? 0) + 1;
  run.emit?.({ kind: 'statementStarted' });
  noteStarted(run, task, instruction.statement);
  execute(run, task, frameOf(task), instruction);
}

/** Gives the main task, which has ended, the turn with the next safing or `FINALLY` action. Says whether there was one. */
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

/** Finds the next that can move, in this round or a new one. False if none can. */
function giveNextTurn(run: Run): boolean {
  const { round } = run.state;
  for (;;) {
    if (findInRound(run)) return (round.moved = true);
    const again = round.moved;
    round.lane = 'monitors';
    round.moved = false;
    forgetTheEnded(run.state);
    if (!again) return false;
  }
}

function findInRound(run: Run): boolean {
  const { round, monitors, tasks, main } = run.state;
  const { cycle } = run.plant;
  if (round.lane === 'monitors') {
    for (let index = round.index, monitor; (monitor = monitors[index++]);) {
      if (monitor.released || !stirs(run, monitor, cycle)) continue;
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
  const canMove = task.wait ? stirs(run, task.wait, cycle) : isLive(task);
  if (canMove) run.state.running.push(task);
  return canMove;
}
