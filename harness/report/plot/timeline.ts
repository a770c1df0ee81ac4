// Draws the timeline of a run.
import { formatCountdown } from '../../core/time.ts';
import type { Moment } from '../../executive/record.ts';
import { element, type Content } from '../markup.ts';
import type { ClockChange } from '../../analysis/recording/timeline.ts';
import { formatElapsed } from '../../analysis/wording.ts';
import {
  box,
  COLOURS,
  HEADING_HEIGHT,
  label,
  line,
  MARGIN,
  picture,
  tooltip,
  WIDTH,
  type Heading,
  type Tone,
} from './canvas.ts';
import { drawLanes, type Lane } from './spans.ts';
import { LEFT, RIGHT, timeAxis } from './time-axis.ts';

export interface Milestone extends Moment {
  readonly text: string;
  readonly tone: Tone;
}

export interface TimelinePicture extends Heading {
  readonly end: number;
  readonly clock: readonly ClockChange[];
  readonly lanes: readonly Lane[];
  readonly milestones: readonly Milestone[];
}

const ROW = 19;
const RAIL = 200;

/** A count crowds into its last seconds, so the run is drawn twice: to scale, and below that with a row for each event. */
export function drawTimeline(timeline: TimelinePicture): string {
  const { milestones } = timeline;
  const axis = timeAxis(0, timeline.end, timeline.clock);
  const lanes = drawLanes(timeline.lanes, axis.x, HEADING_HEIGHT + 4);
  const strip = HEADING_HEIGHT + 4 + lanes.height;
  const base = strip + ROW;
  const list = base + axis.height + 14;
  const middleOf = (row: number) => list + (row + 0.5) * ROW;
  return picture(
    timeline,
    list + milestones.length * ROW + 14,
    axis.grid.map((at) => line(at, HEADING_HEIGHT, at, base, 'grid')),
    lanes.content,
    label('events', MARGIN, strip + 12, { size: 10, tone: 'muted' }),
    milestones.map(({ time, tone, text }) =>
      box(axis.x(time) - 0.75, strip + 2, axis.x(time) + 0.75, base, tone, 1, text),
    ),
    line(LEFT, base, RIGHT, base, 'frame'),
    axis.draw(base),
    line(RAIL, middleOf(0), RAIL, middleOf(Math.max(0, milestones.length - 1)), 'frame'),
    milestones.map((milestone, row) => drawRow(milestone, milestones[row - 1], middleOf(row))),
  );
}

function drawRow({ time, countdown, text, tone }: Milestone, previous: Milestone | undefined, y: number): Content {
  const plain = tone === 'muted' || tone === 'seen';
  const later = previous?.time !== time || previous.countdown !== countdown;
  return [
    later && label(formatElapsed(time), RAIL - 112, y + 4, { tone: 'muted', anchor: 'end' }),
    later && countdown !== null && label(formatCountdown(countdown), RAIL - 14, y + 4, { bold: true, anchor: 'end' }),
    element('circle', { cx: RAIL, cy: y, r: plain ? 3 : 4.5, fill: COLOURS[tone] }, tooltip(formatElapsed(time))),
    label(text, RAIL + 14, y + 4, {
      tone: plain ? 'ink' : tone,
      bold: !plain,
      room: (WIDTH - RAIL - 34) * (plain ? 1 : 0.92),
    }),
  ];
}
