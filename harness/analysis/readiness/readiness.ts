// The format of `readiness.json`. The page, `junit.xml` and the terminal's summary are all rendered from it.
import type { CampaignCoverage, PlanProgress, Finding, VerdictCounts } from '../../campaign/result.ts';
import type { Location } from '../../core/location.ts';
import type { Verdict } from '../../executive/record.ts';
import type { SafetyReview } from '../safety/review.ts';
import type { CaseTable } from '../cases.ts';

export type Decision = 'GO' | 'NO-GO';
export type Place = Pick<Location, 'file' | 'line'>;

export type ReasonCode =
  | 'project-error'
  | 'test-not-run'
  | 'no-tests'
  | 'test-failed'
  | 'test-skipped'
  | 'no-result'
  | 'stale-result'
  | 'unexpected-result'
  | 'campaign-incomplete'
  | 'plan-incomplete'
  | 'finding'
  | 'requirement-unchecked'
  | 'requirement-unproven'
  | 'history-unusable'
  | 'sources-changed'
  | 'runner-failed'
  | 'report-failed';

/** One cause of a NO-GO. */
export interface Reason {
  readonly code: ReasonCode;
  /** The test or the requirement that it is about, if any. */
  readonly subject: string | null;
  readonly message: string;
  /** How it came about: a chain of causes, or the failures of a finding. */
  readonly details: readonly string[];
  readonly at: Place | null;
  /** The `key` of the test that it is about, if any. */
  readonly test: string | null;
  readonly requirements: readonly string[];
}

/** Something that made the night easier to pass. It is shown beside the decision, and is no cause of a NO-GO. */
export interface Caution {
  readonly code:
    'check-edited' | 'campaign-edited' | 'withdrawn' | 'test-removed' | 'requirement-removed' | 'small-budget';
  readonly message: string;
  readonly at: Place | null;
}

export interface WarningRow {
  readonly code: string;
  readonly message: string;
  readonly hint: string;
  readonly at: Place;
  /** The keys of the tests that had it. */
  readonly tests: readonly string[];
}

export interface TestRow {
  readonly key: string;
  readonly name: string;
  readonly at: Place;
  readonly campaign: boolean;
  readonly status: 'passed' | 'failed' | 'skipped' | 'missing';
  readonly verdict: string | null;
  /** The seconds that its `AFTERMATH` states, or null. */
  readonly aftermath: number | null;
  /** The `STOP AFTER` that ends it, unless it is a recording. */
  readonly stop: { readonly at: Place; readonly text: string } | null;
  /** The whole message of its failure. */
  readonly error: string | null;
  readonly seconds: number;
  /** The path of its page in the Allure report, relative to the report's folder. */
  readonly link: string | null;
  /** The path of its as-run log, from the same folder. A test that never came to a verdict has none. */
  readonly asRun?: string | undefined;
}

/** A tagged check for which there is no evidence. */
export interface Gap {
  readonly at: Place;
  readonly lack: string;
  readonly cure: string;
}

export interface RequirementRow {
  readonly id: string;
  readonly text: string | null;
  readonly console: string | null;
  /** A requirement is `accepted` if it has its evidence, and is violated only under an `ACCEPT`. */
  readonly status: 'met' | 'accepted' | 'violated' | 'unproven';
  readonly gaps: readonly Gap[];
  /** The keys of tonight's tests: those that gave evidence, those that came to a check, and those that tripped one. */
  readonly provenBy: readonly string[];
  readonly checkedBy: readonly string[];
  readonly trippedBy: readonly string[];
  /** When a test last tripped it, tonight included; null if none ever has. */
  readonly lastTripped: string | null;
}

export interface PollRow {
  /** Null for the requirements that name no console. */
  readonly console: string | null;
  readonly decision: Decision;
  readonly requirements: number;
  readonly open: readonly string[];
  readonly accepted: readonly string[];
}

