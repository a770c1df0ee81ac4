// Describes source files and places in them.

/** A place in a source file. The path is relative to the project, with `/`; lines and columns start at 1. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** How many characters a code frame underlines. */
  readonly length?: number;
}

/** A source file, already decoded. */
export interface Source {
  readonly file: string;
  readonly text: string;
}

export function describeLocation({ file, line }: Pick<Location, 'file' | 'line'>): string {
  return `${file}:${line}`;
}

/** Returns a key that is equal for two locations that start at the same character. */
export function placeKey({ file, line, column }: Location): string {
  return `${file}:${line}:${column}`;
}

export function isTestPath(path: string): boolean {
  return /\.test\.goal$/i.test(path);
}
