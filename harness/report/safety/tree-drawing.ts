// Draws one fault tree with the usual symbols. The inputs of a gate hang one below another, and not side by side, so that
// a tree of many cut sets grows in length and stays as narrow as a phone.
import type { BasicEvent, FaultTree, SafetyReview, TreeCutSet } from '../../analysis/safety/review.ts';
import { countOf } from '../../core/words.ts';
import { element, type Attributes, type Markup } from '../markup.ts';
import { COLOURS, label, type Tone } from '../plot/canvas.ts';
import { Column } from './column.ts';
import { cutSetRemarks, eventText, formatChance, formatProbability, planShare, treeTitle } from './wording.ts';

const PADDING = 10;
/** How far to the right of a gate its inputs are. */
const INDENT = 36;
const GAP = 9;
const RADIUS = 8;

/** The outlines of the symbols, around their centres. */
const OUTLINES = {
  or: 'M-15 15Q-15 -7 0 -17Q15 -7 15 15Q0 7 -15 15Z',
  and: 'M-15 12V0A15 15 0 0 1 15 0V12Z',
  basic: `M${-RADIUS} 0a${RADIUS} ${RADIUS} 0 1 0 ${2 * RADIUS} 0a${RADIUS} ${RADIUS} 0 1 0 ${-2 * RADIUS} 0Z`,
  undeveloped: 'M-10 0L0 -9L10 0L0 9Z',
  transfer: 'M-10 8L0 -9L10 8Z',
} as const;

export interface Layout {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  /** A transfer symbol stands for any more cut sets than these. */
  readonly maxSets: number;
}

export function drawTree(tree: FaultTree, review: SafetyReview, layout: Layout): { shapes: Markup[]; bottom: number } {
  const { left, top, width, maxSets } = layout;
  const column = new Column(top + PADDING, left + width);
  const wires: string[] = [];
  const trunk = left + 20;
  const x = trunk + INDENT;
  const tone: Tone = tree.cutSets.every(({ accepted }) => accepted !== null) ? 'failure' : 'bad';

  const symbol = (kind: keyof typeof OUTLINES, x: number, y: number, more: Attributes = {}) =>
    column.shapes.push(
      element('path', {
        d: OUTLINES[kind],
        transform: `translate(${x} ${y})`,
        fill: '#fff',
        stroke: COLOURS.ink,
        ...more,
      }),
    );
  const gate = (kind: 'or' | 'and', x: number, y: number) => {
    symbol(kind, x, y);
    column.shapes.push(label(kind.toUpperCase(), x, y + 5, { size: 9, bold: true, anchor: 'middle' }));
  };
  /** Joins a symbol to the gate above it, and gives the height of its centre. */
  const branch = (from: { x: number; y: number }, offset: number) => {
    const y = Math.round(column.y) + offset;
    wires.push(`M${from.x} ${from.y}V${y}h${INDENT}`);
    return y;
  };
  const leaf = (from: { x: number; y: number }, event: BasicEvent) => {
    const at = from.x + INDENT;
    symbol(event.kind === 'undeveloped' ? 'undeveloped' : 'basic', at, branch(from, RADIUS));
    column.write(eventText(event), at + 16);
    column.write(`probability ${formatChance(event.probability)}`, at + 16, { size: 11, tone: 'muted' });
  };
  const cutSet = (from: { x: number; y: number }, set: TreeCutSet) => {
    const events = set.events.map((event) => review.events[event]!);
    const remark = (at: number) => {
      for (const text of cutSetRemarks(set)) column.write(text, at, { size: 11, tone: 'failure' });
    };
    if (events.length === 1) {
      leaf(from, events[0]!);
      return remark(x + 16);
    }
    const y = branch(from, 15);
    gate('and', x, y);
    column.y += GAP;
    column.write(`together ${formatChance(set.probability)}`, x + 22, { size: 11, tone: 'muted' });
    remark(x + 22);
    column.y += 4;
    for (const event of events) {
      column.y += 4;
      leaf({ x, y }, event);
    }
  };

  const inside = left + width - PADDING;
  column.write(treeTitle(tree), left + PADDING, { bold: true, tone }, inside);
  column.write(tree.text, left + PADDING, {}, inside);
  column.write(`Probability in a run: ${formatProbability(tree.probability)}`, left + PADDING, { bold: true }, inside);
  column.write(`with ${planShare(review)}`, left + PADDING, { size: 11, tone: 'muted' }, inside);
  column.y = Math.round(column.y) + PADDING;
  const box = { x: left + 1, y: top + 1, width: width - 2, height: column.y - top - 1, rx: 3 };
  column.shapes.push(element('rect', { ...box, fill: 'none', stroke: COLOURS[tone], 'stroke-width': 1.5 }));

  const or = { x: trunk, y: column.y + 27 };
  wires.push(`M${trunk} ${column.y}V${or.y}`);
  gate('or', or.x, or.y);
  column.y = or.y + 12;
  const shown = tree.cutSets.length > maxSets + 1 ? tree.cutSets.slice(0, maxSets) : tree.cutSets;
  for (const set of shown) {
    column.y += GAP;
    cutSet(or, set);
  }
  if (shown.length < tree.cutSets.length) {
    column.y += GAP;
    symbol('transfer', x, branch(or, RADIUS));
    column.write(`${countOf(tree.cutSets.length - shown.length, 'more cut set')}, in the Open-PSA file`, x + 16);
  }
  column.y += GAP;
  symbol('undeveloped', x, branch(or, RADIUS), { stroke: COLOURS.muted });
  column.write('Any cut set that was not found', x + 16, { tone: 'muted' });

  const lines = element('path', { d: wires.join(''), fill: 'none', stroke: COLOURS.muted });
  return { shapes: [lines, ...column.shapes], bottom: column.y + GAP };
}
