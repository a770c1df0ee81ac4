// Draws a model against a recording, as SVG.
import { element, type Content } from '../markup.ts';
import { box, COLOURS, HEADING_HEIGHT, label, picture, WIDTH } from '../plot/canvas.ts';
import { steps } from '../plot/panel.ts';
import type { Scale } from '../plot/scale.ts';
import { border, LEFT, RIGHT, timeAxis, type TimeAxis } from '../plot/time-axis.ts';
import type { Point } from '../../analysis/trace/decimator.ts';
import { formatElapsed } from '../../analysis/wording.ts';
import type { Column } from '../../analysis/compare/columns.ts';
import type { Comparison } from '../../analysis/compare/comparison.ts';
import type { ColumnResult } from '../../analysis/compare/judge.ts';
import { conclusionOf } from '../../analysis/compare/conclusion.ts';
import {
  curveOf,
  decimated,
  dots,
  errorFrame,
  frame,
  HEIGHTS,
  legend,
  lineKey,
  MEASURED_KEY,
  MODEL,
  pointsOf,
  Stack,
  title,
  type Area,
  type Key,
} from './panels.ts';
import { formatError, formatOutside } from './summary.ts';

const MAX_MEASURED = 40;
const MAX_COMMANDS = 12;
const BAND_OPACITY = 0.18;
const KEYS: readonly Key[] = [
  ['simulated', lineKey(MODEL)],
  ['tolerance', (x, y) => box(x, y - 5, x + 18, y + 5, 'good', BAND_OPACITY)],
  MEASURED_KEY,
  ['measured, outside', (x, y) => element('circle', { cx: x + 12, cy: y, r: 2.5, fill: COLOURS.bad })],
];

/** A panel for each measured column, those that fail first, with its error below it; then the commands. */
export function drawComparison(comparison: Comparison): string {
  const { times, results, commands, passed, plant, recording } = comparison;
  const axis = timeAxis(0, times.at(-1)!, []);
  const content: Content[] = [legend(KEYS, HEADING_HEIGHT + 8)];
  const stack = new Stack(HEADING_HEIGHT + 10);
  for (const result of results.toSorted((a, b) => Number(a.passed) - Number(b.passed)).slice(0, MAX_MEASURED)) {
    content.push(drawMeasured(result, times, axis, stack.take(HEIGHTS.title, HEIGHTS[result.variable.type])));
    if (result.variable.type === 'C') content.push(drawError(result, times, axis, stack.take(6, HEIGHTS.error)));
    content.push(stack.drawAxis(axis));
  }
  for (const command of commands.slice(0, MAX_COMMANDS))
    content.push(
      drawCommand(
        command,
        times,
        axis,
        stack.take(HEIGHTS.title, command.variable.type === 'D' ? HEIGHTS.D : HEIGHTS.command),
      ),
    );
  if (commands.length > 0) content.push(axis.draw(stack.take(0, axis.height)[0]));
  const left = Math.max(0, results.length - MAX_MEASURED) + Math.max(0, commands.length - MAX_COMMANDS);
  content.push(stack.noteLeftOut(left));
  const subtitle = `${passed ? 'MATCH' : 'NO MATCH'}: ${conclusionOf(comparison)}`;
  return picture(
    { title: `${plant} against ${recording}`, subtitle, tone: passed ? 'good' : 'bad' },
    stack.bottom + 12,
    content,
  );
}

function drawMeasured(result: ColumnResult, times: Float64Array, axis: TimeAxis, area: Area): Content {
  const { variable, tolerance, values, worst, errors, passed, isOutside } = result;
  const { end, points: curve } = curveOf(result, times, axis);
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
function drawError(result: ColumnResult, times: Float64Array, axis: TimeAxis, [top, bottom]: Area): Content {
  const { errors, tolerance, isOutside } = result;
  const { x } = axis;
  const { y, grid } = errorFrame(result, tolerance, axis, [top, bottom]);
  const points = (wanted: boolean) =>
    pointsOf(times, (row) => (isOutside(row) === wanted ? (errors[row] ?? NaN) : NaN));
  return [
    grid,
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
  const ramps = () =>
    `M${curve.map(([time, value]) => `${axis.x(time).toFixed(1)} ${y(value).toFixed(1)}`).join('L')}H${RIGHT}`;
  const d = command.isInterpolated ? ramps() : steps(curve, axis.x.high, axis.x, y);
  const path = element('path', { d, ...MODEL, stroke: COLOURS.muted });
  return [title(command, 'Command ', area), grid, path];
}

function sideNote(tolerance: number, result: ColumnResult, [top, bottom]: Area): Content {
  return label(`±${formatError(tolerance, result)}`, RIGHT + 6, (top + bottom) / 2 + 4, {
    tone: 'good',
    room: WIDTH - RIGHT - 8,
  });
}

/** The area between two staircases: each is closed along the foot of the panel, and what both cover is left out. */
function band(upper: readonly Point[], lower: readonly Point[], end: number, x: Scale, y: Scale): Content {
  const closed = (edge: readonly Point[]) => `${steps(edge, end, x, y)}V${y(y.low)}H${LEFT}Z`;
  const paint = { fill: COLOURS.good, 'fill-opacity': BAND_OPACITY, 'fill-rule': 'evenodd' };
  return upper.length > 0 && element('path', { d: closed(upper) + closed(lower), ...paint });
}
