import type { ModelStatement } from '../check/plant.ts';
import type { SectionBody, SectionSegment } from '../check/wired.ts';
import { at } from '../../core/at.ts';
import { SITE } from '../codegen/compiled.ts';
import type { SectionForms } from './form.ts';

/** The variable that a statement assigns, or else a name for what it assigns. */
function targetOf(statement: ModelStatement, segment: SectionSegment, body: SectionBody): number | string {
  if (statement.kind === 'if') return targetOf(statement.then, segment, body);
  const target =
    statement.kind === 'propagate' ? statement.taps[0]?.target : 'target' in statement ? statement.target : undefined;
  if (!target) return '';
  if (target.kind === 'variable') return target.variable;
  return target.kind === 'local' ? at(segment.locals, target.local).name : at(body.arrays, target.array).name;
}

export function sitesOf(body: SectionBody, statements: number): Pick<SectionForms, 'sites' | 'texts'> {
  const texts = new Map<string, number>();
  const numberOf = (text: string) => texts.get(text) ?? texts.set(text, texts.size).size - 1;
  const sites = new Int32Array(statements * SITE.size);
  let row = 0;
  for (const segment of body.segments)
    for (const statement of segment.statements) {
      const target = targetOf(statement, segment, body);
      sites[row + SITE.file] = numberOf(statement.at.file);
      sites[row + SITE.line] = statement.at.line;
      sites[row + SITE.column] = statement.at.column;
      sites[row + SITE.target] = typeof target === 'number' ? target : ~numberOf(target);
      row += SITE.size;
    }
  return { sites, texts: [...texts.keys()] };
}
