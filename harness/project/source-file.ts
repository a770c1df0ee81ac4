// Defines `SourceFile`, which reads, hashes and decodes one file when that is first needed.
import type { Diagnostic } from '../core/diagnostic.ts';
import { fileTooLarge } from '../core/diagnostics/project.ts';
import { MAX_SOURCE_BYTES } from '../core/limits.ts';
import type { Location } from '../core/location.ts';
import { decodeSource } from '../formats/decode.ts';
import type { Decoded } from '../formats/decoded.ts';
import { hashBytes, hashData } from './hash.ts';

/** A `table` is a source only if it has a databank's name or lists the requirements. `other` is what a link file names. */
export type SourceKind = 'model' | 'part' | 'goal' | 'link' | 'table' | 'other';

/** A file's bytes, or the error that kept them from being read. */
export type Content = Uint8Array | Diagnostic;

const KINDS: readonly (readonly [RegExp, SourceKind])[] = [
  [/\.model$/i, 'model'],
  [/\.goal$/i, 'goal'],
  [/\.link\.json$/i, 'link'],
  [/\.(csv|xlsx)$/i, 'table'],
];

export function kindOf(path: string): SourceKind {
  return KINDS.find(([pattern]) => pattern.test(path))?.[1] ?? 'other';
}

export function startOf(file: string): Location {
  return { file, line: 1, column: 1 };
}

/** One version of one file. Projects share these objects, and the syntax trees that are made from them. */
export class SourceFile {
  /** The path is relative to the project, and written with `/`. */
  readonly path: string;
  readonly kind: SourceKind;
  readonly #read: () => Content;
  #content: Content | undefined;
  #hash: string | undefined;
  #decoded: Decoded | undefined;

  constructor(path: string, kind: SourceKind, read: () => Content) {
    this.path = path;
    this.kind = kind;
    this.#read = read;
  }

  static inMemory(path: string, content: string | Content, kind = kindOf(path)): SourceFile {
    const bytes = typeof content === 'string' ? Buffer.from(content) : content;
    const tooLarge = bytes instanceof Uint8Array && bytes.length > MAX_SOURCE_BYTES;
    return new SourceFile(path, kind, () => (tooLarge ? fileTooLarge(startOf(path), bytes.length) : bytes));
  }

  /** The name is `PAD` for `models/Pad.csv`, and `DRIVE` for `drive.link.json`. */
  get name(): string {
    const base = this.path.slice(this.path.lastIndexOf('/') + 1);
    return base.replace(/\.link\.json$|\.[^.]*$/i, '').toUpperCase();
  }

  get content(): Content {
    return (this.#content ??= this.#read());
  }

  get hash(): string {
    const { content } = this;
    return (this.#hash ??= content instanceof Uint8Array ? hashBytes(content) : hashData(content));
  }

  /** The text is empty if the file could not be read. */
  get decoded(): Decoded {
    const { content } = this;
    return (this.#decoded ??=
      content instanceof Uint8Array ? decodeSource(this.path, content) : { text: '', diagnostics: [content] });
  }
}

/** The hash changes if any of the files is renamed or edited. */
export function hashFiles(files: readonly SourceFile[]): string {
  return hashData(files.map(({ path, kind, hash }) => [path, kind, hash]));
}

export function byPath(a: { readonly path: string }, b: { readonly path: string }): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}
