// Stores plain data in the cache, in V8's serialisation format.
import { deserialize, serialize } from 'node:v8';
import type { Codec } from './cache.ts';

/** The codec takes plain data, including typed arrays, `undefined` and infinities. */
export function structured<Value>(): Codec<Value> {
  return { encode: serialize, decode: (bytes) => deserialize(bytes) as Value };
}
