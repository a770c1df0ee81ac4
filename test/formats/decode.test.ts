import { expect, test } from 'vitest';
import { decodeSource } from '../../harness/formats/decode.ts';
import { databank, said } from '../syntax/support.ts';

const TEXT = 'PRINT TEXT(20 °C \u2013 5 €);\nSCRUB;\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');
const latin1 = (text) => Buffer.from(text, 'latin1');

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16LE', utf16(`\ufeff${TEXT}`)],
  ['UTF-16BE', utf16(`\ufeff${TEXT}`).swap16()],
  ['Windows-1252', latin1('PRINT TEXT(20 \xb0C \x96 5 \x80);\r\nSCRUB;\r\n')],
  ['CR', Buffer.from(TEXT.replaceAll('\n', '\r'))],
  ['Ctrl-Z at its end', Buffer.from(`${TEXT}\x1a`)],
])('a file in %s', (_, bytes) => {
  expect(decodeSource('a.goal', bytes)).toEqual({ text: TEXT, diagnostics: [] });
});

// Statistical detectors take the first three for other alphabets, the fourth for a bitmap and the last for ASCII.
test.each(['°', 'T,C,°C\n', 'WAIT 5 µs;', 'BM,C,°C\n', `${'P,C,PSI\n'.repeat(40_000)}T,C,°C\n`])(
  'one character outside ASCII is read right in every encoding: %#',
  (text) => {
    const marked = `\ufeff${text}`;
    for (const bytes of [latin1(text), Buffer.from(text), Buffer.from(marked), utf16(marked), utf16(marked).swap16()])
      expect(decodeSource('a.csv', bytes).text === text).toBe(true);
  },
);

test.each([
  ['cut in the middle of a character', utf16('\ufeffname,type,initial\nP,C,12').subarray(0, -1)],
  ['marked as UTF-8 but not UTF-8', latin1('\xef\xbb\xbfname,type,initial\nP,C,1\xa0000')],
])('a number in a file that is %s is not misread', (_, bytes) => {
  expect(said(databank(decodeSource('a.csv', bytes).text))).toEqual([expect.stringContaining('lost in saving')]);
});

test('a NUL in a text is refused at its line', () => {
  const { diagnostics } = decodeSource('a.goal', Buffer.from('SCRUB;\r\nPRINT TEXT(a\0b);'));
  expect(diagnostics).toMatchObject([{ line: 2, message: expect.stringContaining('NUL') }]);
});

test.each([
  [latin1('\x89PNG\r\n\x1a\n\0\0\0\rIHDR'), 'binary'],
  [Buffer.from('SCRUB;\0\0\0\0'), 'binary'],
  [latin1('\x01\x02\x03\x04\xff'), 'binary'],
  [latin1('PK\x03\x04\x14\0'), 'Word document'],
  [Buffer.from('%PDF-1.7\n'), 'PDF'],
  [Buffer.from('{\\rtf1 SCRUB;}'), 'rich text'],
  [utf16(TEXT), 'UTF-16 with no byte order mark'],
  [latin1('\xff\xfe\0\0S\0\0\0'), 'UTF-32'],
])('what is not text is refused: %#', (bytes, cause) => {
  expect(decodeSource('a.goal', bytes)).toMatchObject({
    text: '',
    diagnostics: [{ code: 'not-text', file: 'a.goal', message: expect.stringContaining(cause) }],
  });
});
