// Renders how a run changes when its steps are made shorter.
import type { Convergence, Ending, Movement } from '../../analysis/convergence/convergence.ts';
import type { PlantNames } from '../../model/check/variable.ts';
import { describeLocation } from '../../core/location.ts';
import { countOf, ON_OFF } from '../../core/words.ts';
import { formatMomentBriefly, formatNumber, formatValue, shorten } from '../../analysis/wording.ts';
import { printable, type Colors } from './colors.ts';
import { formatColumns } from './columns.ts';

const MAX_ROWS = 20;

export function formatConvergence(
  convergence: Convergence,
  names: PlantNames,
  refinement: number,
  colors: Colors,
): string {
  const { converged, verdictMoved, tolerance, coarse, fine, milestones, variables } = convergence;
  const title = converged ? colors.green('CONVERGED') : (verdictMoved ? colors.red : colors.yellow)('NOT CONVERGED');
  const at = `by more than ${percent(tolerance)}, at ${countOf(milestones.compared, 'milestone')}`;
  const rows = variables.slice(0, MAX_ROWS).map((movement) => movementCells(movement, names));
  const [heading, ...table] = formatColumns(
    [['VARIABLE', 'AS WRITTEN', 'SHORTER', 'CHANGE', 'AT'], ...rows],
    [1, 2, 3],
  );
  const lines = [
    verdictMoved
      ? `The verdict moves from ${describeEnding(coarse)} to ${describeEnding(fine)}.`
      : `The verdict stays ${describeEnding(fine)}.`,
    milestones.unmatched > 0 && `Only one of the runs reaches ${countOf(milestones.unmatched, 'milestone')}.`,
    milestones.unsampled > 0 &&
      `Values were not kept for the last ${countOf(milestones.unsampled, 'milestone')} before the end.`,
    variables.length ? `Moved ${at}: ${countOf(variables.length, 'variable')}.` : `No variable moves ${at}.`,
    ...(rows.length ? ['', colors.dim(heading), ...table] : []),
    variables.length > MAX_ROWS && `and ${variables.length - MAX_ROWS} more, which --json lists`,
  ].filter((line) => line !== false);
  return [
    `${colors.bold(title)}  with steps ${refinement} times shorter`,
    ...lines.map((line) => line && `  ${line}`),
  ].join('\n');
}

function movementCells({ name, coarse, fine, change, milestone }: Movement, names: PlantNames): string[] {
  const variable = names.variables[names.ids.get(name) ?? -1];
  const measure =
    variable?.type === 'D' ? { states: variable.states ?? ON_OFF } : { unit: variable ? variable.unit : 'SEC' };
  const where = `${formatMomentBriefly(milestone)}, ${shorten(milestone.text, 40)}`;
  return [name, formatValue(coarse, measure), formatValue(fine, measure), measure.states ? '' : percent(change), where];
}

function describeEnding(ending: Ending): string {
  const place = ending.location ? `, ${printable(describeLocation(ending.location))}` : '';
  return `${ending.verdict} (${formatMomentBriefly(ending)}${place}${ending.passed ? '' : ', not passed'})`;
}

function percent(share: number): string {
  return `${formatNumber(share * 100, 3)}%`;
}
