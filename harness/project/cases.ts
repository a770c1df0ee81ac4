// Finds the tables that `CASES FROM` names, and picks cases by their values.
import { posix } from 'node:path';
import { nearlyEqual } from '../core/arithmetic.ts';
import { hasErrors, type Diagnostic } from '../core/diagnostic.ts';
import { unknownCaseTable } from '../core/diagnostics/procedures.ts';
import { nearest } from '../core/nearest.ts';
import { normalName } from '../core/syntax/text/characters.ts';
import { conversionBetween, convert } from '../core/units/convert.ts';
import { unitOf } from '../core/units/unit.ts';
import { UsageError } from '../core/usage-error.ts';
import { decodeSource } from '../formats/decode.ts';
import { caseColumns, parseCases, type CaseTable } from '../formats/table/cases.ts';
import { headingKey } from '../formats/table/header.ts';
import type { TestEntry } from '../goal/check/check.ts';
import type { GoalFile, Name } from '../goal/syntax/tree.ts';
import { onlyTable } from './plants.ts';
import type { SourceFile } from './source-file.ts';

const VALUES_SHOWN = 12;

export function caseTableNames(files: readonly GoalFile[]): string[] {
  const headers = files.flatMap(({ programs }) => programs).flatMap(({ header }) => header);
  return headers.flatMap((statement) => (statement.kind === 'casesFrom' ? statement.table.name : []));
}

/** A table in the program's own folder comes before any other of its name. */
export function readCaseTable(tables: readonly SourceFile[], { name, at }: Name, locals: readonly string[]): CaseTable {
  const unread = (diagnostics: readonly Diagnostic[]) => ({ rows: [], unused: [], diagnostics });
  const beside = tables.filter((file) => file.name === name && posix.dirname(file.path) === posix.dirname(at.file));
  const { table, problems } = onlyTable(beside.length > 0 ? beside : tables, name, 'a table of cases');
  if (!table)
    return unread([
      unknownCaseTable(
        at,
        name,
        nearest(
          name,
          tables.map((file) => file.name),
        ),
      ),
    ]);
  if (problems.length > 0) return unread(problems);
  const { path: file, content } = table;
  if (!(content instanceof Uint8Array)) return unread([content]);
  const { text, diagnostics } = decodeSource(file, content, caseColumns(locals));
  return hasErrors(diagnostics) ? unread(diagnostics) : parseCases({ file, text }, locals);
}

/**
 * Keeps the cases that have all the wanted values, each written as `NAME=value`. If a name is given twice, either value
 * will do.
 * @throws UsageError if some value is in no case that is kept.
 */
export function pickCases(tests: readonly TestEntry[], wanted: readonly string[]): readonly TestEntry[] {
  const [first] = tests;
  if (!first || wanted.length === 0) return tests;
  if (!first.case) throw new UsageError(`${first.name} has no CASES to pick from.`, 'Leave the case out.');
  const names = Object.keys(first.case.values);
  const valuesOf = (name: string) => [...new Set(tests.flatMap((test) => test.case!.values[name] ?? []))];
  const picks = wanted.map((typed) => {
    const [, key = '', value = ''] = /^([^=]*)=(.*)$/s.exec(typed) ?? [];
    const name = names.find((each) => headingKey(each) === headingKey(key));
    if (name !== undefined) return { name, typed, fits: (test: TestEntry) => isSame(value, test.case!.values[name]) };
    const example = `${names[0]}=${valuesOf(names[0]!)[0]}`;
    throw new UsageError(`${typed} names no value of the cases.`, `They have ${names.join(', ')}: write "${example}".`);
  });
  const kept = tests.filter((test) =>
    picks.every(({ name }) => picks.some((pick) => pick.name === name && pick.fits(test))),
  );
  const missed = picks.find(({ fits }) => !tests.some(fits)) ?? picks.find(({ fits }) => !kept.some(fits));
  if (!missed) return kept;
  const values = valuesOf(missed.name);
  throw new UsageError(
    `No case of ${first.case.of} has ${tests.some(missed.fits) ? wanted.join(' with ') : missed.typed}.`,
    `${missed.name} is ${values.slice(0, VALUES_SHOWN).join(', ')}${values.length > VALUES_SHOWN ? ', …' : '.'}`,
  );
}

/** `3s`, `3000 MSEC` and a bare `3` are all the same as `3 SEC`. */
function isSame(typed: string, written = ''): boolean {
  const [one, other] = [typed, written].map((text) =>
    /^\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:E[-+]?\d+)?)\s*(\S*)\s*$/i.exec(text),
  );
  if (normalName(typed).replaceAll(' ', '') === normalName(written).replaceAll(' ', '')) return true;
  if (!one || !other || (one[2] && !other[2])) return false;
  const conversion = one[2] ? conversionBetween(unitOf(one[2]), unitOf(other[2]!)) : { factor: 1, shift: 0 };
  return conversion !== undefined && nearlyEqual(convert(Number(one[1]), conversion), Number(other[1]));
}
