// Runs the replays of one finding on a campaign, and says whether all of them pass.
import { TimeoutError } from 'p-timeout';
import type { Risk } from '../../../analysis/readiness/evidence.ts';
import type { TrackedFinding } from '../../../analysis/readiness/readiness.ts';
import type { Outcome } from '../../../executive/record.ts';
import { headerOf, programsRunIn, Unrunnable, type Subject } from './subject.ts';

/**
 * What the replays of one finding showed. `failure` says why one did not pass. With no failure, `risk` is the `ACCEPT`
 * that one needed, if any.
 */
export interface Result {
  readonly failure?: string | undefined;
  /** Whether the failure is that they could not be run at all. */
  readonly isUnknown?: boolean;
  readonly risk?: Risk | undefined;
  /** The names of the programs that they came to. */
  readonly programs: readonly string[];
}

export const isFailure = ({ failure, risk }: Result) => failure !== undefined || risk !== undefined;

/**
 * Replays the finding and each of its variants, by default under the header that it had. An `ACCEPT` lets a run go on,
 * so what lies behind an accepted violation is judged too.
 */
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

/**
 * The header that a replay would get tonight, but with the `EXPECT` that it had. To drop `WITHOUT SCRUB` narrows what a
 * campaign claims, and must close no finding.
 */
export async function presentHeader({ statements, replay }: TrackedFinding, subject: Subject): Promise<string[]> {
  const header = await subject.header(statements.length === 0);
  const expectation = headerOf(replay).filter((line) => line.startsWith('EXPECT'));
  return statements.length === 0 ? header : [...header.filter((line) => !line.startsWith('EXPECT')), ...expectation];
}
