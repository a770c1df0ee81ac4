// Lists the basic events of a campaign's fault trees, and gives each its chance in one run.
import type { ModeCoverage } from '../../campaign/result.ts';
import { remember } from '../../core/remember.ts';
import type { Identifiers } from './identifiers.ts';
import type { BasicEvent } from './review.ts';

export const SECONDS_PER_HOUR = 3600;

/** A dispersion has a range and no distribution, so its chance is not known. */
const OTHER_EVENTS = {
  'fault-free': { text: 'The run with nothing failed', probability: 1 },
  dispersion: { text: 'MAY VARY values, with nothing failed', probability: null },
  undeveloped: { text: 'Failing runs that were not reduced to a cut set', probability: null },
} as const;

export class BasicEvents {
  readonly list: BasicEvent[];
  readonly #identifiers: Identifiers;
  readonly #others = new Map<string, number>();

  constructor(modes: readonly ModeCoverage[], exposure: number, identifiers: Identifiers) {
    this.#identifiers = identifiers;
    this.list = modes.map(({ name, kind, text, words, likelihood }) => ({
      kind: 'mode',
      id: identifiers.of(`${name}-${words ?? kind}`),
      text,
      words,
      ...chanceOf(likelihood, exposure),
    }));
  }

  /** Gives the index of an event that is no failure mode. It is listed once it has been asked for. */
  other(kind: keyof typeof OTHER_EVENTS): number {
    return remember(this.#others, kind, () => {
      const event = { kind, id: this.#identifiers.of(kind), words: null, perHour: null, ...OTHER_EVENTS[kind] };
      return this.list.push(event) - 1;
    });
  }
}

function chanceOf(
  likelihood: ModeCoverage['likelihood'],
  exposure: number,
): Pick<BasicEvent, 'probability' | 'perHour'> {
  if (!likelihood) return { probability: null, perHour: null };
  if ('probability' in likelihood) return { probability: likelihood.probability, perHour: null };
  const { perHour } = likelihood;
  // Over a run that takes no time any rate would give zero, and yet the failure may be there from the start.
  return { probability: exposure > 0 ? -Math.expm1((-perHour * exposure) / SECONDS_PER_HOUR) : null, perHour };
}
