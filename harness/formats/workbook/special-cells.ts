import { remember } from '../../core/remember.ts';

/**
 * read-excel-file gives a formula that failed or was never computed as an empty cell, and 50% as 0.5.
 * Each would be a silent misread, so these are found in the sheet's XML.
 */
export interface SpecialCell {
  /** From 0. */
  readonly row: number;
  readonly column: number;
  /** As a spreadsheet shows it. */
  readonly text: string;
}

const BUILT_IN_PERCENT_FORMATS = ['9', '10'];

export function specialCells(parts: ReadonlyMap<string, string>, sheetIndex: number): SpecialCell[] {
  const part = (path: string) => parts.get(path) ?? '';
  const id = attribute(tags(part('xl/workbook.xml'), 'sheet')[sheetIndex], String.raw`\w+:id`);
  const link = tags(part('xl/_rels/workbook.xml.rels'), 'Relationship').find((tag) => attribute(tag, 'Id') === id);
  const sheet = part(`xl/${attribute(link, 'Target')?.replace(/^\/?xl\//, '')}`);
  const percentStyles = percentStylesOf(part('xl/styles.xml'));

  return sheet.split(/<(?:\w+:)?c(?=\s)/).flatMap((cell) => {
    const tag = cell.slice(0, cell.indexOf('>'));
    const [, letters, digits] = /^([A-Z]{1,3})(\d+)$/.exec(attribute(tag, 'r') ?? '') ?? [];
    if (!letters || tag.endsWith('/')) return [];
    const [type = 'n', value] = [attribute(tag, 't'), /<(?:\w+:)?v>([^<]+)/.exec(cell)?.[1]];
    const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
    const shown = (text: string) => [{ row: Number(digits) - 1, column, text }];
    if (type === 'e') return shown(value ?? '#ERROR!');
    if (type !== 'n') return [];
    if (value === undefined) return /<(?:\w+:)?f[\s>]/.test(cell) ? shown('#UNCOMPUTED!') : [];
    return percentStyles[Number(attribute(tag, 's'))] ? shown(`${Number((Number(value) * 100).toPrecision(15))}%`) : [];
  });
}

function percentStylesOf(styles: string): boolean[] {
  // A `%` in quotes or after a backslash is only a label, and does not scale the number.
  const scales = (tag: string) =>
    attribute(tag, 'formatCode')
      ?.replace(/&quot;.*?&quot;|\\./g, '')
      .includes('%');
  const custom = tags(styles, 'numFmt').filter(scales);
  const formats = new Set([...BUILT_IN_PERCENT_FORMATS, ...custom.map((tag) => attribute(tag, 'numFmtId'))]);
  return tags(styles.split('cellXfs')[1] ?? '', 'xf').map((tag) => formats.has(attribute(tag, 'numFmtId') ?? ''));
}

function tags(xml: string, name: string): string[] {
  return xml.match(new RegExp(String.raw`<(?:\w+:)?${name}\s[^<]*`, 'g')) ?? [];
}

const attributePatterns = new Map<string, RegExp>();

function attribute(tag: string | undefined, name: string): string | undefined {
  const pattern = remember(attributePatterns, name, () => new RegExp(String.raw`\s${name}=(["'])(.*?)\1`));
  return pattern.exec(tag ?? '')?.[2];
}
