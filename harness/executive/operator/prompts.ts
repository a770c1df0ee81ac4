// Lists the prompts that wait for an answer, and takes a person's answers to them.
import type { Ask, Instruction } from '../../goal/bytecode/instruction.ts';
import { surveyCondition } from '../../goal/bytecode/survey.ts';
import { replyTo, type Reply } from '../../goal/check/entries.ts';
import { memoize } from '../../core/remember.ts';
import { NEVER } from '../../core/time.ts';
import { ON_OFF } from '../../core/words.ts';
import type { PlantNames, Variable, VariableId } from '../../model/check/variable.ts';
import type { Locals } from '../../plant/conditions/evaluate.ts';
import type { OutsideCommand } from '../controls.ts';
import type { Prompt } from '../record.ts';
import { present, type Run } from '../run/run.ts';
import { NO_WATCH, type Task } from '../run/state.ts';
import { endWait, frameOf } from '../turns/tasks.ts';
import { operatorTimeOf } from './simulated.ts';
import { entryOf } from './slips.ts';

export type GivenAnswer = Omit<Extract<OutsideCommand, { kind: 'answer' }>, 'kind'>;

/** The consoles of a plant, by their names in capitals. */
const consolesOf = memoize(({ variables }: PlantNames) => {
  return new Map(variables.flatMap(({ console }) => (console ? [[console.toUpperCase(), console]] : [])));
});

/** The task must be in an operator step. */
function askOf(run: Run, task: Task): Instruction & Ask {
  const instruction = run.instruction(frameOf(task).address);
  return present(instruction.kind === 'ask' ? instruction : null);
}

export function sourceOf(run: Run, ask: Ask): Variable | undefined {
  return ask.verb === 'enter' ? run.variable(ask.source.variable) : undefined;
}

function readBy(ask: Ask): Prompt['reads'] {
  const read =
    ask.verb === 'confirm' ? surveyCondition(ask.condition).variables : ask.verb === 'enter' ? [ask.source] : [];
  return read.map(({ variable, actual }) => ({ variable, actual }));
}

function variablesOf(run: Run, ask: Ask): VariableId[] {
  if (ask.verb !== 'direct') return readBy(ask).map(({ variable }) => variable);
  const commands = run.state.code.instructions.slice(ask.ifTrue, ask.ifFalse);
  return commands.flatMap((each) => (each.kind === 'command' ? each.sets.map(({ variable }) => variable) : []));
}

function consoleOf(run: Run, ask: Ask): string | undefined {
  const namesake = consolesOf(run.setup.names).get(ask.step);
  return namesake ?? variablesOf(run, ask).flatMap((id) => run.variable(id).console ?? [])[0];
}

export function promptOf(run: Run, task: Task): Prompt {
  const ask = askOf(run, task);
  const { window, asking } = present(task.wait);
  const source = sourceOf(run, ask);
  return {
    step: ask.step,
    kind: ask.verb,
    text: ask.prompt,
    task: task.id,
    statement: ask.statement,
    since: run.seconds(present(window).from),
    deadline: run.seconds(present(asking).deadline),
    unit: source?.unit ?? null,
    states: source?.type === 'D' ? (source.states ?? ON_OFF) : null,
    console: consoleOf(run, ask) ?? null,
    reads: readBy(ask),
  };
}

function askingTasks({ state: { main, tasks, ending, aftermath } }: Run): Task[] {
  if (ending || aftermath) return [];
  const asking = [main, ...tasks].filter(({ wait }) => wait?.asking && !wait.asking.given);
  return asking.sort((a, b) => a.wait!.window!.from - b.wait!.window!.from);
}

export function promptsOf(run: Run): Prompt[] {
  return askingTasks(run).map((task) => promptOf(run, task));
}

/** Finds the prompt that an answer is for and reads the answer, or else says why it cannot be taken. */
function match(run: Run, { step, entry, task: id }: GivenAnswer): { task: Task; reply: Reply } | string {
  const task = askingTasks(run).find((each) => askOf(run, each).step === step && each.id === (id ?? each.id));
  if (!task) return `(${step}) is not being asked`;
  const ask = askOf(run, task);
  const reply = replyTo(ask.verb, sourceOf(run, ask), entry);
  return typeof reply === 'object' ? `At (${step}), ${reply.refused}` : { task, reply };
}

export function refusalOf(run: Run, answer: GivenAnswer): string | undefined {
  if (run.state.queued.some((other) => other.kind === 'answer' && other.step === answer.step))
    return `(${answer.step}) has just been answered`;
  const found = match(run, answer);
  return typeof found === 'string' ? found : undefined;
}

/** Wakes the task that waits for the answer. One that has come too late is only logged, since the run must go on. */
export function giveAnswer(run: Run, answer: GivenAnswer): void {
  const found = match(run, answer);
  if (typeof found === 'string') {
    if (run.statement !== null) run.state.ineffective.set(run.statement, 'unasked');
    return run.addToLog(`An answer by ${answer.by} was not taken. ${found}`);
  }
  const wait = present(found.task.wait);
  const given = { reply: found.reply, by: answer.by, isScripted: run.statement !== null };
  found.task.wait = { ...wait, due: run.plant.cycle, asking: { ...present(wait.asking), given } };
}

/** Executes `ANSWER`. */
export function stateAnswer(run: Run, { step, entry, by }: Instruction & { kind: 'answer' }, locals: Locals): void {
  giveAnswer(run, { step, entry: entryOf(run, entry, locals), by });
}

/**
 * Executes `OPERATOR IS`. The steps that are being asked pass to the new operator, with what is left of their time. The
 * simulated operator's time counts from the asking, or a late handover would leave the step unanswered. A real stand
 * has nothing to simulate.
 */
export function switchOperator(run: Run, isLive: boolean): void {
  const { state, plant } = run;
  const operator = isLive ? 'console' : 'simulated';
  if (state.operator === 'stand' || state.operator === operator) return;
  state.operator = operator;
  for (const task of askingTasks(run)) {
    const wait = present(task.wait);
    const asked = present(wait.window).from;
    const takes = run.cycles(operatorTimeOf(run, task, promptOf(run, task).step));
    const ready = isLive ? NEVER : Math.max(plant.cycle, asked + takes);
    const asking = { ...present(wait.asking), ready, slip: null };
    endWait(run, task);
    task.wait = { ...wait, watch: NO_WATCH, seen: 'false', due: Math.min(ready, asking.deadline), asking };
  }
}
