import type { Diagnostic } from '../core/diagnostic.ts';
import { notText } from '../core/diagnostics/syntax.ts';
import { inPieces, OUTSIDE_LINE_ENDS } from '../core/pieces.ts';
import { spreadsheetAsText } from './workbook/spreadsheet.ts';

export interface Decoded {
  /** Every line ends in `\n`. Empty if there is an error. */
  readonly text: string;
  readonly diagnostics: readonly Diagnostic[];
}

const SAVE_AS_TEXT = 'Save it as plain text in UTF-8; a table as CSV or `.xlsx`.';

/** How other kinds of file start, in Latin-1. */
const SIGNATURES: readonly (readonly [start: string, what: string])[] = [
  ['PK\x03\x04', 'a binary file: a ZIP archive, such as a Word document or a workbook under another name'],
  ['\xd0\xcf\x11\xe0', 'a binary file of an older Word or Excel, or one with a password'],
  ['%PDF-', 'a PDF document'],
  ['{\\rtf', 'rich text (RTF)'],
  ['\xff\xfe\0\0', 'in UTF-32'],
  ['\0\0\xfe\xff', 'in UTF-32'],
];

/** Windows-1252 from 0x80 to 0x9F. Some versions of Node decode it as Latin-1, which has control characters there. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

const OUTSIDE_UTF8 = /(?<![\xc2\xc3\xce\xe2]|\xe2[^])|(?![\x80-\xbf])/g;

/** The text of a source file, in any encoding that the languages allow. A workbook's text is its sheet, as CSV. */
export function decodeSource(file: string, bytes: Uint8Array): Decoded {
  if (/\.xlsx$/i.test(file)) return spreadsheetAsText(file, bytes);
  const refuse = (message: string, hint = SAVE_AS_TEXT, line = 1): Decoded => {
    return { text: '', diagnostics: [notText({ file, line, column: 1 }, message, hint)] };
  };
  const start = latin1(bytes.subarray(0, 8));
  const foreign = SIGNATURES.find(([signature]) => start.startsWith(signature));
  if (foreign) return refuse(`This file is ${foreign[1]}.`);

  const utf16 = utf16Of(bytes);
  const text = utf16 ? strictly(utf16, bytes) : (strictly('utf-8', bytes) ?? windows1252(bytes));
  if (text === undefined && start.match(/^(?:\xff\xfe|\xfe\xff)/)) {
    return refuse('This file is marked as UTF-16, but is damaged or cut short.', 'Restore it, or save it again.');
  }
  if (text === undefined || isBinary(text)) return refuse('This is a binary file, not text.');
  if (text.includes('\0')) {
    const before = text.slice(0, text.indexOf('\0'));
    let line = 1;
    for (const lineEnd = /\r\n?|\n/g; lineEnd.test(before);) line++;
    return refuse(
      'This line holds a NUL character, as binary data does.',
      'Delete it, or restore the file if it is damaged.',
      line,
    );
  }
  // DOS ends a file with Ctrl-Z, and a second conversion to Windows line ends doubles the CR.
  const end = text.endsWith('\x1a') ? -1 : undefined;
  const endLines = (piece: string) => piece.replace(/\r\r\n|\r\n?|[\u0085\u2028\u2029]/g, '\n');
  return { text: inPieces(text.slice(0, end), OUTSIDE_LINE_ENDS, endLines), diagnostics: [] };
}

/** With no byte order mark, UTF-16 shows by a zero in every other byte of its first characters. */
function utf16Of(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const zeros = [...bytes.subarray(0, 6)].map((byte) => (byte === 0 ? '0' : 'x')).join('');
  return zeros === 'x0x0x0' ? 'utf-16le' : zeros === '0x0x0x' ? 'utf-16be' : undefined;
}

function strictly(encoding: string, bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** A file that two editors have written to may be UTF-8 in places, and those places are read as that. */
function windows1252(bytes: Uint8Array): string | undefined {
  if (bytes.includes(0)) return undefined;
  return inPieces(latin1(bytes).replace(/^\xef\xbb\xbf/, ''), OUTSIDE_UTF8, (piece) =>
    piece.replace(/[\xc2\xc3\xce][\x80-\xbf]|\xe2[\x80-\x89][\x80-\xbf]|[\x80-\x9f]/g, (found) =>
      found.length > 1 ? Buffer.from(found, 'latin1').toString() : WINDOWS_1252.charAt(found.charCodeAt(0) - 0x80),
    ),
  );
}

function latin1(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
}

/** A few stray control characters are left for the parser, which can point at them. */
function isBinary(text: string): boolean {
  const sample = text.slice(0, 4096);
  const controls = sample.match(/[^\P{Cc}\t\n\v\f\r\u0085]/gu)?.length ?? 0;
  return controls > Math.max(2, sample.length / 20);
}
