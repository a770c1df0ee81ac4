// Stores syntax trees in the cache in a compact form. A tree is very many small objects of a few shapes. JSON and V8's
// own format spell out every key of each, and are no quicker to read than the source is to parse. Here a value is one
// 32-bit word, and each shape has its own constructor.
import { deserialize, serialize } from 'node:v8';
import type { Location } from '../../core/location.ts';
import { claimMemory } from '../../core/memory.ts';
import { remember } from '../../core/remember.ts';
import type { ModelFile } from '../../model/syntax/tree.ts';
import type { Codec } from './cache.ts';

/**
 * These tags are the low three bits of a word. The other bits are the number itself, an index into `atoms` or `shapes`,
 * or a length. Half of a tree's objects are locations, and most fit a `PLACE`, which is the atom of the file and one
 * more word for the numbers.
 */
const WHOLE_NUMBER = 0;
const ATOM = 1;
const OBJECT = 2;
const ARRAY = 3;
const PLACE = 4;
const MAX_WHOLE_NUMBER = 2 ** 28;
/** Packing and unpacking recurse, and a sum may be thousands of terms deep. */
const MAX_DEPTH = 500;
/** The cache would not keep a larger entry. */
const MAX_WORDS = 2 ** 25;

interface Packed {
  /** The index of each tree's first word. */
  readonly starts: readonly number[];
  /** The trees' values, in preorder. */
  readonly words: Int32Array;
  /** Strings, fractions and the other values with no parts. */
  readonly atoms: readonly unknown[];
  /** The `Fields` of each shape of object, as JSON. */
  readonly shapes: readonly string[];
}

/** Lists the keys of an object. A discriminant, such as `kind`, also has its value. */
type Fields = readonly (readonly [key: string, discriminant?: string])[];

/**
 * A discriminant is written into the constructor as a literal. V8 then interns it, which makes comparisons much
 * quicker.
 */
const isDiscriminant = (key: string, value: unknown): value is string =>
  (key === 'kind' || key === 'operator' || key === 'type') && typeof value === 'string';

/**
 * A node in the trie of shapes. It stands for a sequence of fields, and leads to the longer sequences that start with
 * it.
 */
interface Shape {
  index?: number;
  readonly byKey: Map<string, Shape>;
  readonly byDiscriminant: Map<string, Shape>;
}

const newShape = (): Shape => ({ byKey: new Map(), byDiscriminant: new Map() });

const fits = (value: unknown, bits: number) => typeof value === 'number' && Object.is(value, value & ((1 << bits) - 1));

function isPlace(value: object): value is Required<Location> {
  const { file, line, column, length } = value as Location;
  return (
    typeof file === 'string' && fits(line, 16) && fits(column, 8) && fits(length, 8) && Object.keys(value).length === 4
  );
}

/** The codec takes plain objects, arrays and primitives, with no cycles. */
export function treeCodec<Tree>(): Codec<Tree> {
  return {
    encode: (tree) => pack([tree]),
    decode: (bytes) => unpacker(deserialize(bytes) as Packed)(0) as Tree,
  };
}

/**
 * The segments of a system that is not a template are unpacked whenever they are read, and are not kept. The checker
 * reads them once, and on a large plant holding them all costs the garbage collector more than unpacking them does.
 */
export const modelCodec: Codec<ModelFile> = {
  encode: ({ systems, ...file }) =>
    pack([
      { ...file, systems: systems.map((system) => ({ ...system, segments: [] })) },
      ...systems.map(({ segments }) => segments),
    ]),
  decode(bytes) {
    const unpack = unpacker(deserialize(bytes) as Packed);
    const file = unpack(0) as ModelFile;
    const systems = file.systems.map((system, index) => {
      const get = () => unpack(index + 1);
      return Object.defineProperty(system, 'segments', system.parameters ? { value: get() } : { get });
    });
    return { ...file, systems };
  },
};

