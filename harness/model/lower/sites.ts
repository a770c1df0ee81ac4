// Notes where each statement stands in the source and what it assigns, for the message of a trap.
import { at } from '../../core/at.ts';
import { effectsOf } from '../check/effects.ts';
import type { ModelStatement } from '../check/plant.ts';
import type { SectionBody, SectionSegment } from '../check/wired.ts';
import { type SectionIR, SITE } from './section-ir.ts';

/** The first variable that a statement assigns, or else the name of its local or array, or else an empty text. */
function targetOf(statement: ModelStatement, segment: SectionSegment, body: SectionBody): number | string {
  const target = effectsOf(statement).writes[0]?.target;
  switch (target?.kind) {
    case 'variable':
      return target.variable;
    case 'local':
      return at(segment.locals, target.local).name;
    case 'element':
      return at(body.arrays, target.array).name;
    case undefined:
      return '';
  }
}

/** `statements` is how many the section has in all. */
export function sitesOf(body: SectionBody, statements: number): Pick<SectionIR, 'sites' | 'texts'> {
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
