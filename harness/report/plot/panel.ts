// Draws one panel of a chart: a signal, its true value and its limits.
import { element, type Content } from '../markup.ts';
import type { SampledSignal } from '../../analysis/charts/signals.ts';
import type { Point } from '../../analysis/trace/decimator.ts';
import { formatNumber, formatValue } from '../../analysis/wording.ts';
import { box, COLOURS, label, line, textWidth, WIDTH, type Tone } from './canvas.ts';
import { linearScale, multiplesWithin, paddedRange, roundStep, type Scale } from './scale.ts';
import { visibleSpans, type Lane } from './spans.ts';
import { border, LEFT, RIGHT, type TimeAxis } from './time-axis.ts';

/** One signal against time. A `minor` one gets less room. */
export interface Panel extends SampledSignal {
  /** The spans that are shaded behind the signal. */
  readonly shading: readonly Lane[];
}

/** The moment that the picture is about. */
export interface Mark {
  readonly time: number;
  readonly text: string;
  readonly tone: Tone;
}

const TITLE_HEIGHT = 24;
const STROKES = {
  seen: { stroke: COLOURS.seen, 'stroke-width': 1.8 },
  true: { stroke: COLOURS.truth, 'stroke-width': 1.3, 'stroke-dasharray': '2 3' },
  limit: { stroke: COLOURS.bad, 'stroke-width': 1.2, 'stroke-dasharray': '7 4' },
} as const;

export function panelHeight({ states, minor }: Panel, panels: number): number {
  if (states) return TITLE_HEIGHT + 36;
  return TITLE_HEIGHT + (minor ? 84 : panels > 3 ? 110 : panels > 1 ? 150 : 230);
}

export function drawPanel(
  panel: Panel,
  axis: TimeAxis,
  end: number,
  mark: Mark | undefined,
  area: [number, number],
): Content {
  const { seen, truth, limits, shading, states } = panel;
  const [top, bottom] = [area[0] + TITLE_HEIGHT, area[1]];
  const values = [seen, truth ?? [], ...limits.map(({ points }) => points)].flat().map(([, value]) => value);
  const [low, high] = states ? [-0.3, 1.3] : paddedRange(values);
  const { x } = axis;
  const y = linearScale(low, high, bottom, top);
  const ticks = states ? [0, 1] : multiplesWithin(low, high, roundStep((high - low) / ((bottom - top) / 20)));
  const last = end > x.low ? end : x.high;
  const curve = (points: readonly Point[], style: keyof typeof STROKES) =>
    element('path', { d: steps(points, last, x, y), fill: 'none', 'stroke-linejoin': 'round', ...STROKES[style] });

  return [
    label(panel.unit ? `${panel.title} (${panel.unit})` : panel.title, LEFT, top - 6, { bold: true, room: 560 }),
    legend(panel, top - 6),
    shading.map(({ tone, spans }) =>
      visibleSpans(spans, x).map(({ from, to, text }) => box(x(from), top, x(to), bottom, tone, 0.08, text)),
    ),
    axis.grid.map((at) => line(at, top, at, bottom, 'grid')),
    ticks.map((value) => [
      line(LEFT, y(value), RIGHT, y(value), 'grid'),
      label(states ? formatValue(value, panel) : tickText(value), LEFT - 7, y(value) + 4, {
        tone: 'muted',
        anchor: 'end',
        room: 92,
      }),
    ]),
    limits.map(({ points, forbids }) => {
      const edge = forbids === 'above' ? top : bottom;
      const outline = `${steps(points, last, x, y)}V${edge}H${x(points[0]?.[0] ?? 0)}Z`;
      const shade = { d: outline, fill: COLOURS.bad, 'fill-opacity': 0.06 };
      return points.length > 0 && [forbids && element('path', shade), curve(points, 'limit')];
    }),
    border(top, bottom),
    curve(seen, 'seen'),
    truth && curve(truth, 'true'),
    limits.map(({ points: [first], forbids }) => {
      if (!first) return false;
      const shift = forbids === 'below' ? 12 : -4;
      return label(formatValue(first[1], panel), LEFT + 5, y(first[1]) + shift, { size: 10, tone: 'bad', halo: true });
    }),
    mark && drawMark(panel, mark, x, y),
  ];
}

export function tickText(value: number): string {
  const size = Math.abs(value);
  return size >= 1e9 || (size > 0 && size < 1e-4)
    ? Number(value.toPrecision(6)).toExponential()
    : formatNumber(value, 11);
}

function drawMark(panel: Panel, { time, tone }: Mark, x: Scale, y: Scale): Content {
  const { marked, minor } = panel;
  const rule = line(x(time), y(y.low), x(time), y(y.high), tone, { 'stroke-width': 1.2 });
  if (marked === undefined || !Number.isFinite(marked)) return rule;
  const room = WIDTH - RIGHT - 10;
  const whole = formatValue(marked, panel);
  const text = textWidth(whole, 11) <= room || panel.states ? whole : formatNumber(marked);
  return [
    rule,
    line(x(time), y(marked), RIGHT + 3, y(marked), 'frame', { 'stroke-dasharray': '1 2' }),
    element('circle', { cx: x(time), cy: y(marked), r: 4, fill: COLOURS[minor ? 'ink' : tone], stroke: '#fff' }),
    label(text, RIGHT + 6, y(marked) + 4, { tone: minor ? 'ink' : tone, bold: !minor, room }),
  ];
}

function legend({ truth, limits }: Panel, y: number): Content {
  const keys = [...(truth ? (['seen', 'true'] as const) : []), ...(limits.length > 0 ? (['limit'] as const) : [])];
  return keys.map((key, index) => {
    const at = RIGHT - (keys.length - index) * 64;
    const sample = element('line', { x1: at + 8, y1: y - 4, x2: at + 30, y2: y - 4, ...STROKES[key] });
    return [sample, label(key, at + 35, y, { size: 10, tone: 'muted' })];
  });
}

/** A value holds until the next, as it does in the simulation, so the curve is a staircase. */
export function steps(points: readonly Point[], end: number, x: Scale, y: Scale): string {
  const round = (pixel: number) => Math.round(pixel * 10) / 10;
  let [path, atX, atY] = ['', NaN, NaN];
  for (const [time, value] of points) {
    const [toX, toY] = [round(x(time)), round(y(value))];
    if (path === '') path = `M${toX} ${toY}`;
    else if (toY === atY) continue;
    else path += toX === atX ? `V${toY}` : `H${toX}V${toY}`;
    [atX, atY] = [toX, toY];
  }
  return path && `${path}H${round(x(end))}`;
}
