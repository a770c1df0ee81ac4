// Finds the plants of a project, and the files and the cycle of each.
import { cycleOutOfRange, cyclesDisagree } from '../../core/diagnostics/models.ts';
import { DEFAULT_CYCLE, MAX_CYCLE, MIN_CYCLE } from '../../core/time.ts';
import type { DatabankFile } from '../../formats/table/tree.ts';
import type { ModelFile } from '../syntax/tree.ts';
import type { FmuPorts } from './fmus.ts';
import { compareText, type Report } from './report.ts';

/** The parsed files that a plant is made from. */
export interface PlantSources {
  /** Every model file of the project, whatever its databank: a template may be in any of them. */
  readonly models: readonly ModelFile[];
  /** The shipped parts. */
  readonly parts: readonly ModelFile[];
  readonly databank?: DatabankFile | undefined;
  readonly fmus?: readonly FmuPorts[] | undefined;
}

/** The names of a project's plants, in ASCII order. A databank whose files hold only templates is no plant. */
export function listPlants(models: readonly ModelFile[]): string[] {
  const names = new Set<string>();
  for (const { databank, systems } of models) {
    if (databank && systems.some(({ parameters }) => !parameters)) names.add(databank.name);
  }
  return [...names].sort(compareText);
}

/** The files that name a databank. A broken file whose `DATABANK` was lost might be one, so it counts too. */
export function filesOf(name: string, models: readonly ModelFile[]): ModelFile[] {
  return models
    .filter(({ databank, broken }) => (databank ? databank.name === name : broken))
    .sort((a, b) => compareText(a.file, b.file));
}

/** Gives a plant's cycle in seconds, and reports files that disagree on it. */
export function cycleOf(name: string, files: readonly ModelFile[], report: Report): number {
  let first: ModelFile['cycle'];
  for (const { cycle } of files) {
    if (!cycle) continue;
    const { value, at } = cycle;
    if (!(value >= MIN_CYCLE && value <= MAX_CYCLE)) report.add(cycleOutOfRange(at, value));
    else if (!first) first = cycle;
    else if (value !== first.value) report.add(cyclesDisagree(at, name, value, first.value, first.at));
  }
  return first?.value ?? DEFAULT_CYCLE;
}

/** Says whether a syntax error may have cost a declaration. An error that stands among a system's segments has not. */
export function mayHaveLostDeclarations({ broken, systems, diagnostics }: ModelFile): boolean {
  if (!broken) return false;
  const bodies = systems.map(({ segments }) => {
    const last = segments.at(-1);
    return [segments[0]?.at.line ?? Infinity, (last?.statements.at(-1) ?? last)?.at.line ?? 0] as const;
  });
  return diagnostics.some(({ line }) => !bodies.some(([first, last]) => line > first && line < last));
}
