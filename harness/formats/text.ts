// Turns the bytes of a user's file into text.
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/**
 * Decodes as the WHATWG Encoding Standard does: a byte order mark decides, and is dropped. A file with no mark is UTF-8
 * if it is valid as that, and otherwise Windows-1252. Statistical detectors misread a short file with one `°` in it,
 * and the `TextDecoder` of Node 20 reads Windows-1252 as Latin-1.
 */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252');
}

/** Reads a file that a user may have saved from any editor. */
export function readTextFile(path: string): string {
  return decodeText(readFileSync(path));
}
