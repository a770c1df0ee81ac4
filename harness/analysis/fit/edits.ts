// Works out the edits of a project's sources that give its parameters other values.
import type { Location } from '../../core/location.ts';
import { remember } from '../../core/remember.ts';
import { Problems } from '../../core/syntax/text/problems.ts';
import { UsageError } from '../../core/usage-error.ts';
import type { Replacement } from '../../formats/replace-text.ts';
import { DATABANK_COLUMNS } from '../../formats/table/databank-columns.ts';
import { readTable } from '../../formats/table/table.ts';
import type { PlantNames } from '../../model/check/variable.ts';
import type { Project } from '../../project/project.ts';
import type { Parameter } from './parameters.ts';

/** A number in a source file, and how another is written there. */
export interface Site {
  readonly at: Location;
  readonly spell: (value: number) => string;
}

const inModel = (value: number) => String(value).toUpperCase();

export function sitesInModels({ places }: Parameter): Site[] {
  return places.map((at) => ({ at, spell: inModel }));
}

/** Gives the sites of each parameter, in the databank too. @throws UsageError if one has none that can be changed. */
export function sitesOf(parameters: readonly Parameter[], project: Project, names: PlantNames): Site[][] {
  const databank = project.databankFile(names.name);
  const table =
    databank &&
    readTable({ file: databank.file, text: project.source(databank.file)! }, DATABANK_COLUMNS, new Problems());
  // A third decimal alone could be read as thousands.
  const inCell = (hasCommas: boolean) => (value: number) =>
    inModel(value)
      .replace(/\.\d{3}$/, '$&0')
      .replace('.', hasCommas ? ',' : '.');

  return parameters.map((parameter) => {
    const { name, variable } = parameter;
    const stated =
      databank?.rows.filter((row) => variable !== undefined && row.name === name && row.initial !== undefined) ?? [];
    const cells = stated.map(({ at }): Site => {
      const row = table!.rows.find(({ line }) => line === at.line)!;
      const cell = table!.cell(row, 'initial');
      const hasCommas =
        table!.delimiter !== ',' && !cell.includes('.') && (cell.includes(',') || table!.delimiter === ';');
      return { at: table!.locate(row, 'initial'), spell: inCell(hasCommas) };
    });
    if (cells.length > 0 && /\.xlsx$/i.test(databank!.file))
      throw new UsageError(
        `${name} is in the workbook ${databank!.file}, which --write does not change.`,
        'Leave out --write, and type the value in.',
      );
    const sites = [...sitesInModels(parameter), ...cells];
    if (sites.length > 0) return sites;
    throw new UsageError(
      `No number in the sources states ${name} alone, so --write has nowhere to put it.`,
      'Give it an :INIT or an `initial`. If a template sets it from a parameter, vary that as COPY:PARAMETER.',
    );
  });
}

/** Groups the replacements by file. `sites` has a list for each value. */
export function replacementsFor(
  sites: readonly (readonly Site[])[],
  values: readonly number[],
): Map<string, Replacement[]> {
  const byFile = new Map<string, Replacement[]>();
  sites.forEach((own, index) => {
    for (const { at, spell } of own) remember(byFile, at.file, () => []).push({ at, text: spell(values[index]!) });
  });
  return byFile;
}
