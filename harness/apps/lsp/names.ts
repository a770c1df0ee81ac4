// Indexes every name in a project's procedures, models and tables, for definitions, references and hovers.
import type { Position } from 'vscode-languageserver';
import { memoize, remember } from '../../core/remember.ts';
import type { Project } from '../../project/project.ts';
import { occurrencesInProgram } from './goal-occurrences.ts';
import { occurrenceOf, variableKey, type Occurrence } from './occurrence.ts';
import { occurrencesInSystem } from './model-occurrences.ts';
import { Systems } from './systems.ts';

class Names {
  readonly systems: Systems;
  readonly #byFile = new Map<string, Occurrence[]>();
  readonly #byWord = new Map<string, Occurrence[]>();

  constructor(project: Project) {
    const systems = (this.systems = new Systems(project));
    const occurrences = [
      project
        .plantNames()
        .flatMap((plant) =>
          (project.databankFile(plant)?.rows ?? []).map((row) =>
            occurrenceOf(row, () => [variableKey(plant, row.name)], true),
          ),
        ),
      project.requirements().map(({ id, at, text }) => occurrenceOf({ name: id, at }, 'tag', true, [`[${id}]`, text])),
      systems.files.flatMap(({ databank }) => (databank ? occurrenceOf(databank, 'plant', true) : [])),
      systems.definitions.flatMap((definition) => occurrencesInSystem(definition, systems, project)),
      project
        .goalFiles()
        .flatMap((file) => file.programs.flatMap((program) => occurrencesInProgram(program, file, project))),
    ];
    for (const occurrence of occurrences.flat()) {
      remember(this.#byFile, occurrence.at.file, () => []).push(occurrence);
      remember(this.#byWord, occurrence.word, () => []).push(occurrence);
    }
  }

  in(file: string): readonly Occurrence[] {
    return this.#byFile.get(file) ?? [];
  }

  /** Gives the shortest name under the cursor, or else one that ends at the cursor. */
  at(file: string, { line, character }: Position): Occurrence | undefined {
    const onLine = this.in(file)
      .filter(({ at }) => at.line === line + 1 && at.length !== 0)
      .sort((a, b) => (a.at.length ?? 1) - (b.at.length ?? 1));
    const under = (column: number) =>
      onLine.find(({ at }) => at.column <= column && column < at.column + (at.length ?? 1));
    return under(character + 1) ?? under(character);
  }

  /** Gives all occurrences of the same symbol, including this one, sorted by place. */
  referencesTo(occurrence: Occurrence): Occurrence[] {
    const keys = new Set(occurrence.keys());
    return this.#byWord
      .get(occurrence.word)!
      .filter((other) => other === occurrence || other.keys().some((key) => keys.has(key)))
      .sort(({ at: a }, { at: b }) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column);
  }
}

export const namesOf = memoize((project: Project) => new Names(project));
