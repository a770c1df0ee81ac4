// Expands a program with `CASES` into one program for each case. Such a program has a name of its own, and starts by
// declaring its values. So all that runs, performs or reports a program by its name does the same for a case.
import { hasErrors, type Diagnostic } from '../../core/diagnostic.ts';
import * as problem from '../../core/diagnostics/procedures.ts';
import { MAX_CASES } from '../../core/limits.ts';
import { describeLocation, type Location } from '../../core/location.ts';
import { memoize, once } from '../../core/remember.ts';
import { normalName } from '../../core/syntax/text/characters.ts';
import { excerpt } from '../../core/syntax/text/token.ts';
import { walk } from '../../core/syntax/walk.ts';
import type { CaseValue } from '../../formats/table/cases.ts';
import { headingKey } from '../../formats/table/header.ts';
import { parseGoal } from '../syntax/parse.ts';
import { quote } from '../syntax/quote.ts';
import type { GoalFile, HeaderStatement, Program, Statement, Value } from '../syntax/tree.ts';
import type { ProgramSources } from './sources.ts';

/** In the name of a case, this follows the name of its program. */
export const CASE_MARK = ': ';
const NOT_IN_A_NAME = /[()<>;$]/g;

type CasesStatement = HeaderStatement & { readonly kind: 'cases' | 'casesFrom' };

interface Source {
  readonly file: GoalFile;
  readonly program: Program;
}

export interface Case {
  /** Such as `HOT FIRE: BURN=3 SEC, SUPPLY=2000 PSIG`. */
  readonly name: string;
  readonly values: readonly CaseValue[];
  readonly definition: () => Source;
}

export interface Cases {
  /** It is empty if any of the diagnostics is an error. */
  readonly all: readonly Case[];
  readonly diagnostics: readonly Diagnostic[];
}

/** A value, with the statement that declares it. */
interface Declared extends CaseValue {
  readonly declaration?: { readonly text: string; readonly statement: Statement } | undefined;
}

export function isCasesStatement(statement: HeaderStatement): statement is CasesStatement {
  return statement.kind === 'cases' || statement.kind === 'casesFrom';
}

export function hasCases({ header }: Program): boolean {
  return header.some(isCasesStatement);
}

/** Gives the program as it stands in its file, of which this may be one case. */
export function writtenProgram(program: Program): Program {
  return program.caseOf ?? program;
}

const expansions = memoize<ProgramSources, WeakMap<Program, Cases>>(() => new WeakMap());

/** The program must have `CASES`. The values of its first such statement change the slowest. */
export function casesOf(sources: ProgramSources, source: Source): Cases {
  const known = expansions(sources);
  if (!known.has(source.program)) known.set(source.program, expand(sources, source));
  return known.get(source.program)!;
}

/** Lists the locals that a program reads, and that neither a `DECLARE` nor a `CASES ... =` gives it. */
export function freeLocalsOf({ header, body }: Program): string[] {
  const free = localsIn(body);
  walk<Statement | HeaderStatement>([header, body], (node) => {
    if (node.kind === 'cases') free.delete(node.local.name);
    if (node.kind === 'declare') for (const { local } of node.locals) free.delete(local.name);
  });
  return [...free];
}

function localsIn(body: Program['body']): Set<string> {
  const names = new Set<string>();
  walk<Value>(body, (node) => node.kind === 'local' && names.add(node.name));
  return names;
}

function expand(sources: ProgramSources, source: Source): Cases {
  const { program } = source;
  const statements = program.header.filter(isCasesStatement);
  const { at } = statements[0]!;
  if (program.kind !== 'program' || program.parameters.length > 0) {
    const hint = 'Move it to the test, and pass the values WITH.';
    return { all: [], diagnostics: [problem.badCase(at, 'Only a PROGRAM without parameters can have CASES.', hint)] };
  }

  const diagnostics: Diagnostic[] = [];
  const lists = statements.map((statement) => rowsOf(sources, source, statement, diagnostics));
  const count = lists.reduce((product, rows) => product * rows.length, 1);
  if (count > MAX_CASES) diagnostics.push(problem.tooManyCases(at, count));
  if (hasErrors(diagnostics)) return { all: [], diagnostics };

  const declared = lists.map((rows, index) => {
    diagnostics.push(...repeatsIn(rows));
    return rows.map((row) => row.map((value) => declare(value, statements[index]!, diagnostics)));
  });
  if (hasErrors(diagnostics)) return { all: [], diagnostics };
  const combinations = declared.reduce((all, rows) => all.flatMap((first) => rows.map((row) => [...first, ...row])));
  return { all: combinations.map((values) => caseOf(source, values)), diagnostics };
}

