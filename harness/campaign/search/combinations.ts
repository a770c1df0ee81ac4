// Holds the tactics that choose which failures are injected together.
import type { Fault } from '../trial.ts';
import type { Proposal, SearchContext } from './tactic.ts';

export function anyMode({ space, rng, guide }: SearchContext): number | undefined {
  return rng.weighted(space.modes, (mode) => guide.weight(mode));
}

/** Proposes one failure. If the campaign has a `MAY VARY`, it sometimes proposes none. */
export function single(context: SearchContext): Proposal {
  const { guide, rng } = context;
  const values = guide.values();
  const mode = values.length > 0 && rng.chance(0.2) ? undefined : anyMode(context);
  return { scenario: { faults: mode === undefined ? [] : [guide.fault(mode)], values } };
}

/** Proposes a common-cause failure, in which redundant variables fail in the same way at the same time. */
export function commonCause(context: SearchContext): Proposal | undefined {
  const { space, rng, guide } = context;
  const isVote = (mode: number) => guide.hasPeers(mode) && !guide.acts(mode);
  const mode = rng.weighted(space.modes, (each) => guide.weight(each) * (isVote(each) ? 6 : 1));
  if (mode === undefined) return undefined;
  const first = guide.fault(mode);
  const faults = [first];
  const count = rng.chance(0.7) ? space.maxFaults : rng.integer(2, space.maxFaults);
  const { failure, at } = space.mode(mode);
  const alike = (other: number) =>
    space.mode(other).failure === failure && space.variable(other).type === space.variable(mode).type;
  const kin = new Map(space.modes.filter(alike).map((other) => [other, kinship(context, mode, other)]));
  while (faults.length < count) {
    const twin = rng.weighted(
      freeModes(context, faults),
      (other) => (kin.get(other) ?? 0) * (space.mode(other).at === at ? 4 : 1),
    );
    if (twin === undefined) break;
    faults.push({ ...first, mode: twin });
  }
  return faults.length > 1 ? { scenario: { faults, values: guide.values() } } : undefined;
}

/**
 * Adds a failure to an earlier run, even if the first failure had no effect. The new one is near the first in the
 * plant, or has not yet been tried with it.
 */
export function companion(context: SearchContext): Proposal | undefined {
  const { space, rng, guide, corpus, coverage } = context;
  const parent = corpus.pick(space.maxFaults - 1, (mode) => guide.weight(mode));
  const first = parent?.scenario.faults[0];
  if (!parent || !first) return undefined;
  const { faults, values } = parent.scenario;
  const byKinship = rng.chance(0.6);
  const mode = rng.weighted(freeModes(context, faults), (other) =>
    byKinship
      ? kinship(context, first.mode, other)
      : guide.weight(other) * (coverage.hasPair(first.mode, other) ? 0.2 : 1),
  );
  if (mode === undefined) return undefined;
  const fault = rng.chance(0.4) ? guide.faultAround(mode, first.onset) : guide.fault(mode, parent.end);
  // A failure that would begin after the run has ended is moved earlier, where it can act as a latent failure.
  const onset = fault.onset > parent.end ? rng.between(0, parent.end) : fault.onset;
  return { scenario: { faults: [...faults, { ...fault, onset }], values } };
}

/**
 * Proposes a failure after the fault-free run's end. A dispersion may make a run last longer, and no other tactic
 * covers that time.
 */
export function late(context: SearchContext): Proposal | undefined {
  const { space, rng, guide, corpus } = context;
  const parent = corpus.pick(space.maxFaults, (mode) => guide.weight(mode));
  const mode = anyMode(context);
  if (!parent || mode === undefined || parent.end <= space.horizon) return undefined;
  const { faults, values } = parent.scenario;
  const fault = { ...guide.fault(mode, parent.end), onset: rng.between(space.horizon, parent.end) };
  return { scenario: { faults: [...faults, fault], values } };
}

function freeModes({ space }: SearchContext, faults: readonly Fault[]): number[] {
  const taken = new Set(faults.map(({ mode }) => space.mode(mode).variable));
  return space.modes.filter((mode) => !taken.has(space.mode(mode).variable));
}

/** The result is high if the effects of the two modes soon meet, in the plant or in one condition of the procedure. */
function kinship({ space, influence, guide }: SearchContext, one: number, other: number): number {
  const [a, b] = [space.mode(one).variable, space.mode(other).variable];
  return 0.002 + influence.closeness(a, b) + guide.readTogether(a, b);
}