export interface MarginRow {
  readonly key: string;
  readonly at: Place;
  readonly condition: string;
  readonly tags: readonly string[];
  readonly test: string;
  /** The `APPLY` and `FAIL` statements of the campaign's run that had this margin. Other runs have none. */
  readonly failures: readonly string[];
  /** True if that campaign violated the check, and only under an `ACCEPT`. */
  readonly accepted: boolean;
  readonly of: 'value' | 'time';
  readonly margin: number;
  readonly unit: string | null;
  readonly share: number;
  readonly actual: string;
  /** The margin on each earlier night, the oldest first. It is null where it is not known. */
  readonly trend: readonly (number | null)[];
}

/** The `VERIFY` or `ALWAYS` of a finding, as it was when it failed. */
export interface RecordedCheck {
  readonly text: string;
  /** The statement by which a replay could make it itself; null if it means nothing outside its place. */
  readonly alone: string | null;
  /** A digest of its surroundings, or null if an earlier release recorded it. */
  readonly setting: string | null;
  /** A digest of each check of its kind in that setting, itself included. */
  readonly peers: readonly string[];
  readonly limits: readonly RecordedLimit[];
}

/** A plant variable that a check uses as a limit. */
export interface RecordedLimit {
  readonly name: string;
  /** A digest of its first value, and of the statements that set it. */
  readonly setting: string;
  /** The value that the check met, as GOAL text; null if the sources do not tell. */
  readonly value: string | null;
}

/** The campaign of a finding, as it was when that last failed. */
export interface RecordedCampaign {
  /** The campaign's own program, and then the programs of test files that it performs. */
  readonly programs: readonly { readonly name: string; readonly file: string; readonly text: string }[];
  /** A digest of its own statements, which a new name or header does not change. */
  readonly body: string;
  /** The names of all the programs that it performs. */
  readonly performs: readonly string[];
}

/** A finding as it is followed from night to night. */
export interface TrackedFinding extends Pick<Finding, 'faults' | 'values'> {
  /** What `goal withdraw` takes. It stays the same until the finding is closed. */
  readonly id: string;
  /** What tells it from other findings: its verdict, its check and its failed variables. */
  readonly key: string;
  readonly test: string;
  readonly verdict: Verdict;
  readonly reason: string;
  readonly at: Place;
  readonly tags: readonly string[];
  readonly variables: readonly string[];
  readonly statements: readonly string[];
  readonly replay: string;
  /** The `statements` by which earlier nights came upon it. Those must pass too. */
  readonly variants: readonly (readonly string[])[];
  readonly firstSeen: string;
  readonly check: RecordedCheck | null;
  /**
   * This and `sourcesHash` are null if the first release recorded the finding. The hash is that of the sources on which
   * it last failed.
   */
  readonly campaign: RecordedCampaign | null;
  readonly sourcesHash: string | null;
}

export interface FindingRow extends TrackedFinding {
  /** A finding is `check-edited` if its replay passes, but has not been shown to pass under the check that it had. */
  readonly status: 'new' | 'known' | 'check-edited' | 'fixed' | 'withdrawn';
  /** What its replay showed, or who withdrew it and why. */
  readonly remark: string | null;
  /** False if it is here only because its replay was run again. */
  readonly foundTonight: boolean;
  /** The reason of its `ACCEPT`. */
  readonly accepted: string | null;
}

export interface AcceptedRisk {
  readonly test: string;
  readonly at: Place;
  readonly variables: readonly string[];
  readonly tag: string;
  readonly reason: string;
  /** The open findings that it covers. A plain test that violates it counts as one. */
  readonly findings: number;
}

export interface CampaignRow extends Pick<CampaignCoverage, 'modes' | 'stretches'> {
  readonly test: string;
  readonly seed: number;
  readonly tolerate: number;
  readonly plan: PlanProgress | null;
  readonly runs: number;
  /** Those of them that earlier nights made, on the same sources. */
  readonly earlierRuns: number;
  readonly verdicts: VerdictCounts;
  readonly pairs: { readonly possible: number; readonly tried: number } | null;
  readonly review: SafetyReview;
}

