// Draws a chart, which is a stack of panels above one axis of time.
import type { ClockChange } from '../../analysis/recording/timeline.ts';
import { HEADING_HEIGHT, label, picture, textWidth, WIDTH, type Heading } from './canvas.ts';
import { drawPanel, panelHeight, type Mark, type Panel } from './panel.ts';
import { drawLanes, type Lane } from './spans.ts';
import { timeAxis } from './time-axis.ts';

/** Signals against one axis of time, in seconds. */
export interface Chart extends Heading {
  readonly from: number;
  readonly to: number;
  readonly clock: readonly ClockChange[];
  /** Labelled bars above the panels: a check's window, the failures, the holds. */
  readonly lanes: readonly Lane[];
  readonly panels: readonly Panel[];
  readonly mark?: Mark | undefined;
}

export function drawChart(chart: Chart): string {
  const { from, to, clock, panels, mark } = chart;
  // Some padding after the end keeps the last cycle, where a check fails, off the frame.
  const axis = timeAxis(from, to + (to - from) * 0.025, clock);
  const lanes = drawLanes(chart.lanes, axis.x, HEADING_HEIGHT);
  let bottom = HEADING_HEIGHT + lanes.height;
  const drawn = panels.map((panel) => {
    const top = bottom;
    bottom += panelHeight(panel, panels.filter(({ states, minor }) => !states && !minor).length);
    return drawPanel(panel, axis, to, mark, [top, bottom]);
  });
  const foot = bottom + axis.height + (mark ? 10 : 0);
  const half = mark ? textWidth(mark.text, 11) / 2 + 8 : 0;
  const caption =
    mark &&
    label(mark.text, Math.min(Math.max(axis.x(mark.time), half), WIDTH - half), foot, {
      tone: mark.tone,
      bold: true,
      anchor: 'middle',
    });
  return picture(chart, foot + 12, lanes.content, drawn, axis.draw(bottom), caption);
}
