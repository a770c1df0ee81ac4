// Draws all the fault trees of a campaign as one picture, with what their figures rest on.
import type { FaultTree, SafetyReview } from '../../analysis/safety/review.ts';
import { countOf } from '../../core/words.ts';
import { HEADING_HEIGHT, label, line, MARGIN, picture, WIDTH } from '../plot/canvas.ts';
import { Column } from './column.ts';
import { drawTree } from './tree-drawing.ts';
import {
  assumptionsOf,
  estimateRemarks,
  eventText,
  formatPercent,
  formatProbability,
  gapsOf,
  isComplete,
  NO_TREE,
  planShare,
  treeRemarks,
} from './wording.ts';

/** The picture's title starts with this, by which a file can be told from other pictures. */
export const DRAWING_TITLE = 'Fault trees of ';

const MAX_SETS = 40;
const MAX_RANKED = 20;
const GUTTER = 30;
const HALF = (WIDTH - 2 * MARGIN - GUTTER) / 2;
const RIGHT = MARGIN + HALF + GUTTER;
const EDGE = WIDTH - MARGIN;

export function drawReview(review: SafetyReview): string {
  const { program, trees, overall } = review;
  const assumed = list('Assumed', assumptionsOf(review), MARGIN);
  const leftOut = list('Left out', gapsOf(review), RIGHT);
  const page = new Column(Math.max(assumed.y, leftOut.y) + MARGIN / 2, EDGE);
  if (!overall) page.write(NO_TREE, MARGIN, { bold: true });
  else if (trees.length > 1) {
    page.write(`Probability of any of these in a run: ${formatProbability(overall.probability)}`, MARGIN, {
      bold: true,
    });
    page.write(estimateRemarks(overall, review).join(' '), MARGIN);
  }
  for (const tree of trees) {
    page.shapes.push(line(MARGIN, page.y + MARGIN / 2, EDGE, page.y + MARGIN / 2, 'grid'));
    const top = Math.round(page.y) + 1.5 * MARGIN;
    const { shapes, bottom } = drawTree(tree, review, { left: MARGIN, top, width: HALF, maxSets: MAX_SETS });
    const beside = figuresOf(tree, review, top);
    page.shapes.push(...shapes, ...beside.shapes);
    page.y = Math.max(bottom, beside.y);
  }
  const heading = {
    title: `${DRAWING_TITLE}${program}`,
    subtitle: `${countOf(trees.length, 'top event')}, with ${planShare(review)}`,
    tone: isComplete(review) ? ('muted' as const) : ('bad' as const),
  };
  return picture(heading, page.y + MARGIN, assumed.shapes, leftOut.shapes, page.shapes);
}

function list(title: string, items: readonly string[], left: number): Column {
  const column = new Column(HEADING_HEIGHT, left + HALF);
  column.write(title, left, { bold: true });
  for (const item of items) {
    column.shapes.push(label('•', left, column.y + 11));
    column.write(item, left + 10, { size: 11 });
  }
  return column;
}

function figuresOf(tree: FaultTree, review: SafetyReview, top: number): Column {
  const column = new Column(top, EDGE);
  for (const remark of treeRemarks(tree, review)) {
    column.write(remark, RIGHT, { tone: 'failure' });
    column.y += 6;
  }
  column.write(tree.probability ? 'Importance (Fussell-Vesely)' : 'Modes, by their cut sets', RIGHT, { bold: true });
  for (const { event, measures, sets, order } of tree.importance.slice(0, MAX_RANKED)) {
    const value = measures ? formatPercent(measures.fussellVesely) : `${countOf(sets, 'set')}, order ${order}`;
    column.y += 3;
    column.shapes.push(label(value, EDGE, column.y + 12, { size: 12, anchor: 'end' }));
    column.write(eventText(review.events[event]!), RIGHT, {}, EDGE - 110);
  }
  if (tree.importance.length > MAX_RANKED)
    column.write(`and ${tree.importance.length - MAX_RANKED} more`, RIGHT, { tone: 'muted' });
  return column;
}
