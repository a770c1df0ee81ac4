// Draws a model against a recording, as SVG.
import { element, type Content } from '../markup.ts';
import { box, COLOURS, HEADING_HEIGHT, label, line, picture, WIDTH } from '../plot/canvas.ts';
import { steps, tickText } from '../plot/panel.ts';
import { linearScale, multiplesWithin, paddedRange, roundStep, type Scale } from '../plot/scale.ts';
import { border, LEFT, RIGHT, timeAxis, type TimeAxis } from '../plot/time-axis.ts';
import { Decimator, type Point } from '../../analysis/trace/decimator.ts';
import { formatElapsed, formatValue, measureOf } from '../../analysis/wording.ts';
import type { Column } from '../../analysis/compare/columns.ts';
import type { Comparison } from '../../analysis/compare/comparison.ts';
import type { ColumnResult } from '../../analysis/compare/judge.ts';
import { conclusionOf, formatError, formatOutside } from './summary.ts';

const MAX_MEASURED = 40;
const MAX_COMMANDS = 12;
const TITLE = 28;
const HEIGHTS = { C: 130, D: 40, error: 54, command: 60 };
const MODEL = { fill: 'none', stroke: COLOURS.seen, 'stroke-width': 1.6, 'stroke-linejoin': 'round' };
const BAND_OPACITY = 0.18;

/** A panel for each measured column, those that fail first, with its error below it; then the commands. */
export function drawComparison(comparison: Comparison): string {
  const { times, results, commands, passed, plant, recording } = comparison;
  const axis = timeAxis(0, times.at(-1)!, []);
  const content: Content[] = [legend(HEADING_HEIGHT + 8)];
  let bottom = HEADING_HEIGHT + 10;
  const take = (gap: number, height: number): Area => [bottom + gap, (bottom += gap + height)];
  for (const result of results.toSorted((a, b) => Number(a.passed) - Number(b.passed)).slice(0, MAX_MEASURED)) {
    content.push(drawMeasured(result, times, axis, take(TITLE, HEIGHTS[result.variable.type])));
    if (result.variable.type === 'C') content.push(drawError(result, times, axis, take(6, HEIGHTS.error)));
    content.push(axis.draw(bottom));
    bottom += axis.height - 6;
  }
  for (const command of commands.slice(0, MAX_COMMANDS))
    content.push(
      drawCommand(command, times, axis, take(TITLE, command.variable.type === 'D' ? HEIGHTS.D : HEIGHTS.command)),
    );
  if (commands.length > 0) content.push(axis.draw(take(0, axis.height)[0]));
  const left = Math.max(0, results.length - MAX_MEASURED) + Math.max(0, commands.length - MAX_COMMANDS);
  if (left > 0) content.push(label(`Columns not drawn: ${left}.`, LEFT, take(0, 18)[1], { tone: 'muted' }));
  const subtitle = `${passed ? 'MATCH' : 'NO MATCH'}: ${conclusionOf(comparison)}`;
  return picture(
    { title: `${plant} against ${recording}`, subtitle, tone: passed ? 'good' : 'bad' },
    bottom + 12,
    content,
  );
}

type Area = readonly [top: number, bottom: number];

function drawMeasured(result: ColumnResult, times: Float64Array, axis: TimeAxis, area: Area): Content {
  const { variable, tolerance, values, simulated, worst, errors, passed, isOutside } = result;
  const end = times[simulated.length - 1] ?? 0;
  const curve = decimated(
    result.curve.filter(([time]) => time <= end),
    axis,
  );
  const recorded = (wanted: boolean) => pointsOf(times, (row) => (isOutside(row) === wanted ? values[row]! : NaN));
  const [inside, outside] = [recorded(false), recorded(true)];
  const shifted = (by: number) => curve.map(([time, value]): Point => [time, value + by]);
  const edges = variable.type === 'C' ? [shifted(tolerance), shifted(-tolerance)] : [];
  const { y, grid } = frame(result, [inside, outside, ...edges].flat(), axis, area);
  const { x } = axis;
  const error = worst === undefined ? 0 : errors[worst]!;
  const verdict = `${result.tooLittle ? 'too little to judge by; ' : ''}${formatOutside(result)} outside${error ? `; worst ${formatError(error, result)} at ${formatElapsed(times[worst!]!)}` : ''}`;
  const allowed = tolerance > 0 ? curve.slice(1) : [];
  return [
    title(result, '', area),
    label(verdict, RIGHT, area[0] - 6, { anchor: 'end', tone: passed ? 'good' : 'bad', bold: !passed }),
    grid,
    variable.type === 'C'
      ? band(edges[0]!, edges[1]!, end, x, y)
      : allowed.map(([time]) => box(x(time - tolerance), area[0], x(time + tolerance), area[1], 'good', BAND_OPACITY)),
    dots(inside, x, y, 'ink'),
    element('path', { d: steps(curve, end, x, y), ...MODEL }),
    dots(outside, x, y, 'bad'),
    variable.type === 'D' && sideNote(tolerance, result, area),
  ];
}

