// The types of all that a night's decision is made from. The plan is drawn up from the sources before anything runs.
import type { CampaignResult } from '../../campaign/result.ts';
import type { TestEntry } from '../../goal/check/check.ts';
import type { Definition } from '../../goal/check/directory.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { Location } from '../../core/location.ts';
import type { GoalFile } from '../../goal/syntax/tree.ts';
import type { Requirement } from '../../formats/table/tree.ts';
import type { TestSummary } from '../summary.ts';
import type { Limit } from './limits.ts';
import type {
  AcceptedRisk,
  Certificate,
  FindingRow,
  Mutants,
  Reason,
  TestRow,
  TrackedFinding,
  UnplannedMode,
} from './readiness.ts';

export type Risk = Omit<AcceptedRisk, 'test' | 'findings'>;

export interface PlannedTest extends TestEntry {
  readonly key: string;
  /** The hash of the sources that it must run on. */
  readonly sourcesHash: string;
  /** The `AFTERMATH` and the `RUNS` that its header states. They are also undefined if the test has errors. */
  readonly aftermath: number | undefined;
  readonly runs: number | undefined;
  readonly risks: readonly Risk[];
  /** For a campaign, its own program and all that it performs. For a plain test it is empty. */
  readonly programs: readonly Definition[];
  readonly isRecording: boolean;
  /** The variables that one of its checks uses as limits. */
  readonly limitsAt: (check: Location) => readonly Limit[];
}

export interface Plan {
  readonly tests: readonly PlannedTest[];
  /** The Vitest files that import the package. */
  readonly scripts: readonly string[];
  readonly requirements: readonly Requirement[];
  readonly goalFiles: readonly GoalFile[];
  readonly unplannedModes: readonly UnplannedMode[];
  /** The errors and warnings of `goal check`. */
  readonly diagnostics: readonly Diagnostic[];
}

/** What Vitest said of one test, and what the test left behind. */
export interface TestReport {
  readonly file: string;
  readonly name: string;
  /** The line of a test in a Vitest file. */
  readonly line?: number | undefined;
  readonly state: 'passed' | 'failed' | 'skipped' | 'pending';
  readonly error?: string | undefined;
  readonly seconds: number;
  readonly sourcesHash?: string | undefined;
  readonly summary?: TestSummary | undefined;
  readonly campaign?: CampaignResult | undefined;
  /** The warnings of the runs that a test in a Vitest file made. */
  readonly warnings?: readonly Diagnostic[] | undefined;
}

/** A planned test, with those of its results that count. */
export interface JudgedTest {
  readonly row: TestRow;
  /** Why it did not pass. A campaign's findings are reasons of their own, and are not here. */
  readonly reasons: readonly Reason[];
  readonly summary?: TestSummary | undefined;
  readonly campaign?: CampaignResult | undefined;
  /** The warnings of the runs that a test in a Vitest file made. */
  readonly warnings?: readonly Diagnostic[] | undefined;
}

/** Something that went wrong with the night itself. */
export interface InfrastructureError {
  readonly code: 'runner-failed' | 'report-failed' | 'sources-changed' | 'history-unusable';
  readonly details?: readonly string[];
  readonly message: string;
}

/** What the replay of an earlier night's finding showed. The `finding` is brought up to date. */
export interface Recheck extends Pick<FindingRow, 'accepted' | 'remark'> {
  readonly finding: TrackedFinding;
  readonly status: 'known' | 'check-edited' | 'fixed';
}

/** A person's word that a finding no longer applies. */
export interface Withdrawal {
  readonly id: string;
  /** A description of the finding, for whoever reads the file. */
  readonly finding: string;
  readonly by: string;
  /** ISO 8601, in UTC. */
  readonly at: string;
  readonly why: string;
}

export interface Evidence {
  readonly title: string;
  readonly certificate: Certificate;
  readonly plan: Plan;
  readonly reports: readonly TestReport[];
  readonly infrastructureErrors: readonly InfrastructureError[];
  readonly rechecks: readonly Recheck[];
  readonly withdrawals: readonly Withdrawal[];
  /** For each test's key, its page in the Allure report. Null if there is no such report. */
  readonly allureIds: ReadonlyMap<string, string> | null;
  readonly mutants: Mutants | null;
  /** Remarks that are shown on the page, and are no cause for NO-GO. */
  readonly notes: readonly string[];
}

/** A test's key stays the same when lines move, so it also finds the test in the history. */
export function testKey(file: string, name: string): string {
  return `${file}#${name}`;
}

export function nameIn(key: string): string {
  return key.slice(key.search(/(?<=\.(goal|[cm]?[jt]sx?))#/i) + 1);
}

export function placeOf({ file, line }: Pick<Location, 'file' | 'line'>): Pick<Location, 'file' | 'line'> {
  return { file, line };
}
