// Parses the table of requirements that statements refer to by their tags.
import { hasErrors } from '../../core/diagnostic.ts';
import { badCell } from '../../core/diagnostics/syntax.ts';
import type { Source } from '../../core/location.ts';
import { explainOddCharacter, normalName } from '../../core/syntax/text/characters.ts';
import { Problems } from '../../core/syntax/text/problems.ts';
import { excerpt } from '../../core/syntax/text/token.ts';
import { readTable } from './table.ts';
import type { Requirement, RequirementsFile } from './tree.ts';

export const REQUIREMENTS_COLUMNS = { required: ['id', 'text'], optional: ['console'] } as const;

/** It says `shall` or `must`, or starts with something like an id. */
const LIKE_A_REQUIREMENT = /\b(shall|must)\b|^\[?[A-Z]+[-_]?\d[\w.-]*\]?:? /i;

export function parseRequirements(source: Source): RequirementsFile {
  const problems = new Problems();
  const table = readTable(source, REQUIREMENTS_COLUMNS, problems);
  const byId = new Map<string, Requirement>();
  for (const row of table.rows) {
    const id = normalName(table.cell(row, 'id').replace(/^\[(.*)\]$/, '$1'));
    const [text, console, at] = [table.cell(row, 'text'), table.cell(row, 'console'), table.locate(row, 'id')];
    const earlier = byId.get(id);
    const dash = /[^\P{Pd}-]/u.exec(id)?.[0];
    if (!id) problems.add(badCell(at, 'This row has no id.', 'Give it one, such as `HAZ-04`.'));
    else if (dash || /[[\],;$]/.test(id)) {
      const hint = explainOddCharacter(dash ?? '') ?? 'An id holds none of `[ ] , ; $`.';
      problems.add(badCell(at, `The id ${excerpt(id)} cannot be written as a tag.`, hint));
    } else if (earlier) {
      problems.add(
        badCell(at, `The id ${excerpt(id)} is already on line ${earlier.at.line}.`, 'Give each requirement its own.'),
      );
    } else byId.set(id, { id, text, ...(console ? { console } : {}), at });
  }
  // A requirement that is taken for a heading would never be missed.
  for (const row of table.notes) {
    const words = row.cells.join('');
    if (!/\p{L}/u.test(words) || (!table.cell(row, 'text') && !LIKE_A_REQUIREMENT.test(words))) continue;
    const hint = 'Give it an id and a text, each in its own cell. If it is a heading, start it with `#`.';
    problems.add(badCell(table.locate(row, 'id'), 'This row reads like a requirement, but has only one cell.', hint));
  }
  const diagnostics = problems.inOrder();
  return { file: source.file, requirements: [...byId.values()], broken: hasErrors(diagnostics), diagnostics };
}
