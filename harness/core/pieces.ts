// Transforms a very long text in pieces, to bound the memory that it takes.

const PIECE_LENGTH = 2 ** 16;

/** Matches every position except those inside a line ending. */
export const OUTSIDE_LINE_ENDS = /(?<!\r)|(?!\r?\n)/g;

/**
 * Converts a long text piece by piece: one `replace` holds all its matches at once, at many times the text's size.
 * `cut` is a global pattern for the places where a piece may end.
 */
export function inPieces(text: string, cut: RegExp, convert: (piece: string) => string): string {
  if (text.length <= PIECE_LENGTH) return convert(text);
  const pieces = [];
  let isChanged = false;
  for (let start = 0, end; start < text.length; start = end) {
    cut.lastIndex = start + PIECE_LENGTH;
    end = cut.exec(text)?.index ?? text.length;
    const piece = text.slice(start, end);
    const converted = convert(piece);
    // V8 leaves the result of a `replace` as a rope with a node for each match, until a pattern reads it.
    /^/.test(converted);
    pieces.push(converted);
    isChanged ||= converted !== piece;
  }
  return isChanged ? pieces.join('') : text;
}
