// Draws a model against its recordings before and after a fit, as SVG.
import type { Fit, FittedRecording } from '../../analysis/fit/fit.ts';
import {
  curveOf,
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
} from '../compare/panels.ts';
import { element, type Content } from '../markup.ts';
import { COLOURS, HEADING_HEIGHT, label, picture } from '../plot/canvas.ts';
import { steps } from '../plot/panel.ts';
import { border, LEFT, RIGHT, timeAxis, type TimeAxis } from '../plot/time-axis.ts';
import { conclusionOfFit, formatFitted, formatRms } from './summary.ts';

const MAX_PANELS = 40;
const BEFORE = { ...MODEL, stroke: COLOURS.muted, 'stroke-width': 1.2, 'stroke-dasharray': '5 3' };
const KEYS = [MEASURED_KEY, ['before', lineKey(BEFORE)], ['after', lineKey(MODEL)]] as const;

/** The values, and then a panel for each continuous column of each recording, with the error that is left below it. */
export function drawFit(fit: Fit): string {
  const stack = new Stack(HEADING_HEIGHT - 6);
  const content: Content[] = fit.parameters.map((parameter) =>
    label(`${parameter.name} = ${formatFitted(parameter)}`, LEFT, stack.take(0, 16)[1], {
      tone: parameter.doubt ? 'bad' : 'ink',
      room: RIGHT - LEFT,
    }),
  );
  content.push(legend(KEYS, stack.take(0, 22)[1]));
  const panels = fit.recordings.flatMap((recording) =>
    recording.after.results.flatMap(({ variable }, index) => (variable.type === 'C' ? [{ recording, index }] : [])),
  );
  for (const { recording, index } of panels.slice(0, MAX_PANELS)) {
    const axis = timeAxis(0, recording.after.times.at(-1)!, []);
    const [area, errorArea] = [stack.take(HEIGHTS.title, HEIGHTS.C), stack.take(6, HEIGHTS.error)];
    content.push(drawColumn(recording, index, axis, area, errorArea), stack.drawAxis(axis));
  }
  content.push(stack.noteLeftOut(panels.length - MAX_PANELS));
  const passed = fit.objections.length === 0;
  const subtitle = `${passed ? 'FITTED' : 'IN DOUBT'}: ${conclusionOfFit(fit)}`;
  return picture(
    { title: `${fit.plant}, before and after the fit`, subtitle, tone: passed ? 'good' : 'bad' },
    stack.bottom + 12,
    content,
  );
}

function drawColumn(
  { before, after, isHeldOut }: FittedRecording,
  index: number,
  axis: TimeAxis,
  area: Area,
  errorArea: Area,
): Content {
  const { times } = after;
  const [old, result] = [before.results[index]!, after.results[index]!];
  const samples = pointsOf(times, (row) => result.values[row]!);
  const curves = [
    { ...curveOf(old, times, axis), paint: BEFORE },
    { ...curveOf(result, times, axis), paint: MODEL },
  ];
  const { y, grid } = frame(result, [samples, ...curves.map(({ points }) => points)].flat(), axis, area);
  const error = errorFrame(result, 0, axis, errorArea);
  const note = `${isHeldOut ? 'held out' : 'fitted'}; RMS ${formatRms(old)} before, ${formatRms(result)} after`;
  return [
    title(result, `${after.recording}: `, area),
    label(note, RIGHT, area[0] - 6, { anchor: 'end', tone: 'muted' }),
    grid,
    dots(samples, axis.x, y, 'ink'),
    curves.map(({ points, end, paint }) => element('path', { d: steps(points, end, axis.x, y), ...paint })),
    error.grid,
    border(...errorArea),
    dots(
      pointsOf(times, (row) => result.errors[row] ?? NaN),
      axis.x,
      error.y,
      'ink',
    ),
  ];
}
