import { describeLocation, type Location } from '../../core/location.ts';

/** One link of an explanation: a variable's value, or the command or failure that a chain ends in. Plain data. */
export interface Cause {
  /** `initial`: nothing ever set the variable. `untraced`: the search reached its bounds. */
  readonly kind: 'value' | 'failure' | 'command' | 'initial' | 'untraced';
  readonly text: string;
  readonly variable: string | null;
  /** The statement of the model or the procedure that is responsible. */
  readonly at: Location | null;
  /** The likeliest first. */
  readonly causes: readonly Cause[];
}

/** Every way from a checked variable to an origin, the likeliest first. */
export function chainsOf(causes: readonly Cause[]): Cause[][] {
  return causes.flatMap((cause) =>
    cause.causes.length > 0 ? chainsOf(cause.causes).map((chain) => [cause, ...chain]) : [[cause]],
  );
}

/** For a short account: once a failure explains the value, the commands that were given as usual are no news. */
export function likeliestChains(causes: readonly Cause[]): Cause[][] {
  const chains = chainsOf(causes);
  const failures = chains.filter((chain) => chain.at(-1)?.kind === 'failure');
  return failures.length > 0 ? failures : chains.slice(0, 3);
}

const MAX_CHAIN = 7;

/** `LEVEL stayed at 71 PCT ← FLOW is 0 ← VALVE is SHUT ← failed at T-4:12:07, stuck SHUT (fill.goal:9)` */
export function formatChain(chain: readonly Cause[]): string {
  const texts = chain.map(({ text }) => text);
  if (texts.length > MAX_CHAIN) texts.splice(3, texts.length - 6, '…');
  const at = chain.at(-1)?.at;
  return `${texts.join(' ← ')}${at ? ` (${describeLocation(at)})` : ''}`;
}
