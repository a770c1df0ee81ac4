// Writes scenarios as GOAL text. Every number is written in full, so the text means exactly the scenario.
import { FAILURES } from '../core/failures.ts';
import { DEFAULT_NOISE_SEED } from '../core/noise.ts';
import { amountText, periodText, rangesText, secondsText } from '../model/check/failure-text.ts';
import { targetText, type Slip } from '../core/slips.ts';
import { isStandIn } from '../goal/check/stand-ins.ts';
import type { CheckedProgram } from '../goal/check/program.ts';
import type { Finding, NamedFault } from './result.ts';
import type { FailureSpace } from './space.ts';
import type { Scenario } from './trial.ts';

/** No file has this path, so a replay is checked as if it were saved anywhere. */
export const REPLAY_FILE = '(replay).test.goal';

const NAMES_IN_A_TITLE = 3;
export const NOISE_SEED = 'NOISE SEED';
const MAX_FILE_STEM = 100;

/** Writes a mode as it would stand in `MAY FAIL`. */
export function modeText(space: FailureSpace, mode: number): string {
  const variable = space.variable(mode);
  const { slip } = space.mode(mode);
  const ranges = rangesText(variable, space.mode(mode));
  return slip ? `${variable.name}${slipText(slip, ranges)}` : `<${variable.name}>${ranges}`;
}

/** Writes what follows the step's name. `entered` is the `TO` and its value, for a slip that has one. */
function slipText({ kind, misreading, once }: Slip, entered: string): string {
  return `${entered || ` ${kind.toUpperCase()}`}${misreading ? ` AS TEXT(${misreading})` : ''}${once ? ' ONCE' : ''}`;
}

/** Describes a scenario for a finding, both as data and as the `APPLY` and `FAIL` statements that reproduce it. */
export function describeScenario(
  space: FailureSpace,
  scenario: Scenario,
): Pick<Finding, 'faults' | 'values' | 'noiseSeed' | 'statements'> {
  const noiseSeed = scenario.values[space.header.dispersions.length];
  const settings = scenario.values
    .slice(0, space.header.dispersions.length)
    .map((value, index) => {
      const id = space.header.dispersions[index]!.variable;
      return { variable: space.variableOf(id), value, isHeader: isStandIn(id) };
    })
    .filter(({ variable, value }) => variable.computed || value !== variable.initial)
    .sort((a, b) => Number(b.isHeader) - Number(a.isHeader));
  const faults = scenario.faults.map(({ mode, amount, onset, duration }): [NamedFault, string] => {
    const variable = space.variable(mode);
    const { failure: kind, period, slip } = space.mode(mode);
    const value = variable.type === 'D' ? amount === 1 : amount;
    const keyword = FAILURES[kind].amount?.keyword;
    const how = keyword ? ` ${keyword} ${amountText(variable, kind, amount)}` : '';
    const fault = {
      name: variable.name,
      kind: slip?.kind ?? kind,
      value: keyword ? value : null,
      ...(period && { period }),
      at: onset,
      for: duration,
    };
    if (slip)
      return [fault, `FAIL ${variable.name}${slipText(slip, how)}${onset > 0 ? ` AT ${secondsText(onset)}` : ''};`];
    return [
      fault,
      `FAIL <${variable.name}>${how}${periodText(period)} AT ${secondsText(onset)}${duration === null ? '' : ` FOR ${secondsText(duration)}`};`,
    ];
  });
  return {
    faults: faults.map(([fault]) => fault),
    values: settings.map(({ variable, value }) => ({ name: variable.name, value })),
    ...(noiseSeed !== undefined && { noiseSeed }),
    statements: [
      ...(noiseSeed === undefined ? [] : [`${NOISE_SEED} ${noiseSeed};`]),
      ...settings.map(({ variable, value, isHeader }) =>
        isHeader
          ? `${variable.name} ${secondsText(value)};`
          : `APPLY ${amountText(variable, 'stuck', value)} TO <${variable.name}>;`,
      ),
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
      const names = variables.map((id) => targetText(space.variableOf(id).name));
      return `ACCEPT ${names.join(', ')} FOR [${tag}] TEXT(${reason});`;
    });
}

/** Names a replay's program, such as `FILL SURVIVES TWO FAULTS WITH LA AND MAIN FAILED`. */
export function replayName(
  { name }: CheckedProgram,
  { faults, values, noiseSeed }: Pick<Finding, 'faults' | 'values' | 'noiseSeed'>,
): string {
  if (faults.length + values.length === 0 && noiseSeed !== undefined) return `${name} WITH NOISE VARIED`;
  if (faults.length === 0) return `${name} WITH ${values.length > 0 ? 'VALUES VARIED' : 'NOTHING FAILED'}`;
  // A program's name cannot have parentheses in it.
  const names = faults.map((fault) => fault.name.replace(/[()]/g, '')).sort();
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
  const { noiseSeed = DEFAULT_NOISE_SEED } = program.header;
  const lacksSeed = campaign?.hasNoise && !statements.some((statement) => statement.startsWith(NOISE_SEED));
  const limit = timeLimit ?? program.header.timeLimit;
  return [
    `BEGIN PROGRAM (${name});`,
    `USE (${plant});`,
    ...(cycle === undefined ? [] : [`CYCLE ${secondsText(cycle)};`]),
    ...links.map((link) => `ATTACH (${link.name});`),
    ...(limit === undefined ? [] : [`TIME LIMIT ${secondsText(limit)};`]),
    ...(aftermath === undefined ? [] : [`AFTERMATH ${secondsText(aftermath)};`]),
    `EXPECT ${timeLimit === undefined ? own : underFailures};`,
    ...(lacksSeed ? [`${NOISE_SEED} ${noiseSeed};`] : []),
    ...statements,
    `PERFORM PROGRAM (${program.name});`,
    'END PROGRAM;\n',
  ].join('\n');
}

/** Names a replay's file after its program. A `copy` above 1 is for when that name is taken. */
export function replayFileName(replay: string, copy = 1): string {
  const stem = (/^BEGIN PROGRAM \((.*)\);/.exec(replay)?.[1] ?? 'replay')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(-MAX_FILE_STEM)
    .replace(/^-|-$/g, '');
  return `${stem}${copy > 1 ? `-${copy}` : ''}.test.goal`;
}
