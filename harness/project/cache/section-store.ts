// Lets the model compiler keep its results for each section of a plant in the cache.
import type { SectionStore } from '../../model/check/section.ts';
import { hashData } from '../hash.ts';
import { hashFiles, type SourceFile } from '../source-file.ts';
import type { Cache } from './cache.ts';
import { structured } from './codecs.ts';

/** `files` are the model files that the plant is made from. */
export function sectionStore(cache: Cache, files: readonly SourceFile[]): SectionStore {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const codec = structured();
  return {
    versionOf: ({ file }) => hashFiles([byPath.get(file)!]),
    digest: hashData,
    recall(key) {
      const bytes = cache.read(['section', key]);
      return bytes && codec.decode(bytes);
    },
    keep: (key, value) => cache.write?.(['section', key], codec.encode(value)!),
  };
}
