// Finds the top events of a campaign's fault trees, each with its cut sets. Every way in which a run was seen to fail
// has one, even if the campaign did not get as far as a cut set for it.
import type { CampaignResult, Finding } from '../../campaign/result.ts';
import { endingOf } from '../../campaign/shrink.ts';
import { groupBy } from '../../core/collections.ts';
import type { Location } from '../../core/location.ts';
import { remember } from '../../core/remember.ts';
import type { Verdict } from '../../executive/record.ts';
import type { BasicEvents } from './basic-events.ts';
import type { TreeCutSet } from './review.ts';

export interface TopEvent {
  readonly verdict: Verdict;
  readonly at: Location;
  readonly text: string;
  readonly tags: Set<string>;
  readonly cutSets: Omit<TreeCutSet, 'probability'>[];
}

/** Whether a run with this verdict is a finding. */
export function isFailing(verdict: Verdict, withoutScrub: boolean): boolean {
  return verdict !== 'go' && (verdict !== 'scrub' || withoutScrub);
}

const keyOf = (names: readonly string[]) => names.toSorted().join(' ');
const namesIn = ({ faults }: Finding) => faults.map(({ name }) => name);

export function topEventsOf(result: CampaignResult, events: BasicEvents): TopEvent[] {
  const { modes } = result.coverage;
  const tops = new Map<string, TopEvent>();
  const topAt = (verdict: Verdict, at: Location, text: string, tags: readonly string[] = []) => {
    const fresh = (): TopEvent => ({ verdict, at, text, tags: new Set(), cutSets: [] });
    const top = remember(tops, endingOf({ verdict, location: at }), fresh);
    for (const tag of tags) top.tags.add(tag);
    return top;
  };
  const addEvent = ({ cutSets }: TopEvent, kind: Parameters<BasicEvents['other']>[0]) => {
    const event = events.other(kind);
    if (!cutSets.some((set) => set.events[0] === event))
      cutSets.push({ events: [event], accepted: null, varied: false });
  };

  const findings = groupBy(result.findings, (finding) => `${endingOf(finding)} ${keyOf(namesIn(finding))}`);
  for (const { verdict, at, text, tags, modeSets, variedSets } of result.cutSets) {
    const { cutSets } = topAt(verdict, at, text, tags);
    const varied = new Set(variedSets);
    for (const [index, set] of modeSets.entries()) {
      const same = findings.get(
        `${endingOf({ verdict, location: at })} ${keyOf(set.map((mode) => modes[mode]!.name))}`,
      );
      // One line may hold two checks, of which only one is accepted.
      const accepted = same?.every(({ accepted }) => accepted !== null) ? same[0].accepted : null;
      cutSets.push({ events: set, accepted, varied: varied.has(index) });
    }
  }

  for (const finding of result.findings) {
    const top = topAt(finding.verdict, finding.location, finding.reason, finding.tags);
    const names = namesIn(finding);
    const isHeld = (event: number) => names.includes(modes[event]?.name ?? '');
    if (names.length === 0)
      addEvent(top, finding.values.length > 0 || finding.noiseSeed !== undefined ? 'dispersion' : 'fault-free');
    else if (!top.cutSets.some((set) => set.events.every(isHeld))) addEvent(top, 'undeveloped');
  }

  // A campaign that ran to its end has sought a cut set in each run that it only counted.
  for (const { verdict, location } of result.counted) {
    const top = topAt(verdict, location, '');
    if (result.incomplete || top.cutSets.length === 0) addEvent(top, 'undeveloped');
  }

  // A campaign that was stopped may have decided failing cells, and not yet examined them.
  for (const [mode, { effects }] of modes.entries()) {
    for (const effect of effects) {
      if (!effect || !isFailing(effect.verdict, result.withoutScrub)) continue;
      const top = topAt(effect.verdict, effect.endedAt?.at ?? result.at, effect.endedAt?.text ?? '', effect.tags);
      const explains = ([event, other]: readonly number[]) =>
        other === undefined && (event === mode || event! >= modes.length);
      if (!top.cutSets.some((set) => explains(set.events))) addEvent(top, 'undeveloped');
    }
  }
  // Of such cells with several failures, only the verdicts are known.
  for (const verdict of Object.keys(result.verdicts) as Verdict[])
    if (isFailing(verdict, result.withoutScrub) && ![...tops.values()].some((top) => top.verdict === verdict))
      addEvent(topAt(verdict, result.at, 'The statement is not recorded.'), 'undeveloped');
  return [...tops.values()];
}
