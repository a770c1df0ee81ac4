// Opens an .xlsx workbook (ECMA-376): it unpacks the archive, and finds the worksheets and the tables that their cells refer to.
import { posix } from 'node:path';
import { MAX_SOURCE_BYTES } from '../../core/limits.ts';
import { claimMemory } from '../../core/memory.ts';
import { remember } from '../../core/remember.ts';
import { fflate } from '../libraries.ts';
import { EPOCHS, numberFormatOf, type NumberFormat } from './number-format.ts';
import { isCellText, rowsOf, type CellTables, type SheetRow } from './worksheet.ts';
import { elementsOf } from '../xml.ts';

export interface Worksheet {
  readonly name: string;
  /** Parses the sheet anew, and only as far as the caller reads. */
  rows(): Iterable<SheetRow>;
}

export class WorkbookTooLargeError extends Error {}

/** Gives the part at a path of the archive. */
type Parts = (path: string) => Uint8Array;

interface Relationship {
  readonly id: string | undefined;
  /** The last word of its type, such as `worksheet`. */
  readonly type: string;
  readonly path: string;
}

/** Sheets that have no cells, such as chart sheets, are left out. It throws if the workbook is damaged. */
export function worksheetsOf(bytes: Uint8Array): Worksheet[] {
  const parts = unpack(bytes);
  const relationships = relationshipsOf(parts);
  const partOfType = (type: string) =>
    relationships.filter((each) => each.type === type).map(({ path }) => parts(path));

  const sheets: { name: string; part: Uint8Array }[] = [];
  let epoch: number = EPOCHS[1900];
  for (const { name, attributes } of elementsOf(parts('xl/workbook.xml'))) {
    if (name === 'workbookPr' && /^(?:1|true)$/.test(attributes.date1904 ?? '')) epoch = EPOCHS[1904];
    if (name !== 'sheet') continue;
    const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1];
    const target = relationships.find((each) => each.id === id);
    if (target?.type === 'worksheet') sheets.push({ name: attributes.name ?? '', part: parts(target.path) });
  }
  const tables: CellTables = {
    strings: partOfType('sharedStrings').flatMap(sharedStringsOf),
    formats: partOfType('styles').flatMap(cellFormatsOf),
    epoch,
  };
  return sheets.map(({ name, part }) => ({ name, rows: () => rowsOf(part, tables) }));
}

function unpack(bytes: Uint8Array): Parts {
  let room = MAX_SOURCE_BYTES;
  const files = fflate().unzipSync(bytes, {
    filter({ name, size, originalSize }) {
      if (!/\.(?:xml|rels)$/i.test(name)) return false;
      if ((room -= Math.max(size, originalSize)) < 0) throw new WorkbookTooLargeError();
      return true;
    },
  });
  // Letter case does not matter in the name of a part.
  const parts = new Map(Object.entries(files).map(([path, part]) => [path.toLowerCase(), part]));
  return (path) => {
    const part = parts.get(path.toLowerCase());
    if (!part) throw new Error(`it has no ${path}`);
    return part;
  };
}

function relationshipsOf(parts: Parts): Relationship[] {
  const found: Relationship[] = [];
  for (const { name, attributes } of elementsOf(parts('xl/_rels/workbook.xml.rels'))) {
    const { Id: id, Type: type = '', Target: target = '' } = attributes;
    if (name === 'Relationship')
      found.push({ id, type: posix.basename(type), path: posix.resolve('/xl', target).slice(1) });
  }
  return found;
}

function sharedStringsOf(part: Uint8Array): string[] {
  const strings: string[] = [];
  let text = '';
  for (const element of elementsOf(part)) {
    if (isCellText(element)) text += element.text;
    if (element.name !== 'si') continue;
    claimMemory();
    strings.push(text);
    text = '';
  }
  return strings;
}

/** The number format of each cell style, in the order that cells refer to them. */
function cellFormatsOf(part: Uint8Array): NumberFormat[] {
  const codes = new Map<number, string | undefined>();
  const ids: number[] = [];
  for (const { name, parent, attributes } of elementsOf(part)) {
    const id = Number(attributes.numFmtId ?? 0);
    if (name === 'numFmt' && parent?.name === 'numFmts') codes.set(id, attributes.formatCode);
    if (name === 'xf' && parent?.name === 'cellXfs') ids.push(id);
  }
  const formats = new Map<number, NumberFormat>();
  return ids.map((id) => remember(formats, id, () => numberFormatOf(id, codes.get(id))));
}