function pack(trees: readonly unknown[]): Uint8Array | undefined {
  // A typed array lies outside the heap, which the trees may nearly fill.
  let words = new Int32Array(1024);
  let length = 0;
  let isSmall = true;
  const atoms: unknown[] = [];
  const atomIndices = new Map<unknown, number>();
  const shapes: Fields[] = [];
  const noFields = newShape();

  // A Map takes -0 for 0, but 0 is never an atom.
  const atomOf = (value: unknown) => atomIndices.get(value) ?? atomIndices.set(value, atoms.push(value) - 1).size - 1;

  const write = (value: unknown, depth: number, key?: string): void => {
    if (!(isSmall &&= depth <= MAX_DEPTH && length < MAX_WORDS)) return;
    if (length + 2 > words.length) {
      const full = words;
      (words = new Int32Array(2 * words.length)).set(full);
    }
    if (typeof value === 'number' && Object.is(value, (value % MAX_WHOLE_NUMBER) >>> 0)) {
      words[length++] = (value << 3) | WHOLE_NUMBER;
    } else if (typeof value !== 'object' || value === null) {
      words[length++] = (atomOf(value) << 3) | ATOM;
    } else if (Array.isArray(value)) {
      words[length++] = (value.length << 3) | ARRAY;
      for (const item of value) write(item, depth + 1);
    } else if (key === 'at' && isPlace(value)) {
      words[length++] = (atomOf(value.file) << 3) | PLACE;
      words[length++] = (value.line << 16) | (value.column << 8) | value.length;
    } else {
      const head = length++;
      let shape = noFields;
      for (const key in value) {
        const part = (value as Record<string, unknown>)[key];
        shape = shape.byKey.get(key) ?? remember(shape.byKey, key, newShape);
        if (isDiscriminant(key, part))
          shape = shape.byDiscriminant.get(part) ?? remember(shape.byDiscriminant, part, newShape);
        else write(part, depth + 1, key);
      }
      shape.index ??=
        shapes.push(Object.entries(value).map(([key, part]) => (isDiscriminant(key, part) ? [key, part] : [key]))) - 1;
      words[head] = (shape.index << 3) | OBJECT;
    }
  };
  const starts = trees.map((tree) => {
    const start = length;
    write(tree, 0);
    return start;
  });
  return isSmall
    ? serialize({
        starts,
        words: words.subarray(0, length),
        atoms,
        shapes: shapes.map((fields) => JSON.stringify(fields)),
      } satisfies Packed)
    : undefined;
}

function unpacker({ starts, words, atoms, shapes }: Packed): (tree: number) => unknown {
  const constructors = shapes.map(constructorOf);
  let next = 0;
  const read = (): unknown => {
    const word = words[next++]!;
    const kind = word & 7;
    const payload = word >> 3;
    if (kind === WHOLE_NUMBER) return payload;
    if (kind === ATOM) return atoms[payload];
    if (kind === OBJECT) return constructors[payload]!(read);
    if (kind === PLACE) {
      const numbers = words[next++]!;
      return { file: atoms[payload], line: numbers >>> 16, column: (numbers >> 8) & 255, length: numbers & 255 };
    }
    claimMemory(undefined, payload);
    const items = new Array<unknown>(payload);
    for (let index = 0; index < payload; index++) items[index] = read();
    return items;
  };
  return (tree) => {
    next = starts[tree]!;
    return read();
  };
}

type Constructor = (read: () => unknown) => object;

const constructors = new Map<string, Constructor>();

/**
 * An object literal is several times quicker than adding the keys one by one. Keys and discriminants are quoted, so
 * they cannot be run as code.
 */
function constructorOf(shape: string): Constructor {
  return remember(constructors, shape, () => {
    const quoted = (text: string) => JSON.stringify(String(text));
    const fields = (JSON.parse(shape) as Fields).map(
      ([key, value]) => `${quoted(key)}: ${value === undefined ? 'read()' : quoted(value)}`,
    );
    return new Function('read', `return { ${fields.join()} };`) as Constructor;
  });
}