/** A tight band is too thin to see beside the signal, so the error has a scale of its own. */
function drawError(result: ColumnResult, times: Float64Array, { x, grid }: TimeAxis, [top, bottom]: Area): Content {
  const { errors, tolerance, worst, isOutside } = result;
  const reach = Math.max(tolerance, Math.abs(errors[worst ?? -1] ?? 0)) || 1;
  const y = linearScale(-1.25 * reach, 1.25 * reach, bottom, top);
  const points = (wanted: boolean) =>
    pointsOf(times, (row) => (isOutside(row) === wanted ? (errors[row] ?? NaN) : NaN));
  return [
    label('error', 20, y(0) + 4, { size: 10, tone: 'muted' }),
    grid.map((at) => line(at, top, at, bottom, 'grid')),
    [-reach, 0, reach].map((value) => tick(tickText(Number(value.toPrecision(3))), y(value))),
    box(LEFT, y(tolerance), RIGHT, y(-tolerance), 'good', BAND_OPACITY),
    border(top, bottom),
    dots(points(false), x, y, 'ink'),
    dots(points(true), x, y, 'bad'),
    sideNote(tolerance, result, [top, bottom]),
  ];
}

function drawCommand(command: Column, times: Float64Array, axis: TimeAxis, area: Area): Content {
  const curve = decimated(
    pointsOf(times, (row) => command.values[row]!),
    axis,
  );
  const { y, grid } = frame(command, curve, axis, area);
  const path = element('path', { d: steps(curve, axis.x.high, axis.x, y), ...MODEL, stroke: COLOURS.muted });
  return [title(command, 'Command ', area), grid, path];
}

function frame({ variable }: Column, points: readonly Point[], axis: TimeAxis, [top, bottom]: Area) {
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

function title({ name, variable: { unit, description } }: Column, lead: string, [top]: Area): Content {
  return label(`${lead}${name}${unit ? ` (${unit})` : ''}${description ? `: ${description}` : ''}`, LEFT, top - 6, {
    bold: true,
    room: 380,
  });
}

function sideNote(tolerance: number, result: ColumnResult, [top, bottom]: Area): Content {
  return label(`±${formatError(tolerance, result)}`, RIGHT + 6, (top + bottom) / 2 + 4, {
    tone: 'good',
    room: WIDTH - RIGHT - 8,
  });
}

function legend(y: number): Content {
  const keys: [string, (x: number) => Content][] = [
    ['simulated', (x) => element('line', { x1: x, y1: y - 4, x2: x + 18, y2: y - 4, ...MODEL })],
    ['tolerance', (x) => box(x, y - 9, x + 18, y + 1, 'good', BAND_OPACITY)],
    ['measured', (x) => element('circle', { cx: x + 12, cy: y - 4, r: 1.6, fill: COLOURS.ink })],
    ['measured, outside', (x) => element('circle', { cx: x + 12, cy: y - 4, r: 2.5, fill: COLOURS.bad })],
  ];
  return keys.map(([text, draw], index) => [
    draw(LEFT + index * 100),
    label(text, LEFT + index * 100 + 23, y, { size: 10, tone: 'muted' }),
  ]);
}

/** Keeps the lowest, the highest and the last of the samples in each column of pixels. */
function pointsOf(times: Float64Array, valueAt: (row: number) => number): Point[] {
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

function decimated(points: readonly Point[], { x }: TimeAxis): Point[] {
  const decimator = new Decimator(x.low, x.high, RIGHT - LEFT);
  for (const [time, value] of points) decimator.add(time, value);
  return decimator.points();
}

function dots(points: readonly Point[], x: Scale, y: Scale, tone: 'ink' | 'bad'): Content {
  const d = [...new Set(points.map(([time, value]) => `M${x(time).toFixed(1)} ${y(value).toFixed(1)}h0`))].join('');
  const paint = { stroke: COLOURS[tone], 'stroke-width': tone === 'bad' ? 4.5 : 2.8, 'stroke-linecap': 'round' };
  return d !== '' && element('path', { d, ...paint });
}

/** The area between two staircases: each is closed along the foot of the panel, and what both cover is left out. */
function band(upper: readonly Point[], lower: readonly Point[], end: number, x: Scale, y: Scale): Content {
  const closed = (edge: readonly Point[]) => `${steps(edge, end, x, y)}V${y(y.low)}H${LEFT}Z`;
  const paint = { fill: COLOURS.good, 'fill-opacity': BAND_OPACITY, 'fill-rule': 'evenodd' };
  return upper.length > 0 && element('path', { d: closed(upper) + closed(lower), ...paint });
}
