// Renders a profile, and a comparison of two, for a terminal.
import { describeLocation } from '../../core/location.ts';
import { grouped } from '../../core/words.ts';
import { type Colors, printable } from '../terminal/colors.ts';
import { formatColumns } from '../terminal/columns.ts';
import { formatElapsed, shorten } from '../../analysis/wording.ts';
import type { Comparison, Difference } from '../../analysis/profile/compare.ts';
import type { Profile, SegmentProfile, Share } from '../../analysis/profile/profile.ts';
import { mean } from '../../analysis/profile/statistics.ts';

const BAR_WIDTH = 16;
const EIGHTHS = ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];

const percent = (share: number) => (100 * share).toFixed(1);
const counted = (count: number) => grouped(Math.round(count));
const wallTime = (seconds: number) =>
  seconds < 1 ? `${+(seconds * 1000).toPrecision(3)} ms` : `${+seconds.toPrecision(3)} s`;
const titleOf = ({ system, name }: SegmentProfile) => `${system} ${name}`;

function bar(fraction: number): string {
  const eighths = Math.round(fraction * BAR_WIDTH * 8);
  return '█'.repeat(Math.floor(eighths / 8)) + (EIGHTHS[eighths % 8] ?? '');
}

/** The bars are scaled to the largest share of their table. */
function table<Row extends Share>(
  colors: Colors,
  rows: readonly Row[],
  headings: readonly string[],
  cells: (row: Row) => string[],
  numeric: number[] = [],
): string {
  const largest = rows[0]?.share || 1;
  const body = rows.map((row) => [
    `${percent(row.share)}%`,
    `${percent(row.low)} to ${percent(row.high)}`,
    bar(row.share / largest),
    ...cells(row),
  ]);
  const [heading = '', ...lines] = formatColumns(
    [['share', '95% interval', '', ...headings], ...body],
    [0, 1, ...numeric.map((column) => column + 3)],
  );
  return rows.length === 0 ? '' : [colors.bold(heading), ...lines].join('\n');
}

function advice(colors: Colors, heading: string, segments: readonly SegmentProfile[], top: number): string {
  const items = segments
    .slice(0, top)
    .map((segment) => `  ${titleOf(segment)} ${colors.dim(printable(describeLocation(segment)))}\n    ${segment.hint}`);
  const more = segments.length > top ? [`  and ${counted(segments.length - top)} more`] : [];
  return items.length === 0 ? '' : [colors.bold(heading), ...items, ...more].join('\n');
}

export function formatProfile(profile: Profile, top: number, colors: Colors): string[] {
  const seconds = mean(profile.rounds);
  const segments = profile.segments.filter(({ samples }) => samples > 0).slice(0, top);
  const systems = [
    ...profile.systems.slice(0, top),
    ...profile.executive.map((part) => ({ ...part, name: `(${part.name})` })),
  ]
    .filter(({ samples }) => samples > 0)
    .sort((left, right) => right.samples - left.samples);
  const causes = ({ wokenBy }: SegmentProfile) =>
    wokenBy.slice(0, 2).map(({ variable, changes }) => `${variable} ×${counted(changes)}`);
  return [
    `${colors.bold(printable(profile.program))} ends ${profile.verdict} after ${formatElapsed(profile.time)}, in ${wallTime(seconds)} a run ` +
      `(${counted(profile.time / seconds)} times real time). ${counted(profile.samples)} samples.`,
    table(colors, systems, ['system'], ({ name }) => [name]),
    table(
      colors,
      segments,
      ['segment', 'runs', 'wake-ups', 'woken by'],
      (row) => [titleOf(row), counted(row.runs), counted(row.wakeUps), causes(row).join(', ')],
      [1, 2],
    ),
    table(colors, profile.lines.slice(0, top), ['line', ''], (row) => [describeLocation(row), shorten(row.text, 50)]),
    advice(
      colors,
      'Never asleep',
      profile.segments.filter(({ neverSleeps }) => neverSleeps),
      top,
    ),
    advice(
      colors,
      'Kept busy',
      segments.filter(({ hint, neverSleeps }) => hint && !neverSleeps),
      3,
    ),
  ];
}

export function formatComparison(comparison: Comparison, colors: Colors): string {
  const signed = (share: number) => `${share < 0 ? '' : '+'}${percent(share)}%`;
  const figures = ({ before, after, change, low, high }: Difference) =>
    `${wallTime(before)} → ${wallTime(after)}, ${signed(change)} of the run (95% interval ${signed(low)} to ${signed(high)})`;
  const significant = comparison.change < 0 ? colors.green('Significantly faster') : colors.red('Significantly slower');
  return [
    `${comparison.significant ? significant : 'No significant difference'}: ${figures(comparison)}`,
    ...comparison.systems.map((system) => `  ${printable(system.name)}: ${figures(system)}`),
  ].join('\n');
}
