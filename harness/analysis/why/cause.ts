// The tree of causes that explains a decision, and the chains that can be read from it.
import { describeLocation, type Location } from '../../core/location.ts';

/** One link of an explanation: a variable's value, or the command or failure that a chain ends in. Plain data. */
export interface Cause {
  /** The kind is `initial` if nothing ever set the variable, and `untraced` if the search reached its bounds. */
  readonly kind: 'value' | 'failure' | 'command' | 'initial' | 'untraced';
  readonly text: string;
  readonly variable: string | null;
  /** The statement of the model or the procedure that is responsible. */
  readonly at: Location | null;
  /** The likeliest cause is first. */
  readonly causes: readonly Cause[];
}

/** Every way from a checked variable to an origin, the likeliest first. */
export function chainsOf(causes: readonly Cause[]): Cause[][] {
  return causes.flatMap((cause) =>
    cause.causes.length > 0 ? chainsOf(cause.causes).map((chain) => [cause, ...chain]) : [[cause]],
  );
}

/**
 * Chooses the chains for a short account. Once a failure explains the value, the commands that were given as usual are
 * left out.
 */
export function likeliestChains(causes: readonly Cause[]): Cause[][] {
  const chains = chainsOf(causes);
  const failures = chains.filter((chain) => chain.at(-1)?.kind === 'failure');
  return failures.length > 0 ? failures : chains.slice(0, 3);
}

const MAX_CHAIN = 7;

/**
 * Puts a chain into words, such as `LEVEL stayed at 71 PCT ← VALVE is SHUT ← failed at T-4:12:07, stuck SHUT
 * (fill.goal:9)`.
 */
export function formatChain(chain: readonly Cause[]): string {
  const texts = chain.map(({ text }) => text);
  if (texts.length > MAX_CHAIN) texts.splice(3, texts.length - 6, '…');
  const at = chain.at(-1)?.at;
  return `${texts.join(' ← ')}${at ? ` (${describeLocation(at)})` : ''}`;
}
