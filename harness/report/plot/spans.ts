// Draws spans of time, such as holds and failures, as labelled bars.
import type { Content } from '../markup.ts';
import type { Span } from '../../analysis/recording/timeline.ts';
import { box, label, MARGIN, textWidth, type Tone } from './canvas.ts';
import type { Scale } from './scale.ts';
import { LEFT, RIGHT } from './time-axis.ts';

export interface Lane {
  readonly name: string;
  readonly tone: Tone;
  readonly spans: readonly Span[];
  /**
   * Puts all bars in one row, which suits spans that never overlap. A label that does not fit in its bar shows only on
   * hovering.
   */
  readonly oneRow?: boolean;
}

const ROW = 19;
const MAX_ROWS = 8;
const MAX_SPANS = 200;

export function visibleSpans(spans: readonly Span[], x: Scale): Span[] {
  return spans.filter(({ from, to }) => to >= x.low && from <= x.high).slice(-MAX_SPANS);
}

/** Bars with their labels, packed into as few rows as keep the labels apart. */
export function drawLanes(lanes: readonly Lane[], x: Scale, top: number): { content: Content; height: number } {
  let height = 0;
  const content = lanes.map(({ name, tone, spans, oneRow }) => {
    const laneTop = top + height;
    const rowEnds: number[] = [];
    const bars = visibleSpans(spans, x).map(({ from, to, text }) => {
      const [start, end] = [x(from), x(to)];
      const width = Math.min(textWidth(text, 10) + 8, RIGHT - LEFT);
      const textStart = placeLabel(start, end, width);
      const free = rowEnds.findIndex((rowEnd) => rowEnd <= Math.min(start, textStart));
      // Bars that find no room go into one last row, without labels.
      const row = oneRow ? 0 : Math.min(free < 0 ? rowEnds.length : free, MAX_ROWS);
      const crowded = oneRow ? width > end - start : row === MAX_ROWS;
      rowEnds[row] = Math.max(end, textStart + width);
      const y = laneTop + row * ROW;
      const anchored =
        textStart < start ? { anchor: 'end' as const, at: textStart + width - 4 } : { at: textStart + 4 };
      return [
        box(start, y, end, y + ROW - 3, tone, 0.2, text),
        box(start, y, start + 1.5, y + ROW - 3, tone),
        !crowded && label(text, anchored.at, y + 12, { size: 10, room: width, ...anchored }),
      ];
    });
    height += rowEnds.length * ROW;
    return bars.length > 0 && [label(name, MARGIN, laneTop + 12, { size: 10, tone: 'muted' }), bars];
  });
  return { content, height };
}

/** A label goes inside its bar if it fits, or else after it, or else before it. */
function placeLabel(start: number, end: number, width: number): number {
  if (width <= end - start) return start;
  if (end + width <= RIGHT) return end;
  return start - width >= LEFT ? start - width : Math.min(start, RIGHT - width);
}
