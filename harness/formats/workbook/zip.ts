import { inflateRawSync } from 'node:zlib';

const END_OF_DIRECTORY = Buffer.from('PK\x05\x06', 'latin1');

/** The XML parts of a ZIP archive, by path. Undefined if they unpack to more than `limit` bytes; throws if it is damaged. */
export function unzipXml(zip: Buffer, limit: number): Map<string, string> | undefined {
  const end = zip.lastIndexOf(END_OF_DIRECTORY);
  if (end < 0) throw new Error('not a ZIP archive');
  const parts = new Map<string, string>();
  let [entry, room] = [zip.readUInt32LE(end + 16), limit];
  for (let left = zip.readUInt16LE(end + 10); left > 0; left--) {
    const nameEnd = entry + 46 + zip.readUInt16LE(entry + 28);
    const path = zip.toString('utf8', entry + 46, nameEnd);
    if (/\.(?:xml|rels)$/.test(path)) {
      const size = zip.readUInt32LE(entry + 24);
      if ((room -= size) < 0) return undefined;
      const header = zip.readUInt32LE(entry + 42);
      const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
      const packed = zip.subarray(start, start + zip.readUInt32LE(entry + 20));
      const stored = zip.readUInt16LE(entry + 10) === 0;
      parts.set(path, (stored ? packed : inflateRawSync(packed, { maxOutputLength: size + 1 })).toString());
    }
    entry = nameEnd + zip.readUInt16LE(entry + 30) + zip.readUInt16LE(entry + 32);
  }
  return parts;
}
