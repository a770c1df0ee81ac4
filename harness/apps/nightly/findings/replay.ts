// Runs the replays of one finding on a campaign, and says whether all of them pass.
import { TimeoutError } from 'p-timeout';
import type { Risk } from '../../../analysis/readiness/evidence.ts';
import type { TrackedFinding } from '../../../analysis/readiness/readiness.ts';
import type { Outcome } from '../../../executive/record.ts';
import { headerOf, programsRunIn, Unrunnable, type Subject } from './subject.ts';

/** What the replays of one finding showed: why one did not pass or, with no `failure`, the `ACCEPT` that one needed. */
export interface Result {
  readonly failure?: string | undefined;
  /** The failure is that they could not be run. */
  readonly isUnknown?: boolean;
  readonly risk?: Risk | undefined;
  /** The names of the programs that they came to. */
  readonly programs: readonly string[];
}

export const isFailure = ({ failure, risk }: Result) => failure !== undefined || risk !== undefined;

/** By default under the header that the replay had. Every variant must pass. An `ACCEPT` lets a run go on, so what lies behind an accepted violation is judged too. */
export async function replayAll(
  finding: TrackedFinding,
  subject: Subject,
  risks: readonly Risk[],
  header = async () => headerOf(finding.replay),
): Promise<Result> {
  let risk: Risk | undefined;
  const programs: string[] = [];
  try {
    for (const statements of [finding.statements, ...finding.variants]) {
      const outcome = await subject.replay({ header: await header(), risks, statements });
      programs.push(...programsRunIn(outcome));
      if (!outcome.passed) return { failure: whyNot(outcome), programs };
      for (const { statement, tags, reason } of outcome.accepted) {
        const isOwn =
          outcome.statements[statement]!.text === finding.check?.text || tags.some((tag) => finding.tags.includes(tag));
        const covering = risks.find(
          ({ variables, tag }) => variables.length === finding.variables.length && tags.includes(tag),
        );
        if (isOwn && !covering) return { failure: reason, programs };
        if (isOwn) risk = covering;
      }
    }
    return { risk, programs };
  } catch (error) {
    if (!(error instanceof Unrunnable || error instanceof TimeoutError)) throw error;
    return { failure: error.message, isUnknown: true, programs };
  }
}

function whyNot({ whyNot, reason }: Outcome): string {
  return (whyNot?.cause === 'verdict' && reason) || (whyNot?.message ?? '');
}

/** To drop `WITHOUT SCRUB` narrows what a campaign claims, and that closes no finding. */
export async function presentHeader({ statements, replay }: TrackedFinding, subject: Subject): Promise<string[]> {
  const header = await subject.header(statements.length === 0);
  const expectation = headerOf(replay).filter((line) => line.startsWith('EXPECT'));
  return statements.length === 0 ? header : [...header.filter((line) => !line.startsWith('EXPECT')), ...expectation];
}
