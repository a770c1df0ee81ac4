// Renders a campaign's findings and its conclusion for a terminal.
import type { CampaignResult, Finding, VerdictCounts } from '../../campaign/result.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { describeLocation } from '../../core/location.ts';
import { countOf, grouped } from '../../core/words.ts';
import { formatMoment } from '../../analysis/wording.ts';
import { PLAIN, printable, type Colors } from './colors.ts';

export const indent = (lines: readonly string[]) => lines.map((line) => `  ${line}`);

export function formatFinding(finding: Finding, colors: Colors = PLAIN): string {
  const { verdict, location, tags, reason, statements, accepted, refined, minimal, replayed, run, count } = finding;
  const title =
    accepted === null ? colors.red(verdict.toUpperCase()) : colors.yellow(`ACCEPTED ${verdict.toUpperCase()}`);
  const place = [describeLocation(location), ...tags.map((tag) => `[${tag}]`)].join(' ');
  const notes = [
    accepted !== null && `Accepted: ${accepted}`,
    accepted !== null && `It absorbed ${finding.modes.join('; ')}`,
    refined?.vanished &&
      `It vanishes at steps ${refined.refinement} times shorter, where the run ends ${refined.verdict}. The steps may be its cause.`,
    !minimal && 'Shrinking ran out of runs, so not all of these may be needed.',
    !replayed && 'Its replay did not repeat it.',
  ].filter((note) => note !== false && note !== undefined);
  return [
    `${colors.bold(title)} at ${formatMoment(finding)}, ${printable(place)}`,
    ...indent([
      printable(reason),
      ...indent(
        statements.length > 0 ? statements.map((text) => colors.cyan(printable(text))) : ['(with nothing failed)'],
      ),
      ...notes.map((note) => colors.yellow(printable(note))),
      colors.dim(`First in run ${run}; seen in ${countOf(count, 'run')}.`),
    ]),
  ].join('\n');
}

/** The findings that fail the campaign come first, and among them the simplest. */
export function inOrderOfConcern({ findings }: CampaignResult): Finding[] {
  const rank = ({ accepted, verdict }: Finding) => (accepted === null ? 0 : 2) + (verdict === 'hazard' ? 0 : 1);
  return findings.toSorted((a, b) => rank(a) - rank(b) || a.faults.length - b.faults.length);
}

export function formatCounted({ counted }: CampaignResult): string {
  return counted
    .map(
      ({ verdict, location, runs }) =>
        `Only counted, not shrunk: ${countOf(runs, 'run')} that ended ${verdict} at ${printable(describeLocation(location))}.`,
    )
    .join('\n');
}

export function formatVerdictCounts(verdicts: VerdictCounts): string {
  return Object.entries(verdicts)
    .map(([verdict, count]) => `${grouped(count)} ${verdict}`)
    .join(', ');
}

/** The errors that say what a campaign claims and did not try. */
export function unmetClaimsOf({ diagnostics }: CampaignResult): Diagnostic[] {
  return diagnostics.filter(({ severity }) => severity === 'error');
}

/** One sentence that claims no more than was run. */
export function describeCampaign(campaign: CampaignResult): string {
  const { findings, runs, incomplete, seed, counted } = campaign;
  const shortfall = incomplete?.message ?? unmetClaimsOf(campaign).map(({ message }) => `${message}.`)[0];
  const accepted = findings.filter((finding) => finding.accepted !== null).length;
  const open = findings.length - accepted;
  let found = open > 0 ? countOf(open, 'finding') : 'no finding';
  if (open === 0 && counted.length > 0) found = 'failing runs that were not shrunk';
  const known = accepted > 0 ? `, beside ${accepted} accepted,` : '';
  return `${found}${known} in ${countOf(runs, 'run')} with seed ${seed}.${shortfall ? ` ${printable(shortfall)}` : ''}`;
}
