// Finds mistakes in templates that no plant uses yet.
import type { Diagnostic } from '../../core/diagnostic.ts';
import { Blueprints, type Blueprint } from './blueprint.ts';
import { bind } from './copies.ts';
import { Declarations } from './declarations.ts';
import { declareFailures } from './failures.ts';
import type { PlantSources } from './files.ts';
import { Instance, UNKNOWN } from './instance.ts';
import { Library } from './library.ts';
import { Report } from './report.ts';
import { CheckedSection } from './section.ts';
import { Table } from './table.ts';

/**
 * Checks the project's templates that no plant copies, as far as that can be done: their parameters may stand for
 * anything, and a name that they do not declare may be the plant's. Syntax errors are not repeated.
 */
export function checkUncopiedTemplates({ models, parts }: PlantSources): Diagnostic[] {
  const library = new Library(models, parts);
  const inPlants = new Blueprints(library, new Report());
  for (const definition of library.own) if (!definition.system.parameters) inPlants.of(definition);

  const report = new Report();
  const blueprints = new Blueprints(library, report);
  for (const definition of library.own) {
    if (!inPlants.made.has(definition)) checkAlone(blueprints.of(definition), report);
  }
  return report.list();
}

function checkAlone(blueprint: Blueprint, report: Report): void {
  const bindings = (blueprint.system.parameters ?? []).map(({ at }) => ({ value: UNKNOWN, at }));
  const instance = new Instance(blueprint, report, bindings);
  for (const inner of blueprint.copies.values()) if (inner.blueprint) bind(inner.copy, inner.blueprint, instance);
  const table = new Table(new Declarations([], [instance], report), () => true);
  new CheckedSection([instance], table, report, {});
  declareFailures(table, [], [instance], report);
}
