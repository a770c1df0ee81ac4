// Draws one strip chart with uPlot, for variables that share a unit.
import type Plot from 'uplot';
import type { CountStretch, VariableInfo } from '../../live/protocol.ts';
import { formatValue } from '../format.ts';
import type { Room } from '../room/room.ts';
import { button, el, setAttribute, setText } from '../widgets/dom.ts';
import type { ChartHistory } from './history.ts';
import { ticksOf } from './ticks.ts';

/**
 * uPlot is a global from a script tag, because a module cannot import a package with no bundler and no inline import
 * map.
 */
declare const uPlot: typeof Plot;

export const PENS = ['#5cc8ff', '#7ee2a8', '#ffc857', '#e59bff'];
const AXIS = {
  stroke: '#93a4bd',
  font: '10px sans-serif',
  grid: { stroke: '#1c2940', width: 1 },
  ticks: { show: false },
  gap: 3,
};
const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400, 28_800];

export class Strip {
  readonly element: HTMLElement;
  readonly #room: Room;
  readonly #variables: readonly VariableInfo[];
  readonly #paper: HTMLElement;
  readonly #readings: HTMLElement[];
  readonly #plot: Plot;
  readonly #observer: ResizeObserver;
  #window: [number, number] = [0, 1];
  #count: readonly CountStretch[] = [];
  #ticks = new Map<number, string>();

  constructor(room: Room, variables: readonly VariableInfo[], remove: (name: string) => void) {
    this.#room = room;
    this.#variables = variables;
    this.#readings = variables.map(() => el('b'));
    const keys = variables.map(({ name }, at) => {
      const key = button(el('span', {}, name), () => remove(name), { title: `Take ${name} off the chart` });
      key.style.color = PENS[at]!;
      key.append(this.#readings[at]!);
      return key;
    });
    const paper = (this.#paper = el('div', {
      class: 'paper',
      role: 'img',
      'aria-label': `Chart of ${variables.map(({ name }) => name).join(', ')}`,
    }));
    this.element = el('div', { class: 'strip' }, el('div', { class: 'keys' }, ...keys), paper);
    this.#plot = new uPlot(this.#options(), [[], ...variables.map(() => [])], paper);
    this.#observer = new ResizeObserver(() => {
      if (paper.clientWidth > 0) this.#plot.setSize({ width: paper.clientWidth, height: paper.clientHeight });
    });
    this.#observer.observe(paper);
  }

  draw(history: ChartHistory, span: number): void {
    const end = Math.max(span, history.time);
    this.#window = [end - span, end];
    this.#count = history.count;
    this.#plot.setData(uPlot.join(this.#variables.map(({ name }) => history.table(name))));
  }

  showReadings(): void {
    for (const [at, variable] of this.#variables.entries())
      setText(this.#readings[at]!, formatValue(this.#room.value(variable.name), variable));
  }

  close(): void {
    this.#observer.disconnect();
    this.#plot.destroy();
  }

  #options(): Plot.Options {
    const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 4 });
    return {
      width: 200,
      height: 100,
      padding: [6, 26, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: () => this.#window },
        y: { range: (_, least, most) => this.#range(least, most) },
      },
      axes: [
        {
          ...AXIS,
          size: 18,
          space: 60,
          incrs: CLOCK_STEPS,
          splits: (_, __, from, to, step) => [...(this.#ticks = ticksOf(this.#count, from, to, step)).keys()],
          values: (_, ticks) => ticks.map((tick) => this.#ticks.get(tick)!),
        },
        { ...AXIS, size: 38, space: 20, values: (_, ticks) => ticks.map((tick) => compact.format(tick)) },
      ],
      series: [
        {},
        ...this.#variables.map((_, at) => ({
          stroke: PENS[at]!,
          width: 1.5,
          points: { show: false },
          // A value lasts until the next, however long that is.
          paths: uPlot.paths.stepped!({ align: 1 }),
        })),
      ],
      hooks: { drawAxes: [(plot) => this.#drawLimits(plot)], draw: [(plot) => this.#describe(plot)] },
    };
  }

  /** The scale is the databank's range, as on a paper recorder, and is widened if a value leaves it. */
  #range(least: number | null, most: number | null): Plot.Range.MinMax {
    const ends = this.#variables.flatMap(({ type, low, high, alarmLow, alarmHigh }) =>
      type === 'D' ? [0, 1] : [low, high, alarmLow, alarmHigh],
    );
    const all = [...ends, least, most].filter((end) => typeof end === 'number');
    const [low, high] = all.length > 0 ? [Math.min(...all), Math.max(...all)] : [0, 1];
    const margin = (high - low) * 0.03 || Math.abs(high) * 0.1 || 1;
    return [low - margin, high + margin];
  }

  /** Says what the canvas shows, for those who cannot see it. */
  #describe({ series }: Plot): void {
    const labels = [...this.#ticks.values()];
    const ranges = this.#variables.flatMap((variable, at) => {
      const { min, max } = series[at + 1]!;
      const text = (value: number) => formatValue(variable.type === 'D' ? value !== 0 : value, variable);
      return Number.isFinite(min) ? `${variable.name} from ${text(min!)} to ${text(max!)}` : [];
    });
    setAttribute(this.#paper, 'aria-description', [...ranges, `at ${labels.join(', ')}`].join(', '));
  }

  #drawLimits(plot: Plot): void {
    const { ctx, bbox } = plot;
    ctx.save();
    ctx.strokeStyle = '#ff6b6b99';
    ctx.lineWidth = devicePixelRatio;
    ctx.setLineDash([4, 4]);
    ctx.beginPath();
    for (const limit of new Set(this.#variables.flatMap(({ alarmLow, alarmHigh }) => [alarmLow, alarmHigh]))) {
      if (limit === undefined) continue;
      const y = plot.valToPos(limit, 'y', true);
      ctx.moveTo(bbox.left, y);
      ctx.lineTo(bbox.left + bbox.width, y);
    }
    ctx.stroke();
    ctx.restore();
  }
}
