// Renders what a campaign covered. "No finding" is a claim too, so this says what was not tried as plainly as what was.
import { targetText } from '../../core/slips.ts';
import type { CampaignCoverage, CampaignResult, ModeCoverage } from '../../campaign/result.ts';
import { describeLocation } from '../../core/location.ts';
import { formatCountdown } from '../../core/time.ts';
import { countOf, grouped } from '../../core/words.ts';
import type { Verdict } from '../../executive/record.ts';
import { formatElapsed, formatNumber, shorten } from '../../analysis/wording.ts';
import { indent } from './campaign.ts';
import { PLAIN, printable, type Colors } from './colors.ts';
import { alignLeft, widthOf } from './width.ts';
import { formatColumns } from './columns.ts';

const BRIEF = { lines: 8, rows: 24 };
const MAX_TEXT = 80;
const MARKS: Record<Verdict, string> = { go: 'g', scrub: 's', timeout: 'T', nogo: 'N', error: 'E', hazard: 'H' };
const COLUMN_NAMES = 'abcdefghijklmnopqrstuvwxyz';

/** Unless `isFull`, each list is cut short. */
export function formatCoverage({ coverage, cutSets }: CampaignResult, isFull: boolean, colors: Colors = PLAIN): string {
  const { modes, pairs, scrubs, unreached, requirements, margins } = coverage;
  const section = (title: string, lines: readonly string[], all = lines.length, most = BRIEF.lines) => {
    const shown = isFull ? lines : lines.slice(0, most);
    const more = all > shown.length ? [`and ${all - shown.length} more`] : [];
    return lines.length > 0 ? [[colors.bold(title), ...indent([...shown.map(printable), ...more])].join('\n')] : [];
  };
  const table = (rows: string[][], right: number[] = []) =>
    formatColumns([rows[0]?.map(() => '') ?? [], ...rows], right).slice(1);
  const texts = (keep: (mode: ModeCoverage) => boolean) =>
    modes.filter(keep).map(({ text, words }) => (words ? `${text} (${words})` : text));
  const notes = (kind: string) =>
    table(
      unreached
        .filter((note) => note.kind === kind)
        .map(({ at, text }) => [describeLocation(at), shorten(text, MAX_TEXT)]),
    );
  const untried = texts(({ runs }) => runs === 0);
  const tried = [`${modes.length - untried.length} of ${countOf(modes.length, 'failure mode')}`];
  if (pairs) tried.push(`${grouped(pairs.tried)} of ${countOf(pairs.possible, 'pair')} of them`);
  const setsOf = (sets: readonly (readonly string[])[]) => sets.map((set) => `  {${set.join(', ')}}`);

  return [
    ...section(
      'Minimal cut sets found (there may be others)',
      cutSets.flatMap(({ verdict, at, text, sets }) => [
        `${verdict} at ${describeLocation(at)}: ${shorten(text, MAX_TEXT)}`,
        ...setsOf(sets),
      ]),
      undefined,
      Infinity,
    ),
    ...formatMap(coverage, isFull, colors),
    ...section('Tried, each at only some of its values and times', modes.length > 0 ? [tried.join(', and ')] : []),
    ...section('Modes not tried', untried),
    ...section(
      'Pairs not tried',
      pairs?.untried.map((pair) => pair.map((mode) => labelOf(modes, mode)).join(' with ')) ?? [],
      pairs ? pairs.possible - pairs.tried : 0,
      3,
    ),
    ...section(
      'Changed nothing when tried alone, so may go unnoticed',
      texts(({ changedNothing }) => changedNothing),
    ),
    ...section(
      'Scrubs',
      table(
        scrubs.map(({ runs, at, reason }) => [String(runs), describeLocation(at), shorten(reason, MAX_TEXT)]),
        [0],
      ),
    ),
    ...section('Contingencies that no run took', notes('contingency')),
    ...section('Safing that no run reached', notes('safing')),
    ...section(
      'Least margins',
      table(
        margins.map(({ at, text, least, faultFree }) => [
          ...[describeLocation(at), shorten(text, 60), formatNumber(least)],
          faultFree === null ? '' : `(fault-free: ${formatNumber(faultFree)})`,
        ]),
        [2],
      ),
    ),
    ...section(
      'Requirements',
      table(
        requirements
          .toSorted((a, b) => Math.sign(a.checked) - Math.sign(b.checked))
          .map(({ id, checked, tripped }) => [
            id,
            checked ? `checked in ${countOf(checked, 'run')}, tripped in ${tripped}` : 'never checked',
          ]),
      ),
    ),
  ].join('\n\n');
}

function labelOf(modes: readonly ModeCoverage[], mode: number): string {
  const { name, text, words } = modes[mode]!;
  const others = modes.filter((other, index) => other.name === name && index !== mode);
  if (words && others.every((other) => other.words !== words)) return shorten(`${targetText(name)} ${words}`, 44);
  return others.length > 0 ? shorten(text, 44) : targetText(name);
}

function formatMap({ modes, stretches, pairs }: CampaignCoverage, isFull: boolean, colors: Colors): string[] {
  if (modes.length === 0) return [];
  const isBad = (verdict: Verdict | null) => verdict !== null && verdict !== 'go' && verdict !== 'scrub';
  const concern = ({ alone, combined }: ModeCoverage) => (alone.some(isBad) ? 0 : combined.some(isBad) ? 1 : 2);
  const all = modes.map((mode, index) => ({ ...mode, index }));
  const rows =
    isFull || all.length <= BRIEF.rows ? all : all.toSorted((a, b) => concern(a) - concern(b)).slice(0, BRIEF.rows);
  const labels = rows.map(({ index }) => printable(labelOf(modes, index)));
  const width = Math.max(...labels.map(widthOf));
  const span = Math.max(2 * stretches.length - 1, 'alone'.length);
  const paint = (verdict: Verdict | null) =>
    verdict === null
      ? colors.dim('.')
      : (isBad(verdict) ? colors.red : verdict === 'go' ? colors.green : colors.yellow)(MARKS[verdict]);
  const line = (label: string, alone: string, combined: string, length = 2 * stretches.length - 1) =>
    `${alignLeft(label, width)}  ${alone}${pairs ? `${' '.repeat(span - length + 4)}${combined}` : ''}`;
  const letters = stretches.map((_, index) => COLUMN_NAMES[index]).join(' ');
  const starts = stretches.map(
    ({ from, countdown }, index) =>
      `${COLUMN_NAMES[index]} ${countdown === null ? formatElapsed(from) : formatCountdown(countdown)}`,
  );
  const lines = [
    line('', 'alone', 'with others', 'alone'.length),
    line('', letters, letters),
    ...rows.map(({ alone, combined, unasked }, row) =>
      line(
        labels[row]!,
        alone.map((verdict, at) => (unasked?.includes(at) ? ' ' : paint(verdict))).join(' '),
        combined.map(paint).join(' '),
      ).trimEnd(),
    ),
    ...(rows.length < modes.length ? [`and ${modes.length - rows.length} more`] : []),
    colors.dim(`Stretches begin at: ${starts.join(', ')}`),
    colors.dim('g go, s scrub, T timeout, N nogo, E error, H hazard, . not tried'),
  ];
  return [
    [colors.bold('Fault-tolerance map: the worst verdict seen, by when the failure began'), ...indent(lines)].join(
      '\n',
    ),
  ];
}
