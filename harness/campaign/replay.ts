// Writes scenarios as GOAL text. Every number is written in full, so the text means exactly the scenario.
import { amountKindOf, FAILURES, type FailureKind } from '../core/failures.ts';
import type { Variable } from '../model/check/variable.ts';
import type { Range } from '../goal/check/header.ts';
import type { CheckedProgram } from '../goal/check/program.ts';
import { unitOf } from '../core/units/unit.ts';
import { ON_OFF } from '../core/words.ts';
import type { Finding, NamedFault } from './result.ts';
import type { FailureSpace } from './space.ts';
import type { Scenario } from './trial.ts';

const NAMES_IN_A_TITLE = 3;

const numberText = (value: number) => String(value).toUpperCase();
const secondsText = (seconds: number) => `${numberText(seconds)} SEC`;

function amountText({ type, states, unit }: Variable, failure: FailureKind, amount: number): string {
  if (type === 'D') return (states?.every((word) => /^[A-Z]+$/.test(word)) ? states : ON_OFF)[amount ? 0 : 1]!;
  // A number with no unit is read in the variable's own unit, so a unit that might be parsed differently is left out.
  const perSecond = { value: '', offset: '', rate: '/SEC' }[amountKindOf(failure) ?? 'value'];
  const pattern = perSecond ? /^[A-Z]+$/ : /^[A-Z]+(\/[A-Z]+)?$/;
  if (!unit || !pattern.test(unit) || !unitOf(unit).known) return numberText(amount);
  return `${numberText(amount)} ${unit}${perSecond}`;
}

/** Writes a mode as it would stand in `MAY FAIL`. */
export function modeText(space: FailureSpace, mode: number): string {
  const { failure, amount, onset, duration } = space.mode(mode);
  const variable = space.variable(mode);
  const span = (word: string, range: Range | undefined, text: (value: number) => string) =>
    range
      ? ` ${word} ${[...new Set([range.low, range.high])].map((end) => text(Number(end.toPrecision(15)))).join(' THRU ')}`
      : '';
  const keyword = FAILURES[failure].amount?.keyword;
  let how = keyword ? span(keyword, amount, (end) => amountText(variable, failure, end)) : '';
  if (variable.type === 'D' && amount && amount.low < amount.high) how = ' TO ANY';
  return `<${variable.name}>${how}${span('AT', onset, secondsText)}${span('FOR', duration, secondsText)}`;
}

/** Describes a scenario for a finding, both as data and as the `APPLY` and `FAIL` statements that reproduce it. */
export function describeScenario(
  space: FailureSpace,
  scenario: Scenario,
): Pick<Finding, 'faults' | 'values' | 'statements'> {
  const settings = scenario.values
    .map((value, index) => ({ variable: space.names.variables[space.header.dispersions[index]!.variable]!, value }))
    .filter(({ variable, value }) => variable.computed || value !== variable.initial);
  const faults = scenario.faults.map(({ mode, amount, onset, duration }): [NamedFault, string] => {
    const variable = space.variable(mode);
    const kind = space.mode(mode).failure;
    const value = variable.type === 'D' ? amount === 1 : amount;
    const keyword = FAILURES[kind].amount?.keyword;
    const how = keyword ? ` ${keyword} ${amountText(variable, kind, amount)}` : '';
    return [
      { name: variable.name, kind, value: keyword ? value : null, at: onset, for: duration },
      `FAIL <${variable.name}>${how} AT ${secondsText(onset)}${duration === null ? '' : ` FOR ${secondsText(duration)}`};`,
    ];
  });
  return {
    faults: faults.map(([fault]) => fault),
    values: settings.map(({ variable, value }) => ({ name: variable.name, value })),
    statements: [
      ...settings.map(({ variable, value }) => `APPLY ${amountText(variable, 'stuck', value)} TO <${variable.name}>;`),
      ...faults.map(([, statement]) => statement),
    ],
  };
}

/**
 * Writes the `ACCEPT`s that let a scenario's run continue past other violations, until it reaches the check with these
 * tags.
 */
export function acceptsFor(space: FailureSpace, { faults }: Scenario, tags: readonly string[]): string[] {
  const failed = faults.map(({ mode }) => space.mode(mode).variable);
  return space.header.accepted
    .filter(({ tag, variables }) => !tags.includes(tag) && variables.every((id) => failed.includes(id)))
    .map(({ tag, variables, reason }) => {
      const names = variables.map((id) => `<${space.names.variables[id]!.name}>`);
      return `ACCEPT ${names.join(', ')} FOR [${tag}] TEXT(${reason});`;
    });
}

/** Names a replay's program, such as `FILL SURVIVES TWO FAULTS WITH LA AND MAIN FAILED`. */
export function replayName({ name }: CheckedProgram, { faults, values }: Pick<Finding, 'faults' | 'values'>): string {
  if (faults.length === 0) return `${name} WITH ${values.length > 0 ? 'VALUES VARIED' : 'NOTHING FAILED'}`;
  const names = faults.map((fault) => fault.name).sort();
  return `${name} WITH ${names.length > NAMES_IN_A_TITLE ? `${names.length} VARIABLES` : names.join(' AND ')} FAILED`;
}

/**
 * Writes a replay's whole file. With no `timeLimit` it replays the fault-free run, which keeps the campaign's own limit
 * and `EXPECT`.
 */
export function replayText(
  program: CheckedProgram,
  name: string,
  statements: readonly string[],
  timeLimit: number | undefined,
): string {
  const { plant, cycle, aftermath, links, campaign, expected, expectedReason } = program.header;
  const own = `${expected.join(' OR ').toUpperCase()}${expectedReason === undefined ? '' : ` TEXT(${expectedReason})`}`;
  const underFailures = campaign?.withoutScrub ? 'GO' : 'GO OR SCRUB';
  const limit = timeLimit ?? program.header.timeLimit;
  return [
    `BEGIN PROGRAM (${name});`,
    `USE (${plant});`,
    ...(cycle === undefined ? [] : [`CYCLE ${secondsText(cycle)};`]),
    ...links.map((link) => `ATTACH (${link.name});`),
    ...(limit === undefined ? [] : [`TIME LIMIT ${secondsText(limit)};`]),
    ...(aftermath === undefined ? [] : [`AFTERMATH ${secondsText(aftermath)};`]),
    `EXPECT ${timeLimit === undefined ? own : underFailures};`,
    ...statements,
    `PERFORM PROGRAM (${program.name});`,
    'END PROGRAM;\n',
  ].join('\n');
}
