import type { Fault } from '../trial.ts';
import type { Tactic, SearchContext } from './tactic.ts';

const TRIES = 24;
/** After so many, the tries are guesses like any others. */
const PLANNED = 16;

/** Aims a few runs at the variables of each `ACCEPT`, so that a known risk is confirmed and listed, not met by chance. */
export function knownRisks({ space, rng, guide }: SearchContext): Tactic {
  const risks = space.header.accepted
    .map(({ variables, tag }) => ({
      tag,
      modes: variables.map((variable) => space.modes.filter((mode) => space.mode(mode).variable === variable)),
      tries: 0,
    }))
    .filter(({ modes }) => modes.length <= space.most && modes.every(({ length }) => length > 0));

  /** From the start of the run, so many telling amounts inward from one end of its range. */
  const faultOf = (mode: number, fromHigh: boolean, inward: number): Fault => {
    const amounts = fromHigh ? guide.tellingAmounts(mode).reverse() : guide.tellingAmounts(mode);
    const amount = amounts[space.variable(mode).type === 'D' ? 0 : Math.min(inward, amounts.length - 1)]!;
    return { mode, amount, onset: space.onsets(mode).low, duration: null };
  };

  return () => {
    const risk = risks.filter(({ tries }) => tries < TRIES).sort((a, b) => a.tries - b.tries)[0];
    if (!risk) return undefined;
    const attempt = risk.tries++;
    // All at one end, but for one in turn that moves inward: a valve that is nearly shut may do what a shut one does not.
    const step = attempt >> 1;
    const count = risk.modes.length;
    const faults = risk.modes.map((modes, index) =>
      attempt < PLANNED
        ? faultOf(rng.pick(modes), attempt % 2 === 1, (step + index) % count === 0 ? Math.ceil(step / count) : 0)
        : guide.fault(rng.pick(modes)),
    );
    return {
      scenario: { faults, values: guide.values() },
      learn(_, { passed, tags }) {
        if (!passed && tags.includes(risk.tag)) risk.tries = TRIES;
        return 0;
      },
    };
  };
}
