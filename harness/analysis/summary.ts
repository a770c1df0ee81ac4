// Sums up one test's run as plain data, which can be sent between processes and shown among many others.
import type { CampaignCoverage } from '../campaign/result.ts';
import type { Diagnostic } from '../core/diagnostic.ts';
import { placeKey, type Location } from '../core/location.ts';
import { CHECKS, type Outcome, type StatementInfo, type Verdict } from '../executive/record.ts';
import { contingenciesIn } from '../goal/bytecode/statement-table.ts';
import type { Lockstep } from '../links/controller/lockstep.ts';
import { marginOfAlways, type Margin } from './recording/margin.ts';
import type { Recording } from './recording/recorder.ts';
import type { Timeline } from './recording/timeline.ts';
import type { Cause } from './why/cause.ts';

export interface RequirementUse {
  readonly id: string;
  /** A statement with this tag ran. */
  readonly reached: boolean;
  /** A `VERIFY` or a branch with this tag was decided, an `ALWAYS` or a `WHENEVER` armed, or a `SCRUB` made. */
  readonly checked: boolean;
  /** One of them failed, fired or scrubbed. */
  readonly tripped: boolean;
  /** One of them failed under an `ACCEPT`. */
  readonly accepted: boolean;
}

export interface CheckMargin extends Margin {
  readonly at: Location;
  readonly statement: string;
  readonly tags: readonly string[];
  /** In a campaign, the `APPLY` and `FAIL` statements of the run that had this margin. */
  readonly failures?: readonly string[];
}

/** One statement of the sources, however many ways it was performed. */
export interface StatementUse {
  readonly at: Location;
  readonly kind: StatementInfo['kind'];
  readonly reached: number;
  /** For a `VERIFY ... ELSE`, a `WHENEVER` and an `ON SCRUB`: how often its action ran. Null for the others. */
  readonly contingency: number | null;
}

/** All that a page about many tests needs of one of them. Plain JSON, of a size bounded by the program's. */
export interface TestSummary {
  readonly version: 1;
  readonly program: string;
  readonly at: Location;
  readonly passed: boolean;
  /** The verdict is `invalid` if the test has errors and never ran, and `stopped` if it ran out of wall time. */
  readonly verdict: Verdict | 'invalid' | 'stopped';
  /** For a run that did not pass, the failure's first line; else the verdict's reason, if it has one. */
  readonly reason: string | null;
  readonly location: Location | null;
  readonly diagnostics: readonly Diagnostic[];
  readonly requirements: readonly RequirementUse[];
  /** The tagged checks that gave evidence. */
  readonly proven: readonly Location[];
  /** The tagged `VERIFY`s that were false, and whose `ELSE` did no more than print. */
  readonly ignored: readonly Location[];
  /** The thinnest margin is first. */
  readonly margins: readonly CheckMargin[];
  readonly statements: readonly StatementUse[];
  /** Null if there was no run to its end. */
  readonly timeline: Timeline | null;
  readonly why: readonly Cause[];
  /** The name of the file that has its as-run log, if one was written. */
  readonly asRun?: string;
  /** Only a test that has controllers has this. */
  readonly lockstep?: Lockstep;
  /** Only a sweep has this: how many of its runs were made in earlier sittings. */
  readonly earlierRuns?: number;
}

export type RunFindings = Pick<
  TestSummary,
  'requirements' | 'proven' | 'ignored' | 'margins' | 'statements' | 'timeline'
>;

export const NO_FINDINGS: RunFindings = {
  requirements: [],
  proven: [],
  ignored: [],
  margins: [],
  statements: [],
  timeline: null,
};

const MAX_MARGINS = 50;

export function findingsOf(outcome: Outcome, recording: Recording): RunFindings {
  const margins = outcome.statements.flatMap(({ id, at, text, tags }) => {
    const margin = recording.checks.get(id)?.margin;
    return margin ? [{ ...margin, at, statement: text, tags }] : [];
  });
  return {
    ...requirementsOf(outcome),
    margins: thinnestOf(margins),
    statements: statementsOf(outcome),
    timeline: recording.timeline,
  };
}

export function thinnestOf(margins: readonly CheckMargin[]): CheckMargin[] {
  return margins.toSorted((a, b) => a.share - b.share).slice(0, MAX_MARGINS);
}

/** The least margin of each `ALWAYS` in any run of a campaign. */
export function marginsOfCampaign(
  { closestCalls }: CampaignCoverage,
  statements: readonly StatementInfo[],
): CheckMargin[] {
  return closestCalls.flatMap((call) => {
    const info = statements[call.statement];
    const margin = info && marginOfAlways(call, call.violated, info);
    return margin ? [{ ...margin, at: info.at, statement: info.text, tags: info.tags, failures: call.statements }] : [];
  });
}

export function requirementsOf(outcome: Outcome): Pick<TestSummary, 'requirements' | 'proven' | 'ignored'> {
  const { statements, coverage, undecided } = outcome;
  const uses = new Map<string, RequirementUse>();
  for (const { id, kind, tags } of statements) {
    const reached = Boolean(coverage.reached[id]);
    // A VERIFY or a branch that a scrub cut short was reached, and checked nothing.
    const checked = reached && (!undecided.includes(id) || outcome.proven.includes(id)) && CHECKS.includes(kind);
    const tripped = checked && (kind === 'scrub' || (kind !== 'branch' && Boolean(coverage.tripped[id])));
    for (const tag of tags) {
      const before = uses.get(tag) ?? { reached, checked, tripped };
      uses.set(tag, {
        id: tag,
        reached: reached || before.reached,
        checked: checked || before.checked,
        tripped: tripped || before.tripped,
        accepted: outcome.accepted.some((violation) => violation.tags.includes(tag)),
      });
    }
  }
  const ignored = outcome.ignored.map((id) => statements[id]!.at);
  // A subroutine is compiled once for each variable that it is given, and a copy that was true does not excuse another.
  const spoilt = new Set(ignored.map(placeKey));
  const proven = outcome.proven.map((id) => statements[id]!.at).filter((at) => !spoilt.has(placeKey(at)));
  return { requirements: [...uses.values()], proven, ignored };
}

function statementsOf({ statements, coverage }: Outcome): StatementUse[] {
  const firstOfAction = contingenciesIn(statements);
  const uses = new Map<string, StatementUse>();
  for (const { id, kind, at } of statements) {
    const action = firstOfAction.get(id);
    const isContingent = action !== undefined;
    const taken = kind === 'onScrub' ? coverage.reached[action ?? id] : coverage.tripped[id];
    const key = placeKey(at);
    const before = uses.get(key);
    uses.set(key, {
      at: { file: at.file, line: at.line, column: at.column },
      kind,
      reached: (before?.reached ?? 0) + (coverage.reached[id] ?? 0),
      contingency: isContingent ? (before?.contingency ?? 0) + (taken ?? 0) : null,
    });
  }
  return [...uses.values()];
}
