// Declares what the running of one GOAL test takes and gives.
import type { CampaignResult } from '../../campaign/result.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { TestEntry } from '../../goal/check/check.ts';
import type { Prepared } from '../../project/prepared.ts';
import type { Project } from '../../project/project.ts';
import type { Evidence } from '../../report/allure/evidence.ts';
import type { Deadline } from '../../run/deadline.ts';
import type { CampaignSettings } from './campaign-settings.ts';
import type { TestFailure } from './test-failure.ts';

export interface TestOptions extends Deadline {
  /** `brief` records only the tests that fail, by running them again. `full` records every test. */
  readonly detail?: 'brief' | 'full' | undefined;
  /** With `full`, how many of each test's thinnest margins to plot. Each costs a rerun. */
  readonly marginPlots?: number | undefined;
  /** With `full`, the folder in which the as-run log of each test is saved. */
  readonly asRun?: string | undefined;
  /** With `brief`, whether to record the findings that fail a campaign, whose steps and plots only Allure shows. */
  readonly allure?: boolean | undefined;
  readonly campaigns?: CampaignSettings | undefined;
}

export interface TestResult extends Evidence {
  /** The error for the test runner to throw, or undefined if the test passed. */
  readonly failure: TestFailure | undefined;
  /** It is set if the test is a campaign. */
  readonly campaign?: CampaignResult;
}

/** A test whose sources have been checked and compiled. */
export interface ReadyTest {
  readonly project: Project;
  readonly test: TestEntry;
  readonly prepared: Prepared;
  /** The checker's warnings. */
  readonly diagnostics: readonly Diagnostic[];
}
