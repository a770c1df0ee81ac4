// Lets the people in a session answer its operator steps.
import { formatElapsed } from '../../../analysis/wording.ts';
import type { Answer } from '../../../executive/record.ts';
import type { Simulation } from '../../../executive/simulation.ts';
import { isStep } from '../../../goal/check/kinds.ts';
import type { Project } from '../../../project/project.ts';
import { isVisibleToCrew } from '../crew.ts';
import { refusal } from '../errors.ts';
import type { LogEntry, OpenPrompt, Person, Role, Status } from '../protocol.ts';
import { nameInSentence } from '../wording.ts';
import { readGoalCommand, statementsOf, type GoalCommand } from './commands.ts';

const IN_GOAL = /^answer\s*\(([^()]*)\)\s*(?:with\s+)?(.*)$/is;
const FOR_THE_ONLY_PROMPT = /^(?:answer\b\s*|(?=(?:yes|no|done)$))(.*)$/is;
const WORD = /^[A-Z][\w -]*$/i;
const QUANTITY = /^([-+]?(?:\d+\.?\d*|\.\d+)(?:E[-+]?\d+)?)\s*([A-Z%][\w%/*^ -]*)?$/i;

/** Gives undefined if the text is no answer. A number with no unit is in the prompt's unit. */
export function readAnswer(
  given: string,
  project: Project,
  simulation: Simulation,
  by: Person,
): GoalCommand | undefined {
  const text = given.trim().replace(/\s*;$/, '');
  const [, named, value = FOR_THE_ONLY_PROMPT.exec(text)?.[1]] = IN_GOAL.exec(text) ?? [];
  if (value === undefined) return undefined;
  const { step, unit } = findPrompt(simulation, named?.trim().replace(/\s+/g, ' ').toUpperCase());
  const [, number, written = unit ?? ''] = QUANTITY.exec(value) ?? [];
  if (number === undefined && !WORD.test(value))
    throw refusal('invalid', 'An answer is one word or one number.', `Write answer (${step}) and then the value.`);
  const entry = number === undefined ? value : `${number} ${written}`.trimEnd();
  const signature = signatureOf(by);
  const statement = `ANSWER (${step}) WITH ${entry.toUpperCase()} BY TEXT(${signature});`;
  // The text has been screened above, and the crew may send nothing else of this kind.
  const command = readGoalCommand(statement, project, simulation.names, { ...by, role: 'instructor' });
  if (!command.commands) throw refusal('invalid', 'An answer is one word or one number.');
  return { ...command, by, signature };
}

/** The name as `TEXT(...)` can hold it. */
function signatureOf({ role, user }: Person): string {
  return nameInSentence({ role, user: user.replace(/[()$;\s\p{C}]+/gu, ' ').trim() });
}

function findPrompt(simulation: Simulation, step: string | undefined): OpenPrompt {
  if (simulation.operator === 'simulated' && operatorOf(simulation))
    throw refusal('refused', 'The simulated operator is answering.', 'The instructor may command OPERATOR IS LIVE;');
  const open = openPrompts(simulation, 'crew');
  const [found, other] = open.filter((prompt) => prompt.step === (step ?? prompt.step));
  const list = open.map((prompt) => `(${prompt.step})`).join(', ');
  if (other) throw refusal('refused', `Several steps are being asked: ${list}.`, 'Write answer (STEP) value;');
  if (found) return found;
  const message = step === undefined ? 'No step is being asked.' : `(${step}) is not being asked.`;
  throw refusal('refused', message, list ? `Waiting for an answer: ${list}.` : undefined);
}

/** Refuses an answer or a slip that would be lost, since a record that held it would not pass. */
export function requireHeard(simulation: Simulation, command: GoalCommand, steps: readonly string[]): void {
  const [first] = command.commands ?? [];
  for (const statement of statementsOf(command)) {
    if (statement.kind === 'answer') {
      if (command.signature === undefined || first?.kind !== 'answer')
        throw refusal('invalid', 'An answer must be a command by itself.');
      const cause = simulation.refusalOf(first);
      if (cause) throw refusal('refused', `${cause}.`);
    }
    if (statement.kind !== 'slip') continue;
    if (!steps.includes(statement.step))
      throw refusal('notFound', `The loaded program has no operator step (${statement.step}).`);
    if (simulation.operator !== 'simulated')
      throw refusal(
        'refused',
        'Only the simulated operator can be made to slip.',
        'Command OPERATOR IS SIMULATED; first.',
      );
  }
}

export function operatorOf({ statements, operator }: Simulation): Status['operator'] {
  if (!statements.some(isStep)) return null;
  return operator === 'simulated' ? operator : 'live';
}

/** Of several prompts of one step, only the oldest is listed, since an answer goes to that one. */
export function openPrompts(simulation: Simulation, role: Role): OpenPrompt[] {
  const prompts = simulation.operator === 'simulated' ? [] : simulation.prompts();
  const oldest = prompts.filter((prompt) => prompts.find(({ step }) => step === prompt.step) === prompt);
  return oldest.map(({ task: _task, statement: _statement, reads, ...prompt }) => {
    const readings = reads.flatMap(({ variable: id, actual }) => {
      const variable = simulation.names.variables[id]!;
      if (role === 'crew' && (actual || !isVisibleToCrew(variable))) return [];
      const value = actual ? simulation.readActual(id) : simulation.read(id);
      return [[variable.name, variable.type === 'D' ? value !== 0 : value] as const];
    });
    return { ...prompt, readings: Object.fromEntries(readings) };
  });
}

/** Words how a step ended, for the log. `person` gave the answer, if anyone in the session did. */
export function logLineOf(
  answer: Answer,
  time: number,
  person: Person | undefined,
): Pick<LogEntry, 'kind' | 'text' | 'by'> {
  const { step, text, since, reply, by, isScripted } = answer;
  const asked = `(${step}) “${text}”`;
  if (reply === null) return { kind: 'note', text: `${asked} Nobody answered in time` };
  const line = `${asked} ${reply}${time > since ? `, after ${formatElapsed(time - since)}` : ''}`;
  if (person && !isScripted) return { kind: 'action', text: line, by: person };
  return { kind: 'note', text: `${by === null ? 'The simulated operator' : `Script, for ${by}`}: ${line}` };
}
