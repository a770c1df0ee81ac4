// Opens the ZIP archive of a Functional Mock-up Unit (FMU), and checks its paths, sizes and checksums.
import { crc32 } from 'node:zlib';
import { MAX_SOURCE_BYTES } from '../../core/limits.ts';
import { fflate } from '../libraries.ts';

const MAX_ENTRIES = 50_000;
const MAX_UNPACKED_BYTES = 2 ** 30;

const DESCRIPTION = 'modelDescription.xml';
/** Each record of a ZIP archive's directory begins with these bytes, and has its file's CRC-32 at this offset. */
const RECORD = { signature: 'PK\x01\x02', checksum: 16 };

/** An FMU cannot be used. The message is worded to follow a colon. */
export class BadFmu extends Error {}

export class FmuArchive {
  /** The paths of its files, written with `/`. None leads out of the folder that it is unpacked in. */
  readonly paths: string[] = [];
  readonly #bytes: Buffer;

  /** It unpacks nothing. @throws BadFmu */
  constructor(bytes: Uint8Array) {
    this.#bytes = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    let [entries, total] = [0, 0];
    this.#unzip((path, packed, unpacked) => {
      if (++entries > MAX_ENTRIES) throw new BadFmu(`it has more than ${MAX_ENTRIES} files`);
      if ((total += unpacked) > MAX_UNPACKED_BYTES) throw new BadFmu('it unpacks to more than 1 GB');
      if (path === DESCRIPTION && unpacked > MAX_SOURCE_BYTES) throw new BadFmu(`its ${DESCRIPTION} is over 64 MB`);
      // Packing never adds this much, so the stated size is false, and the real one may be huge.
      if (packed > 1.2 * unpacked + 1024) throw damaged(path);
      if (/^\/|^[a-z]:|(^|\/)\.\.(\/|$)|\0/i.test(path))
        throw new BadFmu(`the path ${JSON.stringify(path)} leads out of its folder`);
      if (!path.endsWith('/')) this.paths.push(path);
      return false;
    });
  }

  /** @throws BadFmu */
  description(): Uint8Array {
    const found = this.unpack((path) => path === DESCRIPTION).get(DESCRIPTION);
    if (!found) throw new BadFmu(`it has no ${DESCRIPTION} at its top`);
    return found;
  }

  /** Gives the contents of the files that `isWanted` picks. @throws BadFmu */
  unpack(isWanted: (path: string) => boolean): Map<string, Uint8Array> {
    const files = this.#unzip((path) => !path.endsWith('/') && isWanted(path));
    const checksums = this.#checksums();
    for (const [path, content] of files) if (!checksums.has(crc32(content))) throw damaged(path);
    return files;
  }

  #unzip(filter: (path: string, packed: number, unpacked: number) => boolean): Map<string, Uint8Array> {
    try {
      const files = fflate().unzipSync(this.#bytes, {
        filter: ({ name, size, originalSize }) => filter(pathOf(name), size, originalSize),
      });
      return new Map(Object.entries(files).map(([name, content]) => [pathOf(name), content]));
    } catch (error) {
      if (error instanceof BadFmu) throw error;
      throw new BadFmu(`it is not a whole ZIP archive (${(error as Error).message})`);
    }
  }

  /** fflate neither checks these nor gives them, and a damaged binary or table could run and give wrong values. */
  #checksums(): Set<number> {
    const bytes = this.#bytes;
    const found = new Set<number>();
    for (let at = bytes.lastIndexOf(RECORD.signature); at > 0; at = bytes.lastIndexOf(RECORD.signature, at - 1)) {
      if (at + RECORD.checksum + 4 <= bytes.length) found.add(bytes.readUInt32LE(at + RECORD.checksum));
      if (found.size > MAX_ENTRIES) break;
    }
    return found;
  }
}

/** Some exporters write `\`, or begin each path with `./`. */
const pathOf = (name: string) => name.replaceAll('\\', '/').replace(/^\.\/(?=.)/, '');

const damaged = (path: string) => new BadFmu(`its file ${JSON.stringify(path)} is damaged`);
