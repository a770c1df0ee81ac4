// Describes what one night hands on to the next, and extracts that from a night's report.
import { isOpen, type PastNight, type Readiness, type TrackedFinding } from './readiness.ts';

export interface RecordedNight extends PastNight {
  readonly commit: string | null;
  readonly seed: number;
  readonly margins: Readonly<Record<string, number>>;
}

/** How things stood after the last night. */
export interface Standing {
  /** For each test's key, whether it passed. */
  readonly tests: Readonly<Record<string, boolean>>;
  readonly sources: Readonly<Record<string, string>>;
  /** The findings that are open, and those that pass only under an edited check. */
  readonly findings: readonly TrackedFinding[];
  readonly requirements: readonly string[];
  /** For each requirement, when it last tripped. */
  readonly tripped: Readonly<Record<string, string>>;
}

export interface PastNights {
  /** The oldest night is first. */
  readonly nights: readonly RecordedNight[];
  readonly standing: Standing;
}

export const NO_PAST_NIGHTS: PastNights = {
  nights: [],
  standing: { tests: {}, sources: {}, findings: [], requirements: [], tripped: {} },
};

export function nightOf({ certified, decision, margins }: Readiness): RecordedNight {
  return {
    started: certified.started,
    decision,
    commit: certified.commit?.id ?? null,
    seed: certified.seed,
    margins: Object.fromEntries(margins.map(({ key, margin }) => [key, margin])),
  };
}

export function standingOf({ tests, certified, findings, requirements }: Readiness): Standing {
  return {
    tests: Object.fromEntries(tests.map(({ key, status }) => [key, status === 'passed'])),
    sources: certified.sources,
    findings: findings
      .filter((finding) => isOpen(finding) || finding.status === 'check-edited')
      .map(({ status, foundTonight, accepted, remark, ...tracked }) => tracked),
    requirements: requirements.map(({ id }) => id),
    tripped: Object.fromEntries(
      requirements.flatMap(({ id, lastTripped }) => (lastTripped ? [[id, lastTripped]] : [])),
    ),
  };
}
