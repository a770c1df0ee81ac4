// Gives the parsers the text of a source file or a recording, and refuses a file that is not plain text.
import { notText } from '../core/diagnostics/syntax.ts';
import { inPieces, OUTSIDE_LINE_ENDS } from '../core/pieces.ts';
import type { Decoded } from './decoded.ts';
import type { Columns } from './table/header.ts';
import { decodeText } from './text.ts';
import { spreadsheetAsText } from './workbook/spreadsheet.ts';

const SAVE_AS_TEXT = 'Save it as plain text in UTF-8; a table as CSV or `.xlsx`.';

/** One NUL is a sign of binary data. A single stray control character is left for the parser, which can point at it. */
const BINARY = /\0|[^\P{Cc}\t-\r\x7f-\x9f]{3}/u;
/** These documents can be all printable characters. */
const DOCUMENT = /^(?:%PDF-|\{\\rtf)/;

/** A workbook's text is one of its sheets, as CSV. `columns` tells which sheet, if the file's name does not. */
export function decodeSource(file: string, bytes: Uint8Array, columns?: Columns): Decoded {
  if (/\.xlsx$/i.test(file)) return spreadsheetAsText(file, bytes, columns);
  const refuse = (line: number, message: string): Decoded => {
    return { text: '', diagnostics: [notText({ file, line, column: 1 }, message, SAVE_AS_TEXT)] };
  };
  const text = withPlainLineEnds(decodeText(bytes));
  if (DOCUMENT.test(text)) return refuse(1, 'This file is a PDF or rich text (RTF) document, not plain text.');
  const binary = text.search(BINARY);
  if (binary < 0) return { text, diagnostics: [] };
  return refuse(
    lineAt(text, binary),
    'This line holds a NUL or other binary data. The file may be damaged, a Word document, UTF-32, or UTF-16 with no byte order mark.',
  );
}

/** DOS ends a file with Ctrl-Z, and a second conversion to Windows line ends doubles the CR. */
function withPlainLineEnds(text: string): string {
  return inPieces(text.endsWith('\x1a') ? text.slice(0, -1) : text, OUTSIDE_LINE_ENDS, (piece) =>
    piece.replace(/\r\r\n|\r\n?|[\u0085\u2028\u2029]/g, '\n'),
  );
}

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let index = 0; index < offset; index++) if (text[index] === '\n') line++;
  return line;
}
