import { expect, test } from 'vitest';
import { decodeSource } from '../../harness/formats/decode.ts';

const TEXT = 'PRINT TEXT(20 °C \u2013 5 €);\nSCRUB;\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');
const latin1 = (text) => Buffer.from(text, 'latin1');

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16LE', utf16(`\ufeff${TEXT}`)],
  ['UTF-16BE', utf16(`\ufeff${TEXT}`).swap16()],
  ['UTF-16 with no mark', utf16(TEXT)],
  ['Windows-1252', latin1('PRINT TEXT(20 \xb0C \x96 5 \x80);\r\nSCRUB;\r\n')],
  ['UTF-8 and Windows-1252 mixed', latin1('PRINT TEXT(20 \xc2\xb0C \x96 5 \x80);\nSCRUB;\n')],
  ['CR', Buffer.from(TEXT.replaceAll('\n', '\r'))],
  ['Ctrl-Z at its end', Buffer.from(`${TEXT}\x1a`)],
])('a file in %s', (_, bytes) => {
  expect(decodeSource('a.goal', bytes)).toEqual({ text: TEXT, diagnostics: [] });
});

test('a NUL in a text is refused at its line', () => {
  const { diagnostics } = decodeSource('a.goal', Buffer.from('SCRUB;\r\nPRINT TEXT(a\0b);'));
  expect(diagnostics).toMatchObject([{ line: 2, message: expect.stringContaining('NUL') }]);
});

test.each([
  [latin1('\x89PNG\r\n\x1a\n\0\0\0\rIHDR'), 'binary'],
  [Buffer.from('SCRUB;\0\0\0\0'), 'binary'],
  [latin1('\x01\x02\x03\x04\xff'), 'binary'],
  [latin1('PK\x03\x04...'), 'Word document'],
  [Buffer.from('{\\rtf1 SCRUB;}'), 'rich text'],
  [utf16('\ufeffSCRUB;').subarray(0, -1), 'cut short'],
  [latin1('\xff\xfe\0\0S\0\0\0'), 'UTF-32'],
])('what is not text is refused: %#', (bytes, cause) => {
  expect(decodeSource('a.goal', bytes)).toMatchObject({
    text: '',
    diagnostics: [{ code: 'not-text', file: 'a.goal', message: expect.stringContaining(cause) }],
  });
});
