// Reads the cells of one worksheet as text. A cell with no usable value gives a text such as `#DIV/0!`, so that it is
// never taken for an empty cell.
import { MAX_TABLE_ROWS } from '../../core/limits.ts';
import { numberAsText, type NumberFormat } from './number-format.ts';
import { elementsOf, type XmlElement } from '../xml.ts';

/** What the cells of all sheets refer to. */
export interface CellTables {
  readonly strings: readonly string[];
  /** The number format of each cell style. */
  readonly formats: readonly NumberFormat[];
  /** Day 0 of the workbook's dates, in milliseconds since 1970. */
  readonly epoch: number;
}

export interface SheetRow {
  /** The first row is 1. */
  readonly number: number;
  /** The cells that are not empty, from left to right. Column A is 0. */
  readonly cells: readonly { readonly column: number; readonly text: string }[];
}

/** What the children of a cell's element hold. */
interface CellContent {
  value?: string;
  inlineText?: string;
  hasFormula?: boolean;
}

/** Yields the rows that are not empty, in order. A row or a cell that does not state its place follows the one before it. */
export function* rowsOf(part: Uint8Array, tables: CellTables): Generator<SheetRow> {
  let [number, column] = [0, -1];
  let cells: SheetRow['cells'][number][] = [];
  let content: CellContent = {};
  for (const element of elementsOf(part)) {
    const { name, parent, attributes, text } = element;
    if (name === 'v' && parent?.name === 'c') content.value = text;
    else if (name === 'f' && parent?.name === 'c') content.hasFormula = true;
    else if (isCellText(element)) content.inlineText = (content.inlineText ?? '') + text;
    else if (name === 'c' && parent?.name === 'row') {
      const stated = attributes.r === undefined ? column + 1 : columnOf(attributes.r);
      if (stated <= column) throw new Error(`cell ${attributes.r} is out of place`);
      column = stated;
      const cell = cellText(element, content, tables);
      if (cell) cells.push({ column, text: cell });
      content = {};
    } else if (name === 'row' && parent?.name === 'sheetData') {
      const stated = Number(attributes.r ?? number + 1);
      if (!Number.isInteger(stated) || stated <= number || stated > MAX_TABLE_ROWS)
        throw new Error(`row ${stated} is out of place`);
      number = stated;
      if (cells.length > 0) yield { number, cells };
      [column, cells] = [-1, []];
    }
  }
}

/** Whether the element is a string or one run of a rich one. The phonetic guide to a Japanese text is not. */
export function isCellText({ name, parent }: XmlElement): boolean {
  return name === 't' && parent?.name !== 'rPh';
}

/** Gives 0 for `A7`, and 26 for `AA7`. */
function columnOf(reference: string): number {
  const letters = /^[A-Z]{1,3}(?=\d)/.exec(reference)?.[0];
  if (!letters) throw new Error(`${reference} is not a cell`);
  return [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

function cellText({ attributes }: XmlElement, content: CellContent, tables: CellTables): string {
  const { t: type = 'n', s: style = 0 } = attributes;
  const { value, inlineText, hasFormula } = content;
  if (type === 'e') return value || '#ERROR!';
  // A formula may give an empty string, but not an empty number.
  const string = type === 'inlineStr' || type === 'str' ? (inlineText ?? value) : undefined;
  if (string !== undefined) return plainString(string);
  if (!value?.trim()) return hasFormula ? '#UNCOMPUTED!' : '';
  if (type === 's') return plainString(tables.strings[Number(value)] ?? '#REF!');
  if (type === 'b') return /^\s*(?:1|true)\s*$/i.test(value) ? 'TRUE' : 'FALSE';
  if (type !== 'n' || !Number.isFinite(Number(value))) return value;
  return numberAsText(Number(value), tables.formats[Number(style)] ?? { kind: 'plain' }, tables.epoch);
}

/** A workbook writes a character that XML cannot hold as `_x000D_`. */
function plainString(text: string): string {
  return text.replace(/_x([\dA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16))).trim();
}
