// Writes a session as a test, with its commands at their times and then a check of every value.
import { RECORDING_COMMENT } from '../../../goal/check/saved-tests.ts';
import { toSeconds } from '../../../core/time.ts';
import { runProgram } from '../../../run/run.ts';
import { refusal } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { operatorOf } from './answers.ts';
import type { JournalEntry } from './journal.ts';
import type { Session } from './session.ts';

const RECORD_FILE = '(record).test.goal';

export async function recordOf(session: Session): Promise<string> {
  const { project, program, simulation } = session;
  const { entries } = session.journal;
  if (!entries)
    throw refusal('limit', `A record holds at most ${LIMITS.recordedCommands} commands, and there were more.`);
  if (session.isMidCycle)
    throw refusal(
      'refused',
      'It is stopped in the middle of a cycle, where no test can end.',
      'Step to the end of the cycle.',
    );

  // A program whose name occurs in two files cannot be performed from a third, so it is copied into the record.
  const named = project.goalFiles().flatMap(({ programs }) => programs.map(({ name }) => name));
  const isCopied =
    program !== undefined &&
    (named.filter((name) => name === program.name).length > 1 || /[()<>;$]/.test(program.name));
  const text = write(session, entries, unusedName(`RECORD OF ${plainName(session.name)}`, new Set(named)), isCopied);

  if (entries.some(({ timing }) => timing === 'within')) {
    const { program: record } = project.prepare({ text, file: RECORD_FILE });
    const replayed = record && (await runProgram(record));
    const { outcome, time } = simulation;
    if (replayed?.time !== time || !(replayed.passed || replayed.reason === outcome?.reason))
      throw refusal(
        'refused',
        'A command was given in the middle of a cycle, and a test cannot repeat what it did there.',
        'Rewind to before it, and give it between two cycles.',
      );
  }
  return text;
}

function write(session: Session, entries: readonly JournalEntry[], name: string, isCopied: boolean): string {
  const { program, simulation } = session;
  const { timebase, time } = simulation;
  const subroutines: string[] = [];
  const perform = (part: string, lines: readonly string[]) => {
    subroutines.push(subroutine(`${name} ${part}`, lines));
    return `PERFORM PROGRAM (${name} ${part});`;
  };
  const commands = entries.map(({ cycle, timing, text, isTask }) => {
    const action = isTask && !isLonePerform(text) ? perform(`COMMAND ${subroutines.length + 1}`, [text]) : text;
    return `MEANWHILE ${timing === 'at' ? 'AT' : 'AFTER'} ${seconds(toSeconds(cycle, timebase))}, ${action}`;
  });
  const check = finalCheck(session, () => perform('VALUES', checksOf(session)));
  const main = program ? `PERFORM PROGRAM (${plainName(program.name)});` : `WAIT ${seconds(Math.floor(time) + 1)};`;
  if (isCopied) subroutines.push(copyOf(session));

  const operator = session.startsLive && operatorOf(simulation) ? ['OPERATOR IS LIVE;'] : [];
  const body = [...operator, ...commands, ...check, main].map((line) => `  ${line}`);
  const test = [`BEGIN PROGRAM (${name});`, ...headerOf(session), ...body, 'END PROGRAM;'].join('\n');
  return `${[`$ ${summaryOf(session)} $`, test, ...subroutines].join('\n\n')}\n`;
}

/**
 * Gives the statement that ends the test at the present time, and checks the present values if a statement can still
 * run then.
 */
function finalCheck({ simulation: { time, outcome } }: Session, checkValues: () => string): string[] {
  const after = `AFTER ${seconds(time)},`;
  if (outcome && outcome.verdict !== 'go' && outcome.verdict !== 'scrub') return [];
  // With the record's own `EXPECT`, a task that never finished would fail it at its natural end.
  const endsByItself = outcome && !(outcome.expected.includes('go') && outcome.expected.includes('scrub'));
  return [`${endsByItself ? 'MEANWHILE' : 'STOP'} ${after} ${checkValues()}`];
}

function summaryOf({ simulation: { time, outcome } }: Session): string {
  const summary = `${RECORDING_COMMENT} ${time} s.`;
  if (outcome?.verdict !== 'error' && outcome?.verdict !== 'timeout') return summary;
  return `${summary} It ended with the verdict ${outcome.verdict}, so this test fails until that is put right.`;
}

function headerOf({ program, simulation, scrubReason, controllers }: Session): string[] {
  const { names, outcome, time } = simulation;
  const { cycle, aftermath } = program?.header ?? {};
  const verdict = outcome?.verdict ?? (scrubReason === null ? 'go' : 'scrub');
  const reason = quotable((outcome ? outcome.reason : scrubReason) ?? '');
  const isExpectable = verdict !== 'error' && verdict !== 'timeout';
  return [
    `USE (${names.name});`,
    ...(cycle === undefined ? [] : [`CYCLE ${seconds(cycle)};`]),
    ...controllers.map((controller) => `ATTACH (${controller});`),
    ...(aftermath === undefined ? [] : [`AFTERMATH ${seconds(aftermath)};`]),
    `TIME LIMIT ${seconds(verdict === 'timeout' ? time : Math.floor(time) + 1)};`,
    ...(isExpectable ? [`EXPECT ${verdict.toUpperCase()}${reason && ` TEXT(${reason})`};`] : []),
  ];
}

/** Cuts a reason at its first unmatched parenthesis, which `TEXT(...)` cannot hold. */
function quotable(reason: string): string {
  const open: number[] = [];
  for (let index = 0; index < reason.length; index++) {
    if (reason[index] === '(') open.push(index);
    else if (reason[index] === ')' && open.pop() === undefined) return reason.slice(0, index).trim();
  }
  return reason.slice(0, open[0]).trim();
}

function checksOf({ simulation }: Session): string[] {
  return Object.entries(simulation.values()).map(([name, value]) =>
    typeof value === 'boolean'
      ? `VERIFY <${name}> IS ${value ? 'ON' : 'OFF'};`
      : `VERIFY <${name}> = ${number(value)}${simulation.names.ids.has(name) ? '' : ' SEC'};`,
  );
}

/** A single `PERFORM` needs no subroutine around it. */
function isLonePerform(text: string): boolean {
  return /^PERFORM\b[^;$]*;$/i.test(text);
}

/** Copies the loaded program's file, and turns its programs into subroutines so that none of them runs as a test. */
function copyOf({ project, program }: Session): string {
  const { text, programs } = project.goalFile(program!.at.file)!;
  if (programs[0]!.implicit) return subroutine(plainName(program!.name), [text]);
  return text.replace(/\b(BEGIN|END)(\s+)PROGRAM\b(?=\s*[(;])/gi, '$1$2SUBROUTINE').trim();
}

function subroutine(name: string, lines: readonly string[]): string {
  const body = lines.flatMap((line) => line.split('\n')).map((line) => `  ${line}`);
  return [`BEGIN SUBROUTINE (${name});`, ...body, 'END SUBROUTINE;'].join('\n');
}

function plainName(name: string): string {
  return name.replace(/[()<>;$\s]+/g, ' ').trim();
}

function unusedName(wanted: string, taken: ReadonlySet<string>): string {
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${wanted} ${count}`;
  return name;
}

const number = (value: number) => String(value).toUpperCase();
const seconds = (value: number) => `${number(value)} SEC`;
