// Renders a profile as a flame graph in SVG.
import { describeLocation } from '../../core/location.ts';
import { element, type Markup } from '../markup.ts';
import { shorten } from '../../analysis/wording.ts';
import type { Profile } from '../../analysis/profile/profile.ts';
import { type CallNode, treeOf } from './tree.ts';

const [WIDTH, MARGIN, ROW, HEADING, CHARACTER] = [1200, 12, 22, 40, 7.3];
const NARROWEST = 0.5;

const FILLS: Record<CallNode['kind'], string> = {
  program: '#d9dee5',
  executive: '#bcd3ea',
  system: '#f7d58b',
  segment: '#f5b06b',
  line: '#ef8d6f',
};

/** The root is at the top, and each frame is as wide as its share. */
export function flameGraph(profile: Profile): string {
  const root = treeOf(profile);
  const scale = (WIDTH - 2 * MARGIN) / Math.max(1, root.samples);
  const boxes: Markup[] = [];
  let rows = 0;

  function draw(frame: CallNode, x: number, row: number): void {
    const [width, y] = [frame.samples * scale, HEADING + row * ROW];
    if (width < NARROWEST) return;
    rows = Math.max(rows, row + 1);
    const room = Math.floor((width - 8) / CHARACTER);
    const about = [
      frame.name,
      frame.at && describeLocation(frame.at),
      `${((100 * frame.samples) / root.samples).toFixed(1)}%`,
    ];
    boxes.push(
      element(
        'g',
        {},
        element('title', {}, about.filter(Boolean).join('\n')),
        element('rect', {
          x,
          y,
          width,
          height: ROW - 1,
          rx: 2,
          fill: FILLS[frame.kind],
          stroke: '#fff',
          'stroke-width': 0.5,
        }),
        room >= 3 && element('text', { x: x + 4, y: y + 15 }, shorten(frame.name, room)),
      ),
    );
    for (const child of [...frame.children.values()].sort((left, right) => right.samples - left.samples)) {
      draw(child, x, row + 1);
      x += child.samples * scale;
    }
  }
  draw(root, MARGIN, 0);

  const height = HEADING + rows * ROW + MARGIN;
  return element(
    'svg',
    {
      xmlns: 'http://www.w3.org/2000/svg',
      width: WIDTH,
      height,
      viewBox: `0 0 ${WIDTH} ${height}`,
      'font-family': 'monospace',
      'font-size': 12,
    },
    element('rect', { width: WIDTH, height, fill: '#fff' }),
    element(
      'text',
      { x: MARGIN, y: 25, 'font-size': 15, 'font-weight': 'bold' },
      `Where the time goes: ${profile.samples} samples, by system, segment and line`,
    ),
    boxes,
  ).markup;
}
