// Renders a run on a stand: its events as they happen, and why it did not pass.
import { formatClock, formatCountdown } from '../../core/time.ts';
import type { NamedValue, Outcome, RunEvent } from '../../executive/record.ts';
import type { PlantNames } from '../../model/check/variable.ts';
import { formatElapsed, formatValue, measureOf } from '../../analysis/wording.ts';
import { printable, type Colors } from './colors.ts';
import { factsOf, formatFacts, headlineOf } from './failure.ts';
import { Timeline } from './timeline.ts';

/** Gives a function that renders an event, or gives undefined if that is not shown. */
export function standLines({ variables, ids }: PlantNames, colors: Colors): (event: RunEvent) => string | undefined {
  const timeline = new Timeline();
  const setting = ({ name, value }: NamedValue) =>
    `<${name}> ${formatValue(value, measureOf(variables[ids.get(name)!]!))}`;
  const describe = (event: RunEvent): { text: string; tint?: 'cyan' | 'yellow' | 'red' | 'dim' } | undefined => {
    if (event.kind === 'log' && event.isFailure) return { text: event.text, tint: 'red' };
    if (event.kind === 'safing') return { text: 'safing', tint: 'red' };
    if (event.kind === 'pulseEnded') return { text: `send ${setting(event)}`, tint: 'dim' };
    if (event.kind !== 'command') return timeline.describe(event);
    return {
      text:
        `send ${event.sets.map(setting).join(', ')}` +
        (event.pulse === null ? '' : ` for ${formatElapsed(event.pulse)}`),
      tint: 'dim',
    };
  };
  return (event) => {
    const { text, tint } = describe(event) ?? {};
    if (text === undefined) return undefined;
    const clock = event.countdown === null ? formatClock(event.time) : formatCountdown(event.countdown);
    const line = printable(`${clock.padEnd(10)} ${tint ? '* ' : ''}${text}`);
    return tint ? colors[tint](line) : line;
  };
}

/** Nothing is injected on a stand, and "no failures in force" would read as a claim about the hardware. */
export function formatStandFailure(outcome: Outcome, colors: Colors): string {
  const facts = factsOf(outcome, []).filter(([label]) => label !== 'failures');
  return `${printable(headlineOf(outcome))}\n${formatFacts(facts, colors)}`;
}
