// Makes the failure modes and effects analysis (FMEA) of a campaign: what each mode did in each phase, the worst first.
import type { CampaignCoverage, Effect, ModeCoverage } from '../../campaign/result.ts';
import { compareVerdicts } from '../../campaign/tally.ts';
import { remember } from '../../core/remember.ts';
import type { BasicEvent, FaultTree, SafetyReview } from './review.ts';

export type Phase = CampaignCoverage['stretches'][number];

/** A campaign, as its result and `readiness.json` both give it. */
export interface ReviewedCampaign extends Pick<CampaignCoverage, 'modes' | 'stretches'> {
  readonly review: SafetyReview;
}

/** A fault tree that has the mode, and the size of the smallest cut set in which it is there. */
export interface Contribution {
  readonly tree: FaultTree;
  readonly order: number;
}

/** Why a mode needs attention. The gravest is first. */
const CONCERNS = ['single-point', 'accepted', 'untried', 'in-cut-set', 'other'] as const;

export interface FmeaEntry {
  readonly mode: ModeCoverage;
  readonly event: BasicEvent;
  readonly concern: (typeof CONCERNS)[number];
  /** Its worst effect in any phase, or null if it was never the only failure. It is `latent` if any of them is. */
  readonly worst: Effect | null;
  /**
   * A top event that it causes alone, and that is worse than any of its effects. Shrinking can find one in a run that the
   * campaign's coverage does not count, so its phase and its detection are not recorded.
   */
  readonly unplaced: FaultTree | null;
  readonly contributions: readonly Contribution[];
  /** The reasons of its `ACCEPT`s. It is empty unless they cover all that it causes alone. */
  readonly accepted: readonly string[];
  /** All that it causes alone was seen only with `MAY VARY` values. */
  readonly varied: boolean;
}

export function fmeaOf({ modes, review: { events, trees } }: ReviewedCampaign): FmeaEntry[] {
  const contributions = new Map<number, Contribution[]>();
  const singles = new Map<number, FaultTree['cutSets'][number][]>();
  for (const tree of trees) {
    for (const { event, order } of tree.importance) remember(contributions, event, () => []).push({ tree, order });
    for (const set of tree.cutSets) if (set.events.length === 1) remember(singles, set.events[0]!, () => []).push(set);
  }
  const failingVerdicts = new Set(trees.map(({ verdict }) => verdict));

  const entries = modes.map((mode, index): FmeaEntry => {
    const worst = worstOf(mode.effects);
    const alone = singles.get(index) ?? [];
    const reasons = alone.flatMap(({ accepted }) => accepted ?? []);
    const accepted = reasons.length === alone.length ? [...new Set(reasons)] : [];
    const own = contributions.get(index) ?? [];
    const [unplaced = null] = own
      .flatMap(({ tree, order }) =>
        order === 1 && compareVerdicts(tree.verdict, worst?.verdict ?? 'go') > 0 ? tree : [],
      )
      .sort((a, b) => compareVerdicts(b.verdict, a.verdict));
    let concern: FmeaEntry['concern'] = own.length > 0 ? 'in-cut-set' : 'other';
    if (!worst) concern = 'untried';
    if (alone.length > 0 || (worst && failingVerdicts.has(worst.verdict)))
      concern = accepted.length > 0 ? 'accepted' : 'single-point';
    const varied = alone.length > 0 && alone.every((set) => set.varied);
    return {
      mode,
      event: events[index]!,
      concern,
      worst,
      unplaced,
      contributions: own,
      accepted,
      varied,
    };
  });
  const verdictOf = ({ unplaced, worst }: FmeaEntry) => (unplaced ?? worst)?.verdict ?? 'go';
  return entries.sort(
    (a, b) =>
      CONCERNS.indexOf(a.concern) - CONCERNS.indexOf(b.concern) ||
      compareVerdicts(verdictOf(b), verdictOf(a)) ||
      Number(b.worst?.latent ?? false) - Number(a.worst?.latent ?? false) ||
      (b.event.probability ?? 1) - (a.event.probability ?? 1),
  );
}

/** Of two effects with one verdict, the worse is detected later or never. Among those that end `go`, a detection is kept, since `latent` tells of the rest. */
function worstOf(effects: ModeCoverage['effects']): Effect | null {
  const tried = effects.filter((effect) => effect !== null);
  const delay = ({ verdict, detectedAfter }: Effect) => detectedAfter ?? (verdict === 'go' ? -1 : Number.MAX_VALUE);
  const [worst] = tried.toSorted((a, b) => compareVerdicts(b.verdict, a.verdict) || delay(b) - delay(a));
  return worst ? { ...worst, latent: tried.some(({ latent }) => latent) } : null;
}
