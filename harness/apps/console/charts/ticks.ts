// Places the ticks of a chart's time axis, which reads as the clock did.
import { formatClock, formatCountdown } from '../../../core/time.ts';
import type { CountStretch } from '../../live/protocol.ts';

/**
 * Gives the label for each elapsed time that gets a tick, at least `step` apart. Before the count starts, that is the
 * elapsed time itself. In a hold, it is how long the count had stood.
 */
export function ticksOf(count: readonly CountStretch[], from: number, to: number, step: number): Map<number, string> {
  const ticks = new Map<number, string>();
  let free = Math.max(0, from);
  for (const [index, stretch] of [undefined, ...count].entries()) {
    // The clock reads 0 at this elapsed time.
    const zero = stretch ? stretch.time - (stretch.holding ? 0 : stretch.countdown) : 0;
    const end = Math.min(to + 1e-6, count[index]?.time ?? Infinity);
    const first = Math.ceil((Math.max(free, stretch?.time ?? 0) - zero) / step - 1e-9);
    for (let reading = first * step; zero + reading < end; reading += step) {
      ticks.set(zero + reading, labelOf(stretch, reading));
      free = zero + reading + step;
    }
  }
  return ticks;
}

function labelOf(stretch: CountStretch | undefined, reading: number): string {
  if (!stretch) return formatClock(reading);
  if (!stretch.holding) return formatCountdown(reading);
  return reading === 0 ? formatCountdown(stretch.countdown) : `held ${formatClock(reading)}`;
}
