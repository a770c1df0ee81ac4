// Declares the cache's interface, and computes a value only if the cache does not have it.
import type { SourceFile } from '../source-file.ts';

/** Sources smaller than this are compiled about as quickly as their cached results are read. */
const MIN_CACHED_BYTES = 8 * 2 ** 10;

/** Keeps results between runs. A key is plain JSON, and holds all that the result depends on. */
export interface Cache {
  /** Gives undefined if the entry is missing or damaged. */
  read(key: unknown): Uint8Array | undefined;
  /** Does nothing if the entry cannot be written. */
  write?(key: unknown, bytes: Uint8Array): void;
}

export interface Codec<Value> {
  /** Gives undefined for a value that it cannot encode, which is then not cached. */
  encode(value: Value): Uint8Array | undefined;
  decode(bytes: Uint8Array): Value;
}

export function cached<Value>(cache: Cache | undefined, key: unknown, codec: Codec<Value>, make: () => Value): Value {
  const bytes = cache?.read(key);
  if (bytes) return codec.decode(bytes);
  const value = make();
  const encoded = cache?.write && codec.encode(value);
  if (encoded) cache.write?.(key, encoded);
  return value;
}

/** Sources that exist only in memory, such as mutants, must not push useful entries out of the cache. */
export function readOnly(cache: Cache | undefined): Cache | undefined {
  return cache && { read: (key) => cache.read(key) };
}

export function ifWorthIt(cache: Cache | undefined, files: readonly SourceFile[]): Cache | undefined {
  const bytes = files.reduce((sum, { content }) => sum + (content instanceof Uint8Array ? content.length : 0), 0);
  return bytes < MIN_CACHED_BYTES ? undefined : cache;
}
