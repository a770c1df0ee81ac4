// What a decision is made from. The plan is drawn up from the sources before anything runs.
import type { CampaignResult } from '../../campaign/result.ts';
import type { TestEntry } from '../../checker/program/check.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { Location } from '../../core/location.ts';
import type { GoalFile } from '../../syntax/goal/tree.ts';
import type { Requirement } from '../../syntax/table/tree.ts';
import type { TestSummary } from '../summary.ts';
import type { Certificate, Mutants, TrackedFinding } from './readiness.ts';

export interface PlannedTest extends TestEntry {
  readonly key: string;
  /** The hash of the sources that it must run on. */
  readonly sourcesHash: string;
  /** What its header states. Undefined also if it has errors. */
  readonly aftermath: number | undefined;
  readonly runs: number | undefined;
}

export interface Plan {
  readonly tests: readonly PlannedTest[];
  /** The Vitest files that import the package. */
  readonly scripts: readonly string[];
  readonly requirements: readonly Requirement[];
  readonly goalFiles: readonly GoalFile[];
  /** Those of `goal check`. */
  readonly diagnostics: readonly Diagnostic[];
}

/** What Vitest said of one test, and what the test left behind. */
export interface TestReport {
  readonly file: string;
  readonly name: string;
  /** Of a test in a Vitest file. */
  readonly line?: number | undefined;
  readonly state: 'passed' | 'failed' | 'skipped' | 'pending';
  readonly error?: string | undefined;
  readonly seconds: number;
  readonly sourcesHash?: string | undefined;
  readonly summary?: TestSummary | undefined;
  readonly campaign?: CampaignResult | undefined;
}

/** Something that went wrong with the night itself. */
export interface Mishap {
  readonly code: 'runner-failed' | 'report-failed' | 'sources-changed' | 'history-unusable';
  readonly details?: readonly string[];
  readonly message: string;
}

/** What became of an earlier finding that tonight's search did not come upon. */
export interface Recheck {
  readonly finding: TrackedFinding;
  /** `withdrawn`: its campaign is gone, or no longer lets those variables fail in that way. */
  readonly outcome: 'fails' | 'passes' | 'withdrawn';
  /** Those of the check at which it fails tonight, by which an `ACCEPT` may cover it. */
  readonly tags?: readonly string[];
}

export interface Evidence {
  readonly title: string;
  readonly certificate: Certificate;
  readonly plan: Plan;
  readonly reports: readonly TestReport[];
  readonly mishaps: readonly Mishap[];
  readonly rechecks: readonly Recheck[];
  /** For each test's key, its page in the Allure report. Null if there is no such report. */
  readonly allureIds: ReadonlyMap<string, string> | null;
  readonly mutants: Mutants | null;
  /** Worth saying, and no cause for NO-GO. */
  readonly notes: readonly string[];
}

/** It stays the same when lines move, so it also finds a test in the history. */
export function testKey(file: string, name: string): string {
  return `${file}#${name}`;
}

export function placeOf({ file, line }: Pick<Location, 'file' | 'line'>): Pick<Location, 'file' | 'line'> {
  return { file, line };
}
