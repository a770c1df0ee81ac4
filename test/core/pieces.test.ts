import { expect, test } from 'vitest';
import { decodeSource } from '../../harness/formats/decode.ts';

// Each pattern's length is odd, so over several pieces a cut is sought at every place within it.
test.each([
  ['line ends', 'a\r\r\nb\r\nc\r', 'a\nb\nc\n'],
  ['UTF-8 among Windows-1252', '\x93\xe2\x88\x92\xc2\xb0a', '“−°a'],
])('a long text is decoded as its pieces are: %s', (_, bytes, text) => {
  expect(decodeSource('a.model', Buffer.from(bytes.repeat(100_000), 'latin1')).text === text.repeat(100_000)).toBe(
    true,
  );
});
