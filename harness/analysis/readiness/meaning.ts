// Tells apart checks that have the same words but judge different things, because their locals or arguments differ.
import type { Program } from '../../goal/syntax/tree.ts';
import type { TestSummary } from '../summary.ts';
import { ASSIGNMENTS, type Statements, type WrittenStatement } from './statements.ts';

/** The `PERFORM`s with arguments that a run made on its ways to a program. */
export function argumentsOf(program: string, summary: TestSummary | undefined, statements: Statements): string[] {
  const performs = (summary?.statements ?? []).flatMap(
    ({ kind, reached, at }) => (kind === 'perform' && reached > 0 && statements.at(at)) || [],
  );
  const callees = new Set([program]);
  const texts: string[] = [];
  for (const callee of callees)
    for (const { statement, text, program: caller } of performs) {
      if (statement.kind !== 'perform' || statement.program.name !== callee || statement.args.length === 0) continue;
      texts.push(JSON.stringify([text, ...assignmentsFor(text, caller, statements)]));
      callees.add(caller.name);
    }
  return texts;
}

/** Checks with the same words are the same only if their locals have the same values. */
export function meaningOf({ text, program }: WrittenStatement, statements: Statements): string {
  const parameters = program.parameters.some(({ name }) => text.toUpperCase().includes(name)) ? program.name : '';
  return JSON.stringify([parameters, assignmentsFor(text, program, statements)]);
}

/** The statements of a program that give values to the locals in `text`, directly or through other locals. */
function assignmentsFor(text: string, program: Program, statements: Statements): string[] {
  const localsIn = (words: string): string[] =>
    words
      .toUpperCase()
      .replace(/\s/g, '')
      .match(/\([A-Z]\w*\)/g) ?? [];
  const assignments = statements.of(program).filter(({ statement }) => ASSIGNMENTS.includes(statement.kind));
  const found = new Set([text]);
  for (const locals of found)
    for (const each of assignments)
      if (localsIn(each.text).some((local) => localsIn(locals).includes(local))) found.add(each.text);
  return [...found].slice(1);
}
