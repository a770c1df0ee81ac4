// Draws a plot's axis of time.
import { formatClock, formatCountdown } from '../../core/time.ts';
import { element, type Content } from '../markup.ts';
import type { ClockChange } from '../../analysis/recording/timeline.ts';
import { PLOT_COLUMNS } from '../../analysis/trace/decimator.ts';
import { formatNumber } from '../../analysis/wording.ts';
import { COLOURS, label, line, MARGIN, textWidth } from './canvas.ts';
import { clockStep, linearScale, multiplesWithin, type Scale } from './scale.ts';

export const LEFT = 118;
export const RIGHT = LEFT + PLOT_COLUMNS;

export interface TimeAxis {
  readonly x: Scale;
  /** Where the vertical grid lines go. */
  readonly grid: readonly number[];
  readonly height: number;
  draw(top: number): Content;
}

interface Tick {
  readonly time: number;
  readonly text: string;
}

const ROW = 18;

/** Elapsed time, and below it the countdown clock, each with ticks at its own round values. */
export function timeAxis(from: number, to: number, clock: readonly ClockChange[]): TimeAxis {
  // A run that ends in its first cycle still needs an axis.
  const x = linearScale(from, to > from ? to : from + 1, LEFT, RIGHT);
  const step = clockStep((x.high - x.low) / 9);
  const elapsed = multiplesWithin(x.low, x.high, step).map((time) => ({
    time,
    text: x.high < 120 ? `${formatNumber(time)} s` : formatClock(time),
  }));
  const countdown = countdownTicks(x, step, clock);
  const rows = [{ name: 'elapsed', ticks: elapsed }];
  if (countdown.length > 0) rows.unshift({ name: 'countdown', ticks: countdown });
  const grid = (rows[0]?.ticks ?? []).map(({ time }) => x(time));
  return {
    x,
    grid,
    height: rows.length * ROW + 8,
    draw: (top) => [
      grid.map((at) => line(at, top, at, top + 4, 'frame')),
      rows.map(({ name, ticks }, row) => {
        const y = top + (row + 1) * ROW - 1;
        const tone = row === 0 ? 'ink' : 'muted';
        return [
          label(name, MARGIN, y, { size: 10, tone: 'muted' }),
          ticks.map(({ time, text }) => label(text, x(time), y, { anchor: 'middle', tone })),
        ];
      }),
    ],
  };
}

function countdownTicks(x: Scale, step: number, clock: readonly ClockChange[]): Tick[] {
  const candidates = clock.flatMap(({ time, countdown, running }, index) => {
    const [start, end] = [Math.max(time, x.low), Math.min(clock[index + 1]?.time ?? Infinity, x.high)];
    if (end < start) return [];
    if (!running) return end > start ? [{ time: (start + end) / 2, text: formatCountdown(countdown) }] : [];
    const offset = countdown - time;
    return multiplesWithin(start + offset, end + offset, step).map((value) => ({
      time: value - offset,
      text: formatCountdown(value),
    }));
  });
  const ticks: Tick[] = [];
  for (const tick of candidates) {
    const last = ticks.at(-1);
    if (last?.text === tick.text) continue;
    if (!last || x(tick.time) - x(last.time) > textWidth(last.text + tick.text, 11) / 2 + 6) ticks.push(tick);
  }
  return ticks;
}

/** The border of a panel that spans the axis. */
export function border(top: number, bottom: number): Content {
  const area = { x: LEFT, y: top, width: RIGHT - LEFT, height: bottom - top };
  return element('rect', { ...area, fill: 'none', stroke: COLOURS.frame });
}
