// Parses and checks the text of a `command` call, and refuses what the caller's role may not do.
import { COMMAND_FILE } from '../../../goal/check/saved-tests.ts';
import type { PlantNames } from '../../../model/check/variable.ts';
import type { Formula } from '../../../goal/check/condition.ts';
import { childrenOf } from '../../../goal/check/kinds.ts';
import { kindsWith } from '../../../goal/syntax/kinds.ts';
import type { CheckedProgram, Statement } from '../../../goal/check/program.ts';
import type { Diagnostic } from '../../../core/diagnostic.ts';
import type { OutsideCommand } from '../../../executive/controls.ts';
import type { Project } from '../../../project/project.ts';
import { parseGoal } from '../../../goal/syntax/parse.ts';
import type * as tree from '../../../goal/syntax/tree.ts';
import { isSettableByCrew, isVisibleToCrew } from '../crew.ts';
import { invalid, quoted, refusal } from '../errors.ts';
import type { Person } from '../protocol.ts';

type PlainCommand = Exclude<OutsideCommand, { kind: 'perform' }>;

export interface GoalCommand {
  readonly kind: 'goal';
  /** The command in GOAL's syntax. */
  readonly text: string;
  readonly program: CheckedProgram;
  /** This is set if the text holds only commands with constant values. */
  readonly commands: readonly PlainCommand[] | undefined;
  readonly warnings: readonly Diagnostic[];
  readonly by: Person;
  /** What the log calls it, if not its text. */
  readonly label?: string;
  /** It may resume a count that the procedure holds. */
  readonly overrides?: boolean;
  /** It comes too often for the log, as a watchdog's does. */
  readonly isUnlogged?: boolean;
  /** For an answer, the name that its text gives for `by`. The log tells of it when the step takes it. */
  readonly signature?: string;
}

export type PaceCommand = { readonly kind: 'stop' | 'step' } | { readonly kind: 'resume'; readonly rate: number };

const NAME = String.raw`[A-Z_][\w:-]*`;
const SET_OR_FAIL = new RegExp(String.raw`^(set|fail)\s+(?!operator\s*\()(${NAME})(?:\s+(\S[^]*))?$`, 'i');
const RESET_FAIL = new RegExp(String.raw`^reset\s+fail\s+(${NAME})$`, 'i');
const STATES: ReadonlyMap<string, string> = new Map(Object.entries({ 1: 'ON', 0: 'OFF', TRUE: 'ON', FALSE: 'OFF' }));
const CREW_STATEMENTS = new Set(kindsWith('allowedToCrew'));

export function readCommand(given: string, project: Project, names: PlantNames, by: Person): GoalCommand | PaceCommand {
  const text = given.trim().replace(/;$/, '').trimEnd();
  if (/^override\s+hold$/i.test(text)) {
    if (by.role === 'crew') throw refusal('forbidden', "Only the instructor may override the procedure's hold.");
    return { ...readGoalCommand('RESUME COUNTDOWN;', project, names, by), label: 'Overrode the hold', overrides: true };
  }
  const pace = readPace(text);
  if (!pace) return readGoalCommand(inGoal(text, names) ?? given, project, names, by);
  if (by.role === 'crew') throw refusal('forbidden', `Only the instructor may ${pace.kind} the simulation.`);
  return pace;
}

/** Lists the command's own statements with those of their actions, but not those of programs that it performs. */
export function statementsOf({ program }: GoalCommand): Statement[] {
  const withChildren = (statement: Statement): Statement[] => [
    statement,
    ...childrenOf(statement).flatMap(withChildren),
  ];
  return program.routines[0]!.body.flatMap(withChildren);
}

function readPace(text: string): PaceCommand | undefined {
  const word = text.toLowerCase();
  if (word === 'stop' || word === 'step') return { kind: word };
  const resume = /^resume(?:\s+([^\s;]+))?$/.exec(word);
  if (!resume || resume[1] === 'countdown') return undefined;
  const rate = Number(resume[1] ?? 1);
  if (rate > 0 && Number.isFinite(rate)) return { kind: 'resume', rate };
  throw refusal('invalid', `${quoted(text)} has no rate above 0.`, 'resume 1 is real time, and stop stops.');
}

/** Translates the commands of the SGOS paper into GOAL. */
function inGoal(text: string, names: PlantNames): string | undefined {
  const reset = RESET_FAIL.exec(text);
  if (reset) return `RESET FAIL <${reset[1]}>;`;
  const [, verb, name, written] = SET_OR_FAIL.exec(text) ?? [];
  if (verb === undefined || name === undefined) return undefined;
  const isDiscrete = names.variables[names.ids.get(name.toUpperCase()) ?? -1]?.type === 'D';
  const value = (isDiscrete && STATES.get(written?.toUpperCase() ?? '')) || written;
  if (verb.toLowerCase() === 'fail') return value === undefined ? `FAIL <${name}>;` : `FAIL <${name}> TO ${value};`;
  if (value === undefined) throw refusal('invalid', `${quoted(text)} has no value.`, 'Write set NAME value;');
  return isDiscrete ? `SET <${name}> TO ${value};` : `APPLY ${value} TO <${name}>;`;
}

