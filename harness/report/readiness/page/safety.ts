// Renders the page's sections for a safety review: the fault trees with their figures, and the FMEA.
import type { CampaignRow, Readiness } from '../../../analysis/readiness/readiness.ts';
import { fmeaOf, type FmeaEntry, type Phase } from '../../../analysis/safety/fmea.ts';
import type { FaultTree, SafetyReview } from '../../../analysis/safety/review.ts';
import { formatElapsed, formatNumber } from '../../../analysis/wording.ts';
import { countOf, grouped } from '../../../core/words.ts';
import { element, type Content } from '../../markup.ts';
import { reviewFilesOf, type Ending } from '../../safety/files.ts';
import { drawTree } from '../../safety/tree-drawing.ts';
import * as words from '../../safety/wording.ts';
import { badge, firstOf, html, joined, link, note, place, section, table, type TestLink, type Tone } from './parts.ts';

/** The drawing fits a phone at this width, with no scaling. */
const TREE_WIDTH = 366;
const SHOWN = { trees: 3, cutSets: 4, ranked: 8, modes: 10 };

/** On a phone each row of the FMEA becomes a block, and its cells say what they are. */
export const SAFETY_STYLE = `
.review { margin-bottom: 22px; } .review h3 .badge { margin-left: 6px; white-space: normal; } .review code { overflow-wrap: anywhere; }
.basis { display: grid; grid-template-columns: 1fr 1fr; gap: 6px 28px; margin: 8px 0; padding: 8px 12px; border-radius: 6px; background: #f5f7f9; font-size: 12.5px; }
.basis div { min-width: 0; } .basis li { margin-left: 16px; list-style: disc; }
.tree { display: grid; grid-template-columns: ${TREE_WIDTH}px minmax(0, 1fr); gap: 4px 28px; margin: 14px 0; break-inside: avoid; } .tree svg { max-width: 100%; height: auto; }
.tree .caution { margin: 0 0 6px; } .importance, .fmea { table-layout: fixed; } .importance th { white-space: normal; } .importance th:first-child { width: 38%; } .figure { white-space: nowrap; }
.fmea th:nth-child(4) { width: 12%; } .fmea .place { overflow-wrap: anywhere; }
@media screen and (max-width: 760px) {
  .basis, .tree { grid-template-columns: minmax(0, 1fr); } .importance tr > :nth-child(n + 4) { display: none; }
  .importance th:first-child { width: 48%; } .importance .number { padding-right: 0; }
  .fmea thead { display: none; } .fmea, .fmea tbody, .fmea tr { display: block; } .fmea tr { padding: 8px 0; border-bottom: 1px solid var(--rule); }
  .fmea td, .fmea td.number { display: block; position: relative; padding: 1px 0 1px 84px; border: 0; text-align: left; } .fmea td:first-child { padding-left: 0; font-weight: 600; }
  .fmea td::before { position: absolute; left: 0; color: var(--muted); font-size: 12px; line-height: 20px; }
  .fmea td:nth-child(2)::before { content: 'Alone'; } .fmea td:nth-child(3)::before { content: 'Detected'; } .fmea td:nth-child(4)::before { content: 'Probability'; }
}
@media print {
  #trees .review > details::details-content { content-visibility: visible; }
}
`;

const CONCERNS: Readonly<Record<FmeaEntry['concern'], { readonly tone: Tone; readonly words: string }>> = {
  'single-point': { tone: 'bad', words: 'single-point' },
  accepted: { tone: 'warn', words: 'single-point under an ACCEPT' },
  untried: { tone: 'warn', words: 'not tried alone' },
  'in-cut-set': { tone: 'plain', words: 'in cut sets with others' },
  other: { tone: 'plain', words: 'in no cut set that was found' },
};

export function faultTrees(readiness: Readiness, testLink: TestLink): Content {
  const reviews = eachCampaign(readiness, testLink, { '.xml': 'Open-PSA', '.svg': 'drawing' }, ({ review }) => {
    const { trees, overall } = review;
    const list = (title: string, items: readonly string[]) =>
      html(
        'div',
        html('strong', title),
        html(
          'ul',
          items.map((item) => html('li', sentence(item))),
        ),
      );
    return [
      !overall && html('p', words.NO_TREE),
      overall !== null &&
        trees.length > 1 &&
        html(
          'p',
          `Probability of any of these in a run: `,
          html('strong', words.formatProbability(overall.probability)),
          sentence(['.', ...words.estimateRemarks(overall, review)].join(' ')),
        ),
      html('div.basis', list('Assumed', words.assumptionsOf(review)), list('Left out', words.gapsOf(review))),
      firstOf(trees, SHOWN.trees, (some) => some.map((tree) => treeWithFigures(tree, review))),
    ];
  });
  return reviews.length > 0 && section('trees', 'Fault trees', 'the cut sets found, and their probability', reviews);
}

