// Renders the result of `goal mutate` for a terminal.
import type { MutantResult, MutantStatus, MutationResult } from '../../campaign/mutation/result.ts';
import { describeLocation } from '../../core/location.ts';
import { countOf } from '../../core/words.ts';
import { formatNumber } from '../../analysis/wording.ts';
import { codeFrame } from './code-frame.ts';
import { printable, type Colors } from './colors.ts';
import { formatColumns } from './columns.ts';

const UNNOTICED = new Set<MutantStatus>(['survived', 'unreached', 'undecided']);

/** The score is rounded down, so that only a perfect one reads 100%. */
const percent = (killed: number, judged: number) => `${Math.floor((100 * killed) / judged)}%`;

/** Gives a paragraph for each mutant that nothing noticed, then the score of each file, and then the whole score. */
export function formatMutation(
  result: MutationResult,
  { passed, wall }: { passed: boolean; wall: number },
  sourceOf: (file: string) => string | undefined,
  colors: Colors,
): string[] {
  const { counts, mutants, interrupted, tests, campaigns, total } = result;
  const unnoticed = mutants.filter(({ status }) => UNNOTICED.has(status));
  const judged = counts.killed + unnoticed.length;
  const title = passed ? colors.green('PASSED') : colors.red(interrupted ? 'INCOMPLETE' : 'FAILED');
  const judges = countOf(tests, 'test') + (campaigns > 0 ? ` and ${countOf(campaigns, 'campaign')}` : '');
  const score = `${judges} noticed ${counts.killed} of ${countOf(judged, 'mutant')}`;
  const others = Object.entries(counts).filter(([, count]) => count > 0);
  return [
    ...unnoticed.map((mutant) => formatMutant(mutant, sourceOf(mutant.at.file) ?? '', colors)),
    judged > 0 ? formatFiles(mutants) : '',
    [
      `${colors.bold(title)}  ${judged > 0 ? `${score} (${percent(counts.killed, judged)})` : 'No mutant was judged'}`,
      `${others.map(([status, count]) => `${count} ${status}`).join(', ')} ${colors.dim(`(${formatNumber(wall, 2)} s of wall time)`)}.` +
        (counts.untried > 0 && judged > 0 ? ` The score is that of a sample of the ${total}.` : ''),
    ].join('\n'),
  ];
}

function formatMutant({ status, at, change, tags, reason }: MutantResult, source: string, colors: Colors): string {
  const heading = [describeLocation(at), ...tags.map((tag) => `[${tag}]`)].join(' ');
  const why = status === 'unreached' ? 'No test or campaign comes to this statement.' : reason;
  return [
    `${colors.bold(colors.yellow(status))}  ${printable(`${heading}: ${change}`)}`,
    codeFrame(source, at, colors, colors.yellow),
    ...(why ? [colors.dim(`  ${printable(why)}`)] : []),
  ].join('\n');
}

function formatFiles(mutants: readonly MutantResult[]): string {
  const rows = [...new Set(mutants.map(({ at }) => at.file))].flatMap((file) => {
    const own = mutants.filter(({ at }) => at.file === file);
    const killed = own.filter(({ status }) => status === 'killed').length;
    const missed = own.filter(({ status }) => UNNOTICED.has(status)).length;
    return killed + missed > 0 ? [[file, String(killed), String(missed), percent(killed, killed + missed)]] : [];
  });
  return formatColumns([['File', 'Noticed', 'Unnoticed', 'Score'], ...rows], [1, 2, 3]).join('\n');
}