export interface Tally {
  readonly reached: number;
  readonly total: number;
}

export interface FileCoverage {
  readonly file: string;
  readonly statements: Tally;
  readonly contingencies: Tally;
  readonly missed: readonly { readonly line: number; readonly text: string; readonly contingency: boolean }[];
}

export interface Mutants {
  readonly total: number;
  /** How many mutants there was time to try, less any that did not compile. */
  readonly tried: number;
  /** The mutants that no test noticed, including those whose statement no run came to. */
  readonly survivors: readonly { readonly at: Place; readonly change: string; readonly reached: boolean }[];
}

/** A declared failure mode that the campaigns do not try in full. */
export interface UnplannedMode {
  readonly plant: string;
  readonly name: string;
  readonly words: string;
  /** Its kind and ranges, or why it cannot be tried. */
  readonly text: string;
  /** A campaign has it, but at only some of its amounts, times or durations. */
  readonly inPart: boolean;
  /** Where it is declared. */
  readonly at: Place;
}

export interface Certificate {
  /** ISO 8601, in UTC. */
  readonly started: string;
  readonly seconds: number;
  /** The commit is `modified` if the working tree differs from it. It is null outside git. */
  readonly commit: { readonly id: string; readonly modified: boolean } | null;
  readonly harness: string;
  readonly runtime: string;
  readonly seed: number;
  readonly budget: string;
  /** The SHA-256 of all the sources together. `sources` has that of each file. */
  readonly sourcesHash: string;
  readonly sources: Readonly<Record<string, string>>;
}

export interface Change {
  readonly tone: 'worse' | 'better' | 'neutral';
  readonly what: string;
  readonly items: readonly string[];
}

export interface PastNight {
  readonly started: string;
  readonly decision: Decision;
}

export interface Readiness {
  readonly version: 1;
  readonly decision: Decision;
  /** Empty if and only if the decision is GO. */
  readonly reasons: readonly Reason[];
  readonly cautions: readonly Caution[];
  readonly warnings: readonly WarningRow[];
  readonly title: string;
  readonly notes: readonly string[];
  readonly changes: readonly Change[];
  /** The earlier nights, the oldest first. */
  readonly nights: readonly PastNight[];
  readonly acceptedRisks: readonly AcceptedRisk[];
  readonly poll: readonly PollRow[];
  readonly tests: readonly TestRow[];
  readonly requirements: readonly RequirementRow[];
  /** The thinnest margin is first, but those of clocks and of the tests' own untagged checks come after all others. */
  readonly margins: readonly MarginRow[];
  /** One for each program with `CASES`. It is absent if there is none. */
  readonly cases?: readonly CasesRow[];
  readonly findings: readonly FindingRow[];
  readonly campaigns: readonly CampaignRow[];
  /** The plans of all the campaigns together, or null if there are none. */
  readonly plan: PlanProgress | null;
  readonly unplannedModes: readonly UnplannedMode[];
  readonly coverage: readonly FileCoverage[];
  readonly mutants: Mutants | null;
  readonly certified: Certificate;
  /** The path of the Allure report, relative to the report's folder. */
  readonly allure: string | null;
}

export const ALLURE_PAGE = 'allure/index.html';

export function linkTo(allureId: string | undefined): string | null {
  return allureId === undefined ? null : `${ALLURE_PAGE}#${allureId}`;
}

export function reason(code: ReasonCode, message: string, rest: Partial<Reason> = {}): Reason {
  return { code, subject: null, message, details: [], at: null, test: null, requirements: [], ...rest };
}

export function isOpen({ status }: FindingRow): boolean {
  return status === 'new' || status === 'known';
}

export const AS_RUN_FOLDER = 'as-run';

export interface CasesRow extends CaseTable {
  readonly at: Place;
  readonly campaign: boolean;
}
