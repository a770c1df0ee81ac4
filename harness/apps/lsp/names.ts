import type { Position } from 'vscode-languageserver';
import { memoize, remember } from '../../core/remember.ts';
import type { Project } from '../../project/project.ts';
import { mentionsInProgram } from './goal-mentions.ts';
import { mentionOf, variableKey, type Mention } from './mention.ts';
import { mentionsInSystem } from './model-mentions.ts';
import { Systems } from './systems.ts';

/** Every name that is written in a project, in both languages and in its tables. */
class Names {
  readonly systems: Systems;
  readonly #byFile = new Map<string, Mention[]>();
  readonly #byWord = new Map<string, Mention[]>();

  constructor(project: Project) {
    const systems = (this.systems = new Systems(project));
    const mentions = [
      project
        .plantNames()
        .flatMap((plant) =>
          (project.databankFile(plant)?.rows ?? []).map((row) =>
            mentionOf(row, () => [variableKey(plant, row.name)], true),
          ),
        ),
      project.requirements().map(({ id, at, text }) => mentionOf({ name: id, at }, 'tag', true, [`[${id}]`, text])),
      systems.files.flatMap(({ databank }) => (databank ? mentionOf(databank, 'plant', true) : [])),
      systems.definitions.flatMap((definition) => mentionsInSystem(definition, systems, project)),
      project
        .goalFiles()
        .flatMap((file) => file.programs.flatMap((program) => mentionsInProgram(program, file, project))),
    ];
    for (const mention of mentions.flat()) {
      remember(this.#byFile, mention.at.file, () => []).push(mention);
      remember(this.#byWord, mention.word, () => []).push(mention);
    }
  }

  in(file: string): readonly Mention[] {
    return this.#byFile.get(file) ?? [];
  }

  /** The shortest name under the cursor or, with none, one that ends at it. */
  at(file: string, { line, character }: Position): Mention | undefined {
    const onLine = this.in(file)
      .filter(({ at }) => at.line === line + 1 && at.length !== 0)
      .sort((a, b) => (a.at.length ?? 1) - (b.at.length ?? 1));
    const under = (column: number) =>
      onLine.find(({ at }) => at.column <= column && column < at.column + (at.length ?? 1));
    return under(character + 1) ?? under(character);
  }

  /** All mentions of the same thing, this one included, in order of place. */
  namesakes(mention: Mention): Mention[] {
    const keys = new Set(mention.keys());
    return this.#byWord
      .get(mention.word)!
      .filter((other) => other === mention || other.keys().some((key) => keys.has(key)))
      .sort(({ at: a }, { at: b }) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column);
  }
}

export const namesOf = memoize((project: Project) => new Names(project));
