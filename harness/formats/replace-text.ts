// Replaces a few characters of a user's file, and keeps its encoding, its line ends and every other byte.
import { isUtf8 } from 'node:buffer';
import type { Location } from '../core/location.ts';

export interface Replacement {
  /** The place in the text as `decodeSource` gives it. */
  readonly at: Location;
  /** It has only ASCII characters. */
  readonly text: string;
}

/** Splits text after each line end that `decodeSource` knows. In Windows-1252 the byte 0x85 is an ellipsis. */
const LINES = { unicode: /[^\r\n\u0085\u2028\u2029]*(?:\r\r\n|\r\n|[^]|$)/g, latin1: /[^\r\n]*(?:\r\r\n|\r\n|[^]|$)/g };

export function replaceInText(text: string, replacements: readonly Replacement[], pattern = LINES.unicode): string {
  const [mark = ''] = /^\ufeff/.exec(text) ?? [];
  const lines: string[] = text.slice(mark.length).match(pattern) ?? [];
  for (const { at, text: replacement } of replacements.toSorted((a, b) => b.at.column - a.at.column)) {
    const line = lines[at.line - 1]!;
    lines[at.line - 1] = line.slice(0, at.column - 1) + replacement + line.slice(at.column - 1 + (at.length ?? 0));
  }
  return mark + lines.join('');
}

export function replaceInBytes(bytes: Uint8Array, replacements: readonly Replacement[]): Buffer {
  const buffer = Buffer.from(bytes);
  const mark = buffer.subarray(0, 2).toString('hex');
  if (mark === 'feff') return replaceInBytes(buffer.swap16(), replacements).swap16();
  // Latin-1 maps each byte to one character and back, so it leaves Windows-1252 as it is.
  const encoding = mark === 'fffe' ? 'utf16le' : isUtf8(buffer) ? 'utf8' : 'latin1';
  const pattern = encoding === 'latin1' ? LINES.latin1 : LINES.unicode;
  return Buffer.from(replaceInText(buffer.toString(encoding), replacements, pattern), encoding);
}
