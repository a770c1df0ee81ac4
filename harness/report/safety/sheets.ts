// Lays out a campaign's FMEA as a table, and the rest of its safety review as further sheets of a workbook.
import { fmeaOf, type FmeaEntry, type Phase, type ReviewedCampaign } from '../../analysis/safety/fmea.ts';
import type { Estimate, EventImportance, FaultTree, SafetyReview } from '../../analysis/safety/review.ts';
import type { Effect, StatementNote } from '../../campaign/result.ts';
import { describeLocation } from '../../core/location.ts';
import type { Cell, Sheet } from '../../formats/table/write.ts';
import {
  assumptionsOf,
  entryRemarks,
  estimateRemarks,
  eventText,
  gapsOf,
  NO_TREE,
  NOT_KNOWN,
  NOT_RECORDED,
  phaseText,
  planShare,
  treeRemarks,
  treeTitle,
} from './wording.ts';

/** More digits would only show the rounding of the arithmetic. */
const DIGITS = 6;

type Column<Row> = readonly [title: string, width: number, cell: (row: Row) => Cell];

function sheetOf<Row>(name: string, rows: readonly Row[], columns: readonly Column<Row>[]): Sheet {
  return {
    name,
    columns: columns.map(([title, width]) => ({ title, width })),
    rows: rows.map((row) => columns.map(([, , cell]) => cell(row))),
  };
}

/** A spreadsheet would take an empty cell for zero. */
const figure = (value: number | null | undefined): Cell =>
  typeof value === 'number' ? Number(value.toPrecision(DIGITS)) : NOT_KNOWN;

const statement = (note: StatementNote | null | undefined) =>
  note ? [describeLocation(note.at), note.text].filter(Boolean).join(': ') : null;

/** A row with no phase is that of the entry's `unplaced`. */
interface FmeaRow extends FmeaEntry {
  readonly phase: Phase | null;
  readonly effect: Effect | null;
  readonly ending: Pick<Effect, 'verdict' | 'endedAt' | 'tags'> | null;
}

function rowsOf(entry: FmeaEntry, phases: readonly Phase[]): FmeaRow[] {
  const { mode, unplaced } = entry;
  const rows = phases.flatMap((phase, index) => {
    if (mode.unasked?.includes(index)) return [];
    const effect = mode.effects[index] ?? null;
    return {
      ...entry,
      phase,
      effect,
      ending: effect?.verdict === 'go' ? { ...effect, endedAt: null, tags: [] } : effect,
    };
  });
  return unplaced
    ? [{ ...entry, phase: null, effect: null, ending: { ...unplaced, endedAt: unplaced } }, ...rows]
    : rows;
}

/**
 * It has a row for each mode and phase, tried or not. A CSV file has no other place for the plan's share, so each row
 * has it.
 */
export function fmeaSheet(campaign: ReviewedCampaign): Sheet {
  const { stretches, review } = campaign;
  const rows = fmeaOf(campaign).flatMap((entry) => rowsOf(entry, stretches));
  const isCause = ({ ending, contributions }: FmeaRow) =>
    contributions.some(({ tree, order }) => order === 1 && tree.verdict === ending?.verdict);
  return sheetOf<FmeaRow>('FMEA', rows, [
    ['Variable', 18, ({ mode }) => mode.name],
    ['Failure mode', 36, ({ event }) => eventText(event)],
    ['Phase', 18, ({ phase }) => (phase ? phaseText(phase) : NOT_RECORDED)],
    ['From (s)', 9, ({ phase }) => phase?.from ?? null],
    ['To (s)', 9, ({ phase }) => phase?.to ?? null],
    ['Worst effect alone', 10, ({ ending }) => ending?.verdict ?? 'not tried'],
    ['Ended at', 48, ({ ending }) => statement(ending?.endedAt)],
    ['Requirements', 15, ({ ending }) => ending?.tags.join(' ') || null],
    ['Detected by', 48, ({ effect }) => effect && (statement(effect.detectedBy) ?? 'nothing')],
    ['Detected after (s)', 10, ({ effect }) => effect?.detectedAfter ?? null],
    ['May stay latent', 9, ({ effect }) => effect && (effect.latent ? 'yes' : 'no')],
    ['Remarks', 30, (row) => (isCause(row) && entryRemarks(row).join('. ')) || null],
    [
      'In cut sets of',
      48,
      ({ contributions }) =>
        contributions.map(({ tree, order }) => `${treeTitle(tree)} (order ${order})`).join('; ') || 'none found',
    ],
    ['Probability in a run', 12, ({ event }) => figure(event.probability)],
    ['Rate per hour', 10, ({ event }) => event.perHour],
    ['Campaign', 40, () => `${review.program}: ${planShare(review)}`],
  ]);
}

export function reviewSheets(campaign: ReviewedCampaign): Sheet[] {
  const { review } = campaign;
  return [fmeaSheet(campaign), hazardSheet(review), importanceSheet(review), basisSheet(review)];
}

function hazardSheet(review: SafetyReview): Sheet {
  const { trees, overall } = review;
  const rows: (Estimate & { title: string; text: string; sets: number | null; remarks: string[] })[] = trees.map(
    (tree) => ({ ...tree, title: treeTitle(tree), sets: tree.cutSets.length, remarks: treeRemarks(tree, review) }),
  );
  if (overall && trees.length > 1)
    rows.push({ ...overall, title: 'any of these', text: '', sets: null, remarks: estimateRemarks(overall, review) });
  if (!overall)
    rows.push({
      probability: null,
      unknown: [],
      knownPart: null,
      title: 'none',
      text: '',
      sets: 0,
      remarks: [NO_TREE],
    });
  return sheetOf('Hazards', rows, [
    ['Top event', 44, ({ title }) => title],
    ['Statement', 44, ({ text }) => text],
    ['Cut sets found', 10, ({ sets }) => sets],
    ['Probability in a run', 12, ({ probability }) => figure(probability?.value)],
    ['Remarks', 50, ({ remarks }) => remarks.join(' ')],
    ['Rests on', 70, () => [`${planShare(review)}.`, ...assumptionsOf(review)].join(' ')],
  ]);
}

function importanceSheet({ trees, events }: SafetyReview): Sheet {
  const rows = trees.flatMap((tree) => tree.importance.map((row) => ({ ...row, tree })));
  return sheetOf<EventImportance & { tree: FaultTree }>('Importance', rows, [
    ['Top event', 44, ({ tree }) => treeTitle(tree)],
    ['Failure mode', 44, ({ event }) => eventText(events[event]!)],
    ['Probability in a run', 12, ({ event }) => figure(events[event]!.probability)],
    ['Cut sets', 9, ({ sets }) => sets],
    ['Lowest order', 9, ({ order }) => order],
    ['Fussell-Vesely', 14, ({ measures }) => figure(measures?.fussellVesely)],
    ['Birnbaum', 12, ({ measures }) => figure(measures?.birnbaum)],
    ['Risk achievement worth', 14, ({ measures }) => figure(measures?.achievementWorth)],
    [
      'Computed from',
      20,
      ({ tree: { probability } }) => probability && (probability.exact ? 'the exact figure' : 'the upper bound'),
    ],
  ]);
}

function basisSheet(review: SafetyReview): Sheet {
  const rows = [
    ['Campaign', review.program],
    ['Plan', planShare(review)],
    ...assumptionsOf(review).map((text) => ['Assumed', text]),
    ...gapsOf(review).map((text) => ['Left out', text]),
  ];
  return {
    name: 'Basis',
    columns: [
      { title: 'Subject', width: 12 },
      { title: 'Statement', width: 110 },
    ],
    rows,
  };
}
