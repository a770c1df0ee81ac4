// Finds which of tonight's campaigns a finding of an earlier night belongs to.
import { nameIn, type PlannedTest } from '../../../analysis/readiness/evidence.ts';
import type { WrittenCampaign } from '../../../analysis/readiness/origin.ts';
import type { RecordedCampaign, TrackedFinding } from '../../../analysis/readiness/readiness.ts';
import type { WrittenStatement } from '../../../analysis/readiness/statements.ts';

export interface Candidate {
  readonly test: PlannedTest;
  readonly written: WrittenCampaign;
  readonly record: RecordedCampaign;
  /** No test had its name on the last night. */
  readonly isNew: boolean;
}

export interface CampaignMatch extends Candidate {
  /**
   * Whether it has the campaign's name or its statements. If not, it may be the campaign renamed and edited, or another
   * that is like it.
   */
  readonly isSure: boolean;
}

/**
 * Finds the finding's campaign, wherever it has moved and whatever it is now called. The result is undefined if it is
 * gone.
 */
export function matchCampaign(finding: TrackedFinding, candidates: readonly Candidate[]): CampaignMatch | undefined {
  const ordered = candidates.toSorted(
    (a, b) => Number(b.test.key === finding.test) - Number(a.test.key === finding.test),
  );
  const isNamesake = ({ test }: Candidate) => test.name === nameIn(finding.test);
  const isUnchanged = ({ record }: Candidate) => record.body === finding.campaign?.body;
  const sure =
    ordered.find((each) => isUnchanged(each) && isNamesake(each)) ??
    ordered.find((each) => isUnchanged(each) && each.isNew) ??
    ordered.find(isNamesake);
  const match = sure ?? ordered.find((each) => each.isNew && isAlike(finding, each));
  return match && { ...match, isSure: sure !== undefined };
}

/** Whether a campaign makes the finding's check, and performs all that the finding's campaign performed. */
export function isAlike(finding: TrackedFinding, { written, record }: Candidate): boolean {
  const performs = finding.campaign?.performs ?? [];
  return checkOf(finding, written) !== undefined && performs.every((name) => record.performs.includes(name));
}

/** The statement of a campaign that a finding's key names. */
export function checkOf({ key }: TrackedFinding, written: WrittenCampaign): WrittenStatement | undefined {
  const [, identity = ''] = JSON.parse(key) as string[];
  return written.find(identity);
}
