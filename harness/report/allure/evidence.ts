// Declares what is known of a test that has been run.
import type { Recording } from '../../analysis/recording/recorder.ts';
import type { TestSummary } from '../../analysis/summary.ts';
import type { Cause } from '../../analysis/why/cause.ts';
import type { Finding } from '../../campaign/result.ts';
import type { Outcome } from '../../executive/record.ts';

export interface Attachment {
  readonly name: string;
  readonly type: 'image/svg+xml' | 'text/plain';
  readonly text: string;
}

export interface RunEvidence {
  readonly outcome?: Outcome | undefined;
  readonly recording?: Recording | undefined;
  readonly attachments: readonly Attachment[];
}

/** The run of a finding's replay. It has no outcome if it was not made, or did not repeat the finding. */
export interface FindingEvidence extends RunEvidence {
  readonly finding: Finding;
  readonly why: readonly Cause[];
}

/** In a campaign, the run that this tells of is the fault-free one. */
export interface Evidence extends RunEvidence {
  readonly summary: TestSummary;
  /** Only a campaign has this. The gravest finding is first. */
  readonly underFailures?: { readonly covered: string; readonly findings: readonly FindingEvidence[] };
}
