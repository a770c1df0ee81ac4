// Renders how a run ended, as a headline and a list of facts.
import { describeLocation } from '../../core/location.ts';
import { stepName } from '../../core/slips.ts';
import { isUntested, type CheckResult, type Outcome } from '../../executive/record.ts';
import { likeliestChains, formatChain, type Cause } from '../../analysis/why/cause.ts';
import { describeFailure, describeMargin, formatElapsed, formatMoment } from '../../analysis/wording.ts';
import { PLAIN, printable, type Colors } from './colors.ts';

export type Fact = readonly [label: string, lines: readonly string[]];

const MAX_LINES = 8;

/** One line that starts with the verdict, or with `NOT TESTED` if the run proved nothing. */
export function headlineOf({ verdict, reason, whyNot }: Outcome): string {
  if (isUntested(whyNot)) return `NOT TESTED: ${whyNot.message}`;
  return `${verdict.toUpperCase()}: ${reason ?? whyNot?.message ?? 'the main task ended'}`;
}

/** All that is known of how a run ended, for a terminal: the headline, and then the facts. */
export function explainFailure(outcome: Outcome, why: readonly Cause[] = [], colors: Colors = PLAIN): string {
  return `${printable(headlineOf(outcome))}\n${formatFacts(factsOf(outcome, why), colors)}`;
}

export function factsOf(outcome: Outcome, why: readonly Cause[]): Fact[] {
  const { check, scrub, whyNot, verdict } = outcome;
  const place = whyNot?.at ?? outcome.location;
  const surprising =
    whyNot?.cause === 'reason' || (whyNot?.cause === 'verdict' && verdict !== 'go' && outcome.expected.join() !== 'go');
  const facts: Fact[] = [
    ['verdict', surprising ? [whyNot.message] : []],
    ['where', place ? [[describeLocation(place), ...outcome.tags.map((tag) => `[${tag}]`)].join(' ')] : []],
    ['when', [formatMoment(outcome)]],
    ...(check ? factsOfCheck(check, outcome) : []),
    ['why', likeliestChains(why).map(formatChain)],
    [
      'scrub',
      scrub && verdict !== 'scrub'
        ? [`at ${formatMoment(scrub)}: ${scrub.reason} (${describeLocation(scrub.at)})`]
        : [],
    ],
    ['failures', failuresOf(outcome)],
    [
      'within',
      new Set(outcome.chain.map(({ at }) => describeLocation(at))).size > 1
        ? outcome.chain.map(
            ({ program, at, text }, index) => `${program} (${describeLocation(at)})${index > 0 ? `: ${text}` : ''}`,
          )
        : [],
    ],
    ['not safed', outcome.safingNotRun.map(({ at }) => `the ON SCRUB at ${describeLocation(at)} did not run`)],
  ];
  return facts.filter(([, lines]) => lines.length > 0);
}

function failuresOf({ failures, slips, verdict }: Outcome): string[] {
  if (failures.length + slips.length === 0) return verdict === 'go' ? [] : ['none in force'];
  return [
    ...failures.map((failure) => `${failure.name} ${describeFailure(failure)} since ${formatElapsed(failure.since)}`),
    ...slips.map(({ step, words, time }) => `${stepName(step)}, asked at ${formatElapsed(time)}: ${words}`),
  ];
}

function factsOfCheck(
  { readings, closest, within, holdFor, heldFrom, window, ...deciding }: CheckResult,
  outcome: Outcome,
): Fact[] {
  const unmet = readings.filter(({ met }) => !met);
  const shown = unmet.length > 0 ? unmet : [deciding];
  const timing = [
    within ? `WITHIN ${formatElapsed(within)} of ${formatElapsed(window.from)}` : '',
    holdFor && heldFrom !== null
      ? `held for ${formatElapsed(Number((window.to - heldFrom).toFixed(6)))} of ${formatElapsed(holdFor)}`
      : '',
  ].filter(Boolean);
  const closestWhen = closest && (closest.time === outcome.time ? formatMoment(outcome) : formatElapsed(closest.time));
  return [
    ['expected', shown.map(({ subject, expected }) => `${subject} ${expected}`)],
    ['actual', shown.map(({ subject, actual }) => `${subject} ${actual}`)],
    [
      'closest',
      closest && Number.isFinite(closest.margin)
        ? [`${closest.subject} ${closest.actual} at ${closestWhen}, ${describeMargin(closest)}`]
        : [],
    ],
    ['window', timing.length > 0 ? [timing.join('; ')] : []],
  ];
}

export function formatFacts(facts: readonly Fact[], colors: Colors = PLAIN): string {
  return facts
    .flatMap(([label, lines]) => {
      const shown =
        lines.length > MAX_LINES
          ? [...lines.slice(0, MAX_LINES - 1), `and ${lines.length - MAX_LINES + 1} more`]
          : lines;
      return shown.map((line, index) => `  ${colors.dim((index === 0 ? label : '').padEnd(10))}${printable(line)}`);
    })
    .join('\n');
}
