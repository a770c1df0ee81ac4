// Puts a safety review into words. Every form of it uses these, so none can show a figure without what it rests on.
import { isPlanComplete } from '../../campaign/result.ts';
import type { FmeaEntry, Phase } from '../../analysis/safety/fmea.ts';
import type { Probability } from '../../analysis/safety/probability.ts';
import type { BasicEvent, Estimate, FaultTree, SafetyReview, TreeCutSet } from '../../analysis/safety/review.ts';
import { formatMomentBriefly, formatNumber } from '../../analysis/wording.ts';
import { describeLocation } from '../../core/location.ts';
import { countOf, grouped } from '../../core/words.ts';
import { formatShare } from '../terminal/plan.ts';

const NAMED_MODES = 3;

export const NOT_KNOWN = 'not known';

export const NOT_RECORDED = 'not recorded';

export const NO_TREE =
  'No cut set was found. That is no proof, and no probability of zero: it holds only for the runs that were made.';

export function formatChance(chance: number | null): string {
  if (chance === null) return NOT_KNOWN;
  return chance >= 0.01 ? String(Number(chance.toPrecision(3))) : Number(chance.toPrecision(3)).toExponential();
}

export function formatPercent(share: number): string {
  return share > 0 && share < 0.001 ? 'under 0.1%' : `${Number((100 * share).toFixed(1))}%`;
}

/** A bound is one on the sets that were found. "At most" would read as one on the hazard. */
export function formatProbability(probability: Probability | null): string {
  return `${probability?.exact === false ? 'about ' : ''}${formatChance(probability?.value ?? null)}`;
}

export function eventText({ text, words }: BasicEvent): string {
  return words === null ? text : `${text} (${words})`;
}

/** `hazard [HAZ-01] at fill.goal:4` */
export function treeTitle({ verdict, tags, at }: FaultTree): string {
  return [verdict, ...tags.map((tag) => `[${tag}]`), 'at', describeLocation(at)].join(' ');
}

export function phaseText({ from, to, countdown }: Phase): string {
  const moment = (time: number) => formatMomentBriefly({ time, countdown });
  // The countdown may hold or jump within a phase, so it is known only at the start.
  return countdown === null ? `${moment(from)} to ${moment(to)}` : `from ${moment(from)}`;
}

export function cutSetRemarks({ accepted, varied }: Pick<TreeCutSet, 'accepted' | 'varied'>): string[] {
  return [
    ...(accepted === null ? [] : [`Accepted: ${accepted}`]),
    ...(varied ? ['Seen only with MAY VARY values'] : []),
  ];
}

export function entryRemarks({ accepted, varied }: FmeaEntry): string[] {
  return cutSetRemarks({ accepted: accepted.join('; ') || null, varied });
}

function someOf(events: readonly number[], review: SafetyReview): string {
  const named = events.slice(0, NAMED_MODES).map((event) => review.events[event]!.text);
  return `${named.join('; ')}${events.length > named.length ? `; and ${grouped(events.length - named.length)} more` : ''}`;
}

/** Says why a probability is not known, or is only a bound. */
export function estimateRemarks({ probability, unknown, knownPart }: Estimate, review: SafetyReview): string[] {
  return [
    unknown.length > 0 && `No probability is known for: ${someOf(unknown, review)}.`,
    knownPart && `The other cut sets alone come to ${formatProbability(knownPart)}, and the whole is more.`,
    (probability ?? knownPart)?.exact === false &&
      'The cut sets are too many for an exact figure, so this is their min-cut upper bound.',
  ].filter((remark) => typeof remark === 'string');
}

export function treeRemarks(tree: FaultTree, review: SafetyReview): string[] {
  const counted = (keep: (set: TreeCutSet) => boolean, what: string) => {
    const count = tree.cutSets.filter(keep).length;
    return count > 0 ? [`It includes ${countOf(count, 'cut set')} ${what}.`] : [];
  };
  return [
    ...estimateRemarks(tree, review),
    ...counted(({ accepted }) => accepted !== null, 'under an ACCEPT'),
    ...counted(({ varied }) => varied, 'seen only with MAY VARY values, as if those always held'),
  ];
}

export function isComplete({ plan, gaps }: SafetyReview): boolean {
  return isPlanComplete(plan) && gaps.shortfalls.length === 0;
}

/** `62.5% of the plan decided`, to stand beside a figure. */
export function planShare(review: SafetyReview): string {
  const share = review.plan ? `${formatShare(review.plan)} of the plan decided` : 'no plan made';
  return review.gaps.shortfalls.length > 0 ? `${share}, and the campaign fell short` : share;
}

export function assumptionsOf({ events, exposure }: SafetyReview): string[] {
  const hasRates = events.some(({ perHour }) => perHour !== null);
  return [
    'Failures are independent, with no common cause.',
    'A mode counts as its worst case, whatever its amount and time.',
    'Only the cut sets that were found count. There may be others, so this is no proof.',
    ...(hasRates
      ? [
          `A rate acts for ${formatNumber(exposure)} s, the length of the fault-free run. Nothing has failed before the run.`,
        ]
      : []),
  ];
}

export function gapsOf(review: SafetyReview): string[] {
  const { plan, trees, gaps } = review;
  const { shortfalls, modes, phases, pairs, plannedFaults, searchedFaults, beyondPlan } = gaps;
  const more = `Runs with more than ${countOf(plannedFaults, 'failure')} were ${searchedFaults > plannedFaults ? 'only sampled' : 'not tried'}.`;
  return [
    !plan && 'No plan was made.',
    plan &&
      !isPlanComplete(plan) &&
      `The plan is not complete: ${grouped(plan.decided)} of the ${countOf(plan.cells, 'cell')} so far planned were decided.`,
    ...shortfalls,
    modes.length > 0 && `${countOf(modes.length, 'mode')} began in no run: ${someOf(modes, review)}.`,
    phases.untried > 0 &&
      `Not tried alone: ${grouped(phases.untried)} of ${countOf(phases.possible, 'combination')} of a mode and a phase.`,
    pairs &&
      pairs.untried > 0 &&
      `Not tried together: ${grouped(pairs.untried)} of ${countOf(pairs.possible, 'pair')} of modes.`,
    beyondPlan === null ? more : beyondPlan > 0 && `${more} The chance of such a run is ${formatChance(beyondPlan)}.`,
    trees.some(({ cutSets }) => cutSets.some(({ accepted }) => accepted === null)) &&
      'A run ends at its first finding that is not accepted. What would have followed is in no tree.',
    "Failures outside the campaign's MAY FAIL were not tried.",
  ].filter((gap) => typeof gap === 'string');
}