export function readGoalCommand(given: string, project: Project, names: PlantNames, by: Person): GoalCommand {
  const { role } = by;
  const parse = (text: string) => ({ text, file: parseGoal({ file: COMMAND_FILE, text }) });
  const asGiven = parse(given.trim());
  const { text, file } =
    asGiven.file.diagnostics.length === 0 || /;$/.test(asGiven.text) ? asGiven : parse(`${asGiven.text};`);
  if (file.diagnostics.some(({ severity }) => severity === 'error')) throw invalid(file.diagnostics, COMMAND_FILE);
  const [written] = file.programs;
  if (written && (!written.implicit || written.header.length > 0))
    throw refusal(
      'invalid',
      'A command cannot hold a program or its header.',
      'Put it in a file, and load or PERFORM it.',
    );
  if (!written?.body.length) throw refusal('invalid', 'The command is empty.', 'Try set NAME value;');
  if (role === 'crew') screenForCrew(written.body, text, names);

  const { program, diagnostics } = project.checkProgram({ text, file: COMMAND_FILE, plant: names.name });
  if (!program)
    throw invalid(role === 'crew' ? diagnostics.map((found) => forCrew(found, names)) : diagnostics, COMMAND_FILE);
  const plain = program.routines[0]!.body.map(asPlainCommand);
  const commands = plain.every((command) => command !== undefined) ? plain : undefined;
  if (role === 'crew') requireCrewCommands(commands, names);
  const warnings = diagnostics.filter((warning) => warning.file === COMMAND_FILE);
  return { kind: 'goal', text, program, commands, warnings, by };
}

/** This runs before the checker, whose messages could reveal hidden variables and the project's programs. */
function screenForCrew(body: tree.Action, text: string, names: PlantNames): void {
  const links = body.flatMap((statement) => (statement.kind === 'chain' ? statement.action : statement));
  if (!links.every(({ kind }) => CREW_STATEMENTS.has(kind)))
    throw refusal(
      'forbidden',
      'Only the instructor may do that.',
      'The crew may set commands, and hold and resume the count.',
    );
  const hidden = hiddenNameIn(text, names);
  if (hidden !== undefined) throw refusal('forbidden', `${hidden} is physical: only the instructor may use it.`);
}

function hiddenNameIn(text: string, { ids, variables }: PlantNames): string | undefined {
  const named = Array.from(text.toUpperCase().matchAll(/<\s*([\w:-]+)\s*>/g), ([, name]) => name!);
  return named.find((name) => ids.has(name) && !isVisibleToCrew(variables[ids.get(name)!]!));
}

function forCrew(diagnostic: Diagnostic, names: PlantNames): Diagnostic {
  const words = diagnostic.hint.replace(/[\w:-]+/g, '<$&>');
  return hiddenNameIn(words, names) === undefined ? diagnostic : { ...diagnostic, hint: 'Check the name.' };
}

function requireCrewCommands(commands: readonly PlainCommand[] | undefined, { variables }: PlantNames): void {
  if (!commands) throw refusal('forbidden', 'The crew may set only constant values.');
  for (const command of commands) {
    if (command.kind === 'holdCountdown' || command.kind === 'resumeCountdown') continue;
    if (command.kind !== 'set') throw refusal('forbidden', 'Only the instructor may do that.');
    const barred = command.sets.map(({ variable }) => variables[variable]!).find((set) => !isSettableByCrew(set));
    if (barred)
      throw refusal(
        'forbidden',
        `Only the instructor may set ${barred.name}.`,
        'The crew may set what no segment computes and is neither physical nor a sensor.',
      );
  }
}

function asPlainCommand(statement: Statement): PlainCommand | undefined {
  let isConstant = true;
  const constant = (formula: Formula) => {
    isConstant &&= formula.kind === 'number';
    return formula.kind === 'number' ? formula.value : NaN;
  };
  const command = ((): PlainCommand | undefined => {
    switch (statement.kind) {
      case 'command': {
        const sets = statement.sets.map(({ variable, value }) => ({ variable, value: constant(value) }));
        return { kind: 'set', sets, pulse: statement.pulse && constant(statement.pulse) };
      }
      case 'fail': {
        const { variable, failure, amount, period, onset, duration } = statement;
        if (onset) return undefined;
        return {
          kind: 'fail',
          variable,
          failure,
          amount: amount && constant(amount),
          period: period && constant(period),
          duration: duration && constant(duration),
        };
      }
      case 'reset':
        return { kind: 'reset', variables: statement.variables };
      case 'startCountdown':
        return { kind: 'startCountdown', time: constant(statement.time) };
      case 'holdCountdown':
      case 'resumeCountdown':
        return { kind: statement.kind };
      case 'answer': {
        const { step, entry, by } = statement;
        return {
          kind: 'answer',
          step,
          entry: 'word' in entry ? entry : { ...entry, value: constant(entry.value) },
          by,
        };
      }
      case 'operator':
        return { kind: 'operator', isLive: statement.isLive };
      case 'confirm':
      case 'enter':
      case 'direct':
      case 'slip':
      case 'let':
      case 'print':
      case 'wait':
      case 'when':
      case 'verify':
      case 'branch':
      case 'always':
      case 'goto':
      case 'perform':
      case 'terminate':
      case 'sequence':
      case 'concurrently':
      case 'onScrub':
      case 'finally':
      case 'meanwhile':
      case 'every':
      case 'whenever':
      case 'releaseStep':
      case 'releaseProgram':
      case 'releaseAll':
      case 'scrub':
        return undefined;
      default:
        return statement satisfies never;
    }
  })();
  return isConstant ? command : undefined;
}
