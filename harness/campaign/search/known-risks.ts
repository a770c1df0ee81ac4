// Aims a few runs at the variables of each `ACCEPT`, so that an accepted risk is confirmed and listed without relying
// on chance.
import type { Fault } from '../trial.ts';
import type { Tactic, SearchContext } from './tactic.ts';

const TRIES = 24;
/** The first tries follow a plan. After this many, they are drawn as other failures are. */
const PLANNED = 16;

export function knownRisks({ space, rng, guide }: SearchContext): Tactic {
  const risks = space.header.accepted
    .map(({ variables, tag }) => ({
      tag,
      modes: variables.map((variable) => space.modes.filter((mode) => space.mode(mode).variable === variable)),
      tries: 0,
    }))
    .filter(({ modes }) => modes.length <= space.maxFaults && modes.every(({ length }) => length > 0));

  /**
   * Makes a fault that lasts from the start of the run. Its amount is `inward` boundary values away from one end of its
   * range.
   */
  const faultOf = (mode: number, fromHigh: boolean, inward: number): Fault => {
    const amounts = fromHigh ? guide.tellingAmounts(mode).reverse() : guide.tellingAmounts(mode);
    const amount = amounts[space.variable(mode).type === 'D' ? 0 : Math.min(inward, amounts.length - 1)]!;
    return { mode, amount, onset: space.onsets(mode).low, duration: null };
  };

  return () => {
    const risk = risks.filter(({ tries }) => tries < TRIES).sort((a, b) => a.tries - b.tries)[0];
    if (!risk) return undefined;
    const attempt = risk.tries++;
    // All faults are at one end of their ranges, except that each in turn moves inward. A valve that is nearly shut may
    // do harm that a shut one does not.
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