export function fmea(readiness: Readiness, testLink: TestLink): Content {
  const reviews = eachCampaign(readiness, testLink, { '.xlsx': 'workbook', '.csv': 'CSV' }, (campaign) => {
    const entries = fmeaOf(campaign);
    const counts = Object.entries(CONCERNS).flatMap(([concern, { words }]) => {
      const count = entries.filter((entry) => entry.concern === concern).length;
      return count > 0 ? `${grouped(count)} ${words}` : [];
    });
    if (entries.length === 0) return note('It has no failure mode.');
    const headings = ['Failure mode', 'Worst effect alone', 'Detected by', '>Probability'];
    const rowOf = (entry: FmeaEntry) => fmeaRow(entry, campaign.stretches);
    return [
      note(`${countOf(entries.length, 'mode')}: ${counts.join(', ')}.`),
      firstOf(entries, SHOWN.modes, (some) => table('fmea', headings, some.map(rowOf))),
    ];
  });
  const aside = 'the worst first; the files have a row for each mode and phase';
  return reviews.length > 0 && section('fmea', 'Failure modes and effects', aside, reviews);
}

/** A line must not break within a figure such as `3.28e-5`. */
function sentence(text: string): Content {
  return text.split(/(\d[\d.]*e-\d+)/).map((part, index) => (index % 2 === 1 ? html('span.figure', part) : part));
}

function eachCampaign(
  { campaigns }: Readiness,
  testLink: TestLink,
  formats: Partial<Record<Ending, string>>,
  show: (campaign: CampaignRow) => Content,
): Content[] {
  const files = reviewFilesOf(campaigns);
  return campaigns.map((campaign, index) => {
    const { test, review } = campaign;
    const links = files[index]!.flatMap(({ ending, path }) => (formats[ending] ? link(path, formats[ending]) : []));
    return html(
      'div.review',
      html('h3', testLink(test), ' ', badge(words.isComplete(review) ? 'plain' : 'warn', words.planShare(review))),
      note('Files: ', joined(links)),
      show(campaign),
    );
  });
}

function treeWithFigures(tree: FaultTree, review: SafetyReview): Content {
  const { shapes, bottom } = drawTree(tree, review, { left: 0, top: 0, width: TREE_WIDTH, maxSets: SHOWN.cutSets });
  const size = { width: TREE_WIDTH, height: Math.ceil(bottom), viewBox: `0 0 ${TREE_WIDTH} ${Math.ceil(bottom)}` };
  const headings = tree.probability
    ? ['Failure mode', '>Probability', '>Importance', '>Birnbaum', '>Achievement worth']
    : ['Failure mode', '>Probability', '>Lowest order', '>Cut sets'];
  const rowOf = ({ event, measures, sets, order }: FaultTree['importance'][number]) => [
    html('code', words.eventText(review.events[event]!)),
    words.formatChance(review.events[event]!.probability),
    ...(measures
      ? [
          words.formatPercent(measures.fussellVesely),
          words.formatChance(measures.birnbaum),
          formatNumber(measures.achievementWorth, 3),
        ]
      : [String(order), grouped(sets)]),
  ];
  return html(
    'div.tree',
    element('svg', { ...size, role: 'group', 'aria-label': `Fault tree of ${words.treeTitle(tree)}` }, shapes),
    html(
      'div',
      words.treeRemarks(tree, review).map((remark) => html('p.caution', sentence(remark))),
      firstOf(tree.importance, SHOWN.ranked, (some) => table('importance', headings, some.map(rowOf))),
    ),
  );
}

function fmeaRow(entry: FmeaEntry, phases: readonly Phase[]): Content[] {
  const { mode, event, worst, unplaced, concern, contributions } = entry;
  const cell = (text: string | false) => text && html('div.note', text);
  const name = [html('code', event.text), cell(event.words ?? false)];
  const chance = words.formatChance(event.probability);
  const withOthers = contributions.filter(({ order }) => order > 1).map(({ tree }) => words.treeTitle(tree));
  const inSets = cell(withOthers.length > 0 && `With others: ${withOthers.join('; ')}`);
  if (unplaced) {
    const found = [badge(CONCERNS[concern].tone, unplaced.verdict), ' ', place(unplaced.at)];
    const remarks = ['Found by shrinking, in a phase that is not recorded', ...words.entryRemarks(entry)];
    return [name, [found, remarks.map(cell), inSets], words.NOT_RECORDED, chance];
  }
  if (!worst) return [name, [badge('warn', 'not tried'), inSets], 'not tried', chance];

  const { verdict, endedAt, tags, detectedBy, detectedAfter, latent } = worst;
  const worstIn = phases.filter((_, phase) => mode.effects[phase]?.verdict === verdict);
  const untried = mode.effects.filter((effect) => effect === null).length - (mode.unasked?.length ?? 0);
  const when = `In ${worstIn.length} of ${countOf(phases.length, 'phase')}${worstIn.length > 1 ? ', the first' : ''}: ${words.phaseText(worstIn[0]!)}`;
  return [
    name,
    [
      badge(CONCERNS[concern].tone, verdict),
      verdict !== 'go' && [tags.map((tag) => ` [${tag}]`), ' ', endedAt !== null && place(endedAt.at)],
      cell(worstIn.length < phases.length ? when : 'In every phase'),
      untried > 0 && html('div.note', html('span.warn', `Not tried in ${countOf(untried, 'phase')}`)),
      words.entryRemarks(entry).map(cell),
      inSets,
    ],
    detectedBy
      ? [
          html('code', detectedBy.text),
          html('div.note', `after ${formatElapsed(detectedAfter!)}, at `, place(detectedBy.at)),
          cell(latent && 'Latent at some amounts or times'),
        ]
      : ['Nothing', cell(mode.effects.some((effect) => effect?.detectedBy) ? 'Latent in its worst case' : 'Latent')],
    chance,
  ];
}
