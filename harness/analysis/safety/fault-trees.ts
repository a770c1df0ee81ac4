// Makes the safety review of a campaign's result: a fault tree for each way in which its runs failed, with the figures.
import type { CampaignResult } from '../../campaign/result.ts';
import { compareVerdicts } from '../../campaign/tally.ts';
import { BasicEvents } from './basic-events.ts';
import type { CutSet } from './bdd.ts';
import { Identifiers } from './identifiers.ts';
import { chanceOfMoreThan, chanceOfSet, quantify, type Importance } from './probability.ts';
import type { BasicEvent, Estimate, EventImportance, FaultTree, Gaps, SafetyReview } from './review.ts';
import { topEventsOf, type TopEvent } from './top-events.ts';

/** A plan has cells of up to this many failures. More are left to the search. */
const PLANNED_FAULTS = 2;

export function reviewOf(result: CampaignResult): SafetyReview {
  const { program, plan, coverage } = result;
  const exposure = coverage.stretches.at(-1)?.to ?? 0;
  const identifiers = new Identifiers();
  const basicEvents = new BasicEvents(coverage.modes, exposure, identifiers);
  const tops = topEventsOf(result, basicEvents);
  const events = basicEvents.list;
  const trees = tops.map((top) => treeOf(top, events, identifiers)).sort(worstFirst);
  const sets = new Map(tops.flatMap(({ cutSets }) => cutSets.map((set) => [set.events.join(), set.events])));
  const overall = trees.length > 0 ? estimateOf([...sets.values()], events).estimate : null;
  return { program, plan, exposure, events, trees, overall, gaps: gapsOf(result, events) };
}

function treeOf(
  { verdict, at, text, tags, cutSets }: TopEvent,
  events: readonly BasicEvent[],
  names: Identifiers,
): FaultTree {
  const sets = cutSets.map((set) => set.events);
  const { estimate, importance } = estimateOf(sets, events);
  const rated = cutSets.map((set) => ({
    ...set,
    probability: isKnown(set.events, events) ? chanceOfSet(set.events, (event) => events[event]!.probability!) : null,
  }));
  // A set with no probability may be the likeliest of its size.
  rated.sort(
    (a, b) =>
      (estimate.probability ? 0 : a.events.length - b.events.length) || (b.probability ?? 1) - (a.probability ?? 1),
  );
  const [tag = `line-${at.line}`] = tags;
  return {
    id: names.of(`${verdict}-${tag}`),
    verdict,
    at,
    text,
    tags: [...tags],
    ...estimate,
    cutSets: rated,
    importance: rankEvents(sets, importance),
  };
}

function isKnown(set: CutSet, events: readonly BasicEvent[]): boolean {
  return set.every((event) => events[event]!.probability !== null);
}

function estimateOf(
  sets: readonly CutSet[],
  events: readonly BasicEvent[],
): { estimate: Estimate; importance: ReadonlyMap<number, Importance> } {
  const unknown = [...new Set(sets.flat())].filter((event) => !isKnown([event], events)).sort((a, b) => a - b);
  const known = sets.filter((set) => isKnown(set, events));
  const { probability, importance } = quantify(known, (event) => events[event]!.probability!);
  if (unknown.length === 0) return { estimate: { probability, unknown, knownPart: null }, importance };
  const knownPart = known.length > 0 ? probability : null;
  return { estimate: { probability: null, unknown, knownPart }, importance: new Map() };
}

function rankEvents(sets: readonly CutSet[], importance: ReadonlyMap<number, Importance>): EventImportance[] {
  const rows = new Map<number, EventImportance>();
  for (const set of sets) {
    for (const event of set) {
      const { sets = 0, order = Infinity } = rows.get(event) ?? {};
      const measures = importance.get(event) ?? null;
      rows.set(event, { event, sets: sets + 1, order: Math.min(order, set.length), measures });
    }
  }
  // Rounding keeps the last digits of two equal shares from deciding their order.
  const share = ({ measures }: EventImportance) => Math.fround(measures?.fussellVesely ?? 0);
  return [...rows.values()].sort(
    (a, b) => share(b) - share(a) || a.order - b.order || b.sets - a.sets || a.event - b.event,
  );
}

/** Trees with a set that is not accepted come first. A probability that is not known may be the greatest. */
function worstFirst(one: FaultTree, other: FaultTree): number {
  const isOpen = ({ cutSets }: FaultTree) => Number(cutSets.some(({ accepted }) => accepted === null));
  return (
    isOpen(other) - isOpen(one) ||
    compareVerdicts(other.verdict, one.verdict) ||
    (other.probability?.value ?? 1) - (one.probability?.value ?? 1) ||
    one.at.line - other.at.line
  );
}

function gapsOf({ coverage, incomplete, diagnostics, tolerate }: CampaignResult, events: readonly BasicEvent[]): Gaps {
  const { modes, pairs } = coverage;
  const effects = modes.flatMap(({ effects, unasked }) => effects.filter((_, phase) => !unasked?.includes(phase)));
  const chances = events.slice(0, modes.length).flatMap(({ probability }) => probability ?? []);
  const plannedFaults = Math.min(tolerate, PLANNED_FAULTS);
  const errors = diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => `${message}.`);
  return {
    shortfalls: [...(incomplete ? [incomplete.message] : []), ...errors],
    modes: [...modes.keys()].filter((mode) => modes[mode]!.runs === 0),
    phases: { possible: effects.length, untried: effects.filter((effect) => effect === null).length },
    pairs: pairs && { possible: pairs.possible, untried: pairs.possible - pairs.tried },
    plannedFaults,
    searchedFaults: tolerate,
    beyondPlan: chances.length === modes.length ? chanceOfMoreThan(plannedFaults, chances) : null,
  };
}