function rowsOf(
  sources: ProgramSources,
  { file, program }: Source,
  statement: CasesStatement,
  diagnostics: Diagnostic[],
): readonly (readonly CaseValue[])[] {
  if (statement.kind === 'casesFrom') {
    const { rows, unused, diagnostics: found } = sources.caseTable(statement.table, freeLocalsOf(program));
    const declared = new Set([...localsIn(program.body)].map(headingKey));
    diagnostics.push(...found);
    for (const { at, name, hasNumbers } of unused)
      if (declared.has(headingKey(name))) diagnostics.push(problem.caseDeclared(at, name));
      else if (hasNumbers) diagnostics.push(problem.caseColumnIgnored(at, name));
    return rows;
  }
  const { name, at } = statement.local;
  if (!program.broken && !localsIn(program.body).has(name)) diagnostics.push(problem.caseUnused(at, name));
  diagnostics.push(...commasInNumbers(file, statement.values));
  return statement.values.map((value) => [{ name, text: quote(file.text, value), at: value.at }]);
}

/** `4,500 PSIG` or `2,5 BAR` would make two mild cases in place of the one that was meant. */
function commasInNumbers({ text }: GoalFile, values: readonly Value[]): Diagnostic[] {
  return values.flatMap((value, index) => {
    const next = values[index + 1];
    if (!next || !/^\d,\d$/.test(text.slice(value.end - 1, next.start + 1))) return [];
    const message = `${excerpt(text.slice(value.start, next.end))} may be one value or two.`;
    const hint = 'Put a blank after a comma between values. Write a number with no comma, as in 1234.5.';
    return problem.badCase(value.at, message, hint);
  });
}

function nameOf(values: readonly CaseValue[]): string {
  return normalName(values.map(({ name, text }) => `${name}=${text}`.replace(NOT_IN_A_NAME, ' ').trim()).join(', '));
}

function repeatsIn(rows: readonly (readonly CaseValue[])[]): Diagnostic[] {
  const firsts = new Map<string, Location>();
  return rows.flatMap((row) => {
    const [name, { at }] = [nameOf(row), row[0]!];
    const first = firsts.get(name);
    if (!first) firsts.set(name, at);
    const message = first && `The case ${name} is already at ${describeLocation(first)}.`;
    return message ? problem.badCase(at, message, 'Take one of them out, or use the value in which they differ.') : [];
  });
}

/** Parses the value as that of a `DECLARE`, whose kind it decides. */
function declare(value: CaseValue, cases: CasesStatement, diagnostics: Diagnostic[]): Declared {
  if (value.isLabel) return value;
  const parse = (type: string) => {
    const text = `DECLARE ${type} (${value.name}) = ${value.text};`;
    const { programs, diagnostics: errors } = parseGoal({ file: value.at.file, text });
    const [statement] = programs[0]?.body ?? [];
    const isOne = errors.length === 0 && statement?.kind === 'declare' && statement.locals.length === 1;
    return isOne && !value.text.match(NOT_IN_A_NAME) ? { text, statement } : undefined;
  };
  const quantity = parse('QUANTITY');
  const parsed = quantity?.statement.locals[0]!.value;
  // In a table, `300-350` is a range and no subtraction.
  const isSum = cases.kind === 'casesFrom' && parsed?.kind === 'arithmetic';
  if (!parsed || isSum || (parsed.kind === 'word' && parsed.name !== 'ON' && parsed.name !== 'OFF')) {
    const hint = 'Write one constant with no parentheses, such as 3 SEC, -40 DEGF, 0.5, ON or OFF.';
    diagnostics.push(problem.badCase(value.at, `${excerpt(value.text)} cannot be a value of (${value.name}).`, hint));
    return value;
  }
  let hasUnit = false;
  walk<Value>(parsed, (node) => {
    hasUnit ||= node.kind === 'countdown' || (node.kind === 'number' && node.parts.some(({ unit }) => unit));
  });
  const { text, statement } = parsed.kind === 'word' ? parse('STATE')! : hasUnit ? quantity : parse('NUMBER')!;
  return { ...value, declaration: { text, statement: { ...moved(statement, 0, value.at), at: cases.at } } };
}

/** Copies a tree with its spans shifted, and with all its places at `at` if that is given. */
function moved<Tree>(tree: Tree, shift: number, at?: Location): Tree {
  if (typeof tree !== 'object' || tree === null) return tree;
  if (Array.isArray(tree)) return tree.map((item: unknown) => moved(item, shift, at)) as Tree;
  const entries = Object.entries(tree).map(([key, value]: [string, unknown]) => {
    if (key === 'at') return [key, at ?? value];
    return [key, ['start', 'end', 'fullEnd'].includes(key) ? (value as number) + shift : moved(value, shift, at)];
  });
  return Object.fromEntries(entries) as Tree;
}

/** The declarations are added to the end of the file's text, so that they can be quoted as any statement is. */
function caseOf({ file, program }: Source, declared: readonly Declared[]): Case {
  const name = `${program.name}${CASE_MARK}${nameOf(declared)}`;
  const definition = once((): Source => {
    let { text } = file;
    const declarations = declared.flatMap(({ declaration }) => {
      if (!declaration) return [];
      const shift = text.length;
      text += declaration.text;
      return moved(declaration.statement, shift);
    });
    const header = program.header.filter((statement) => !isCasesStatement(statement));
    const body = [...declarations, ...program.body];
    return { file: { ...file, text }, program: { ...program, name, header, body, caseOf: program } };
  });
  return { name, values: declared.map(({ declaration: _, ...value }) => value), definition };
}
