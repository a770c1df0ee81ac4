// Splits a stream of bytes into lines, with a limit on their length.

const NEWLINE = 0x0a;

/** A line that passes the limit is reported at once, and the rest of it is dropped. */
export function lineSplitter(
  maxBytes: number,
  onLine: (line: string) => void,
  onOversize: () => void,
): (chunk: Buffer) => void {
  let parts: Buffer[] = [];
  let length = 0;
  return (chunk) => {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const part = chunk.subarray(start, newline < 0 ? chunk.length : newline);
      const wasWithin = length <= maxBytes;
      length += part.length;
      if (length <= maxBytes) parts.push(part);
      else if (wasWithin) {
        parts = [];
        onOversize();
      }
      if (newline < 0) return;
      const line = Buffer.concat(parts).toString();
      parts = [];
      length = 0;
      start = newline + 1;
      if (/\S/.test(line)) onLine(line);
    }
  };
}
