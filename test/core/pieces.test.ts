import { expect, test } from 'vitest';
import { decodeSource } from '../../harness/formats/decode.ts';

// Each pattern's length is odd, so over several pieces a cut is sought at every place within it.
test.each([
  ['line ends', 'a\r\r\nb\r\nc\r', 'a\nb\nc\n'],
  ['Windows-1252', '\x93\xb0a\r\n', '“°a\n'],
])('a long text is decoded as its pieces are: %s', (_, bytes, text) => {
  expect(decodeSource('a.model', Buffer.from(bytes.repeat(100_000), 'latin1')).text === text.repeat(100_000)).toBe(
    true,
  );
});
