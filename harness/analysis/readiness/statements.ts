// Indexes the statements of the sources by their place and their program.
import { describeLocation } from '../../core/location.ts';
import { quote } from '../../goal/syntax/quote.ts';
import { actionsOf, kindsWith } from '../../goal/syntax/kinds.ts';
import type { Action, GoalFile, Program, Statement } from '../../goal/syntax/tree.ts';
import type { Place } from './readiness.ts';
import { writtenProgram } from '../../goal/check/cases.ts';

/** The kinds of statement that give a value to a local. */
export const ASSIGNMENTS = kindsWith('assignment');

export interface WrittenStatement {
  readonly statement: Statement;
  readonly text: string;
  /** Its own tags, and those of the statements that it is in. */
  readonly tags: readonly string[];
  /** The statements that it is in, the outermost first. */
  readonly holders: readonly WrittenStatement[];
  readonly program: Program;
}

/** Every statement of the sources, whether or not a test can reach it. */
export class Statements {
  readonly all: WrittenStatement[] = [];
  readonly #byLine = new Map<string, WrittenStatement[]>();
  readonly #byProgram = new Map<Program, WrittenStatement[]>();

  constructor(files: readonly GoalFile[]) {
    for (const { programs, text } of files)
      for (const program of programs) {
        const first = this.all.length;
        this.#add(program.body, text, program, []);
        this.#byProgram.set(program, this.all.slice(first));
      }
  }

  /** The innermost statement that starts there. */
  at(place: Place & { readonly column?: number }): WrittenStatement | undefined {
    const onLine = this.#byLine.get(describeLocation(place)) ?? [];
    return onLine.findLast(({ statement }) => statement.at.column === place.column) ?? onLine[0];
  }

  /** All the statements of a program, however deeply they are nested, in the order of the text. */
  of(program: Program): readonly WrittenStatement[] {
    return this.#byProgram.get(writtenProgram(program)) ?? [];
  }

  #add(statements: Action, source: string, program: Program, holders: readonly WrittenStatement[]): void {
    for (const statement of statements) {
      const tags = [...new Set([...(holders.at(-1)?.tags ?? []), ...statement.tags.map(({ name }) => name)])];
      const written = { statement, text: quote(source, statement), tags, holders, program };
      const line = describeLocation(statement.at);
      this.all.push(written);
      if (!this.#byLine.get(line)?.push(written)) this.#byLine.set(line, [written]);
      for (const inner of actionsOf(statement)) this.#add(inner, source, program, [...holders, written]);
    }
  }
}
