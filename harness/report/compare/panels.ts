// The parts of a picture of recorded and simulated values, which `goal compare` and `goal fit` both draw.
import type { Column } from '../../analysis/compare/columns.ts';
import type { ColumnResult } from '../../analysis/compare/judge.ts';
import { Decimator, type Point } from '../../analysis/trace/decimator.ts';
import { formatValue, measureOf } from '../../analysis/wording.ts';
import { element, type Content } from '../markup.ts';
import { COLOURS, label, line } from '../plot/canvas.ts';
import { tickText } from '../plot/panel.ts';
import { linearScale, multiplesWithin, paddedRange, roundStep, type Scale } from '../plot/scale.ts';
import { border, LEFT, RIGHT, type TimeAxis } from '../plot/time-axis.ts';

export const MODEL = { fill: 'none', stroke: COLOURS.seen as string, 'stroke-width': 1.6, 'stroke-linejoin': 'round' };

/** One entry of a legend. */
export type Key = readonly [text: string, draw: (x: number, y: number) => Content];
export const MEASURED_KEY: Key = [
  'measured',
  (x, y) => element('circle', { cx: x + 12, cy: y, r: 1.6, fill: COLOURS.ink }),
];

export function lineKey(paint: typeof MODEL): Key[1] {
  return (x, y) => element('line', { x1: x, y1: y, x2: x + 18, y2: y, ...paint });
}

export function legend(keys: readonly Key[], y: number): Content {
  return keys.map(([text, draw], index) => [
    draw(LEFT + index * 100, y - 4),
    label(text, LEFT + index * 100 + 23, y, { size: 10, tone: 'muted' }),
  ]);
}

export type Area = readonly [top: number, bottom: number];

export const HEIGHTS = { title: 28, C: 130, D: 40, error: 54, command: 60 };

/** Hands out the areas of a picture, from its top down. */
export class Stack {
  bottom: number;

  constructor(top: number) {
    this.bottom = top;
  }

  take(gap: number, height: number): Area {
    const top = this.bottom + gap;
    this.bottom = top + height;
    return [top, this.bottom];
  }

  drawAxis(axis: TimeAxis): Content {
    return axis.draw(this.take(0, axis.height - 6)[0]);
  }

  noteLeftOut(columns: number): Content {
    return columns > 0 && label(`Columns not drawn: ${columns}.`, LEFT, this.take(0, 18)[1], { tone: 'muted' });
  }
}

export function frame({ variable }: Column, points: readonly Point[], axis: TimeAxis, [top, bottom]: Area) {
  const isDiscrete = variable.type === 'D';
  const [low, high] = isDiscrete ? [-0.3, 1.3] : paddedRange(points.map(([, value]) => value));
  const y = linearScale(low, high, bottom, top);
  const ticks = isDiscrete ? [0, 1] : multiplesWithin(low, high, roundStep((high - low) / ((bottom - top) / 18)));
  const grid = [
    axis.grid.map((at) => line(at, top, at, bottom, 'grid')),
    ticks.map((value) => tick(isDiscrete ? formatValue(value, measureOf(variable)) : tickText(value), y(value))),
    border(top, bottom),
  ];
  return { y, grid };
}

function tick(text: string, y: number): Content {
  return [line(LEFT, y, RIGHT, y, 'grid'), label(text, LEFT - 7, y + 4, { tone: 'muted', anchor: 'end', room: 92 })];
}

export function title({ name, variable: { unit, description } }: Column, lead: string, [top]: Area): Content {
  return label(`${lead}${name}${unit ? ` (${unit})` : ''}${description ? `: ${description}` : ''}`, LEFT, top - 6, {
    bold: true,
    room: 380,
  });
}

/** Keeps the lowest, the highest and the last of the samples in each column of pixels. */
export function pointsOf(times: Float64Array, valueAt: (row: number) => number): Point[] {
  const columns = new Map<number, [low: Point, high: Point, last: Point]>();
  for (const [row, time] of times.entries()) {
    const point: Point = [time, valueAt(row)];
    if (Number.isNaN(point[1])) continue;
    const index = Math.floor((time / times.at(-1)!) * (RIGHT - LEFT));
    const [low, high] = columns.get(index) ?? [point, point];
    columns.set(index, [point[1] < low[1] ? point : low, point[1] > high[1] ? point : high, point]);
  }
  return [...columns.values()].flatMap((points) => [...new Set(points)].sort((a, b) => a[0] - b[0]));
}

export function decimated(points: readonly Point[], { x }: TimeAxis): Point[] {
  const decimator = new Decimator(x.low, x.high, RIGHT - LEFT);
  for (const [time, value] of points) decimator.add(time, value);
  return decimator.points();
}

/** Gives the simulated curve up to its `end`, which comes before the recording's if the model broke a rule. */
export function curveOf({ curve, simulated }: ColumnResult, times: Float64Array, axis: TimeAxis) {
  const end = times[simulated.length - 1] ?? 0;
  const reached = curve.filter(([time]) => time <= end);
  return { end, points: decimated(reached, axis) };
}

export function dots(points: readonly Point[], x: Scale, y: Scale, tone: 'ink' | 'bad'): Content {
  const d = [...new Set(points.map(([time, value]) => `M${x(time).toFixed(1)} ${y(value).toFixed(1)}h0`))].join('');
  const paint = { stroke: COLOURS[tone], 'stroke-width': tone === 'bad' ? 4.5 : 2.8, 'stroke-linecap': 'round' };
  return d !== '' && element('path', { d, ...paint });
}

/** Frames a column's errors, with room for at least `least` on either side. */
export function errorFrame({ errors, worst }: ColumnResult, least: number, { grid }: TimeAxis, [top, bottom]: Area) {
  const reach = Math.max(least, Math.abs(errors[worst ?? -1] ?? 0)) || 1;
  const y = linearScale(-1.25 * reach, 1.25 * reach, bottom, top);
  return {
    y,
    grid: [
      label('error', 20, y(0) + 4, { size: 10, tone: 'muted' }),
      grid.map((at) => line(at, top, at, bottom, 'grid')),
      [-reach, 0, reach].map((value) => tick(tickText(Number(value.toPrecision(3))), y(value))),
    ],
  };
}
