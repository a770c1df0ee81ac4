// Counts the statements that a night ran, and the contingencies that it took.
import { placeKey } from '../../core/location.ts';
import type { Action, Statement } from '../../goal/syntax/tree.ts';
import { isStep } from '../../goal/check/kinds.ts';
import { kindsWith } from '../../goal/syntax/kinds.ts';
import type { JudgedTest, Plan } from './evidence.ts';
import type { FileCoverage, Tally } from './readiness.ts';
import type { Statements } from './statements.ts';

/** These do nothing by themselves. */
const UNCOUNTED = kindsWith('inert');

/** The statement that runs first when a contingency is taken; undefined if this one has no contingency. */
function responseOf(statement: Statement): Statement | undefined {
  if (statement.kind === 'verify' || isStep(statement)) return firstOf(statement.otherwise ?? []);
  return statement.kind === 'whenever' || statement.kind === 'onScrub' ? firstOf(statement.action) : undefined;
}

/** The first statement that is counted. It runs whenever the action does. */
export function firstOf(action: Action): Statement | undefined {
  return action.flatMap((each) =>
    !UNCOUNTED.includes(each.kind) ? each : 'action' in each ? (firstOf(each.action) ?? []) : [],
  )[0];
}

/** Covers every procedure, whether or not a test performs it. In a project that has only tests, it covers those. */
export function coverageOf(tests: readonly JudgedTest[], plan: Plan, statements: Statements): FileCoverage[] {
  const reached = new Set<string>();
  for (const { summary, campaign } of tests) {
    // The fault-free run's summary lists all that the campaign could have run.
    const neverRun = campaign && new Set(campaign.coverage.neverRun.map(placeKey));
    for (const use of summary?.statements ?? [])
      if (use.reached || neverRun?.has(placeKey(use.at)) === false) reached.add(placeKey(use.at));
  }

  const testFiles = new Set(plan.tests.map(({ at }) => at.file));
  const counted = statements.all.filter(({ statement }) => !UNCOUNTED.includes(statement.kind));
  const procedures = counted.filter(({ statement }) => !testFiles.has(statement.at.file));
  const byFile = new Map<string, { line: number; text: string; ran: boolean; taken: boolean | null }[]>();
  for (const { statement, text } of procedures.length > 0 ? procedures : counted) {
    const { at } = statement;
    const response = responseOf(statement);
    const use = {
      line: at.line,
      text,
      ran: reached.has(placeKey(at)),
      taken: response ? reached.has(placeKey(response.at)) : null,
    };
    if (!byFile.get(at.file)?.push(use)) byFile.set(at.file, [use]);
  }
  return [...byFile].map(([file, uses]) => ({
    file,
    statements: tally(uses.map(({ ran }) => ran)),
    contingencies: tally(uses.flatMap(({ taken }) => taken ?? [])),
    missed: uses
      .filter(({ ran, taken }) => !ran || taken === false)
      .map(({ line, text, ran }) => ({ line, text, contingency: ran })),
  }));
}

function tally(flags: readonly boolean[]): Tally {
  return { reached: flags.filter(Boolean).length, total: flags.length };
}

export function sumOf(tallies: readonly Tally[]): Tally {
  return tallies.reduce((a, b) => ({ reached: a.reached + b.reached, total: a.total + b.total }), {
    reached: 0,
    total: 0,
  });
}
