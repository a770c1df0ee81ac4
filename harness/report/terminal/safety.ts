// Renders the probabilities of a campaign's fault trees for a terminal, with what they rest on.
import type { FaultTree, SafetyReview } from '../../analysis/safety/review.ts';
import {
  assumptionsOf,
  estimateRemarks,
  eventText,
  formatChance,
  formatPercent,
  formatProbability,
  gapsOf,
  NO_TREE,
  planShare,
  treeRemarks,
  treeTitle,
} from '../safety/wording.ts';
import { indent } from './campaign.ts';
import { printable, type Colors } from './colors.ts';
import { formatColumns } from './columns.ts';

const BRIEF_MODES = 5;

/** Unless `isFull`, only the most important modes of each tree are listed. */
export function formatReview(review: SafetyReview, isFull: boolean, colors: Colors): string {
  const { trees, overall } = review;
  const figures = trees.flatMap((tree) => [
    `${treeTitle(tree)}: ${formatProbability(tree.probability)}`,
    ...indent([...treeRemarks(tree, review), ...importanceOf(tree, review, isFull ? Infinity : BRIEF_MODES)]),
  ]);
  if (!overall) figures.push(NO_TREE);
  else if (trees.length > 1)
    figures.push(
      `any of these: ${formatProbability(overall.probability)}`,
      ...indent(estimateRemarks(overall, review)),
    );
  const section = (title: string, lines: readonly string[]) => [colors.bold(title), ...indent(lines.map(printable))];
  return [
    ...section(`Probability in a run, with ${planShare(review)}`, figures),
    ...section('Assumed', assumptionsOf(review)),
    ...section('Left out', gapsOf(review)),
  ].join('\n');
}

function importanceOf({ importance }: FaultTree, { events }: SafetyReview, most: number): string[] {
  const rows = importance.flatMap(({ event, measures }) =>
    measures
      ? [[eventText(events[event]!), formatChance(events[event]!.probability), formatPercent(measures.fussellVesely)]]
      : [],
  );
  if (rows.length === 0) return [];
  return [
    ...formatColumns([['Mode', 'Probability', 'Importance'], ...rows.slice(0, most)], [1, 2]),
    ...(rows.length > most ? [`and ${rows.length - most} more`] : []),
  ];
}
