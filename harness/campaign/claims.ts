import type { Diagnostic } from '../core/diagnostic.ts';
import * as problem from '../core/diagnostics/campaigns.ts';
import type { Coverage } from './coverage.ts';
import { modeText } from './replay.ts';
import type { FailureSpace } from './space.ts';

/** An error for each thing that a campaign's header claims, and that its runs did not try. */
export function unmetClaims(space: FailureSpace, coverage: Coverage): Diagnostic[] {
  const { tolerate, tolerateAt, dispersions } = space.header;
  const { mostFaults, unjudgedScrub, hasVaried, missed } = coverage;
  const untried = space.modes.filter((mode) => coverage.runsOf(mode) === 0);
  // A mode that cannot begin is the likelier cause, and has another cure than more runs.
  const first = untried.find((mode) => space.onsets(mode).low > space.horizon) ?? untried[0];
  const errors: Diagnostic[] = [];
  if (first !== undefined) {
    const endsAt = space.onsets(first).low > space.horizon ? space.horizon : undefined;
    errors.push(
      problem.modesNotTried(space.mode(first).at, untried.length, modeText(space, first), endsAt, runsNeeded(space)),
    );
  }
  if (space.modes.length > 0 && tolerate > 1 && mostFaults < tolerate)
    errors.push(problem.faultsNotTried(tolerateAt, tolerate, mostFaults, space.most, runsNeeded(space)));
  if (dispersions[0] && !hasVaried) errors.push(problem.neverVaried(dispersions[0].at));
  if (unjudgedScrub) errors.push(problem.scrubNotJudged(unjudgedScrub.at));
  return [...errors, ...missed.map(({ at, text }) => problem.neverRanInCampaign(at, text))];
}

/** The fault-free run, one for each mode, and one with as many faults as are tolerated. */
export function runsNeeded({ header }: Pick<FailureSpace, 'header'>): number {
  return 1 + Math.max(1, header.modes.length) + Number(header.tolerate > 1);
}
