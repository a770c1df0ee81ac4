// Splits a list by content-defined chunking, so that an edit changes only the chunk that it falls in.

/**
 * Hashes a name to a number from 0 to 1. FNV-1a is mixed once more, so that names which differ only at the end still
 * lie far apart.
 */
function hashOf(name: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < name.length; index++) hash = Math.imul(hash ^ name.charCodeAt(index), 0x01000193);
  return (Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
}

/**
 * Splits the items into runs whose shares add up to about 1. An item's name and share alone decide whether a run ends
 * with it, so adding, removing or changing an item leaves the other runs as they were.
 */
export function splitStably<Item>(
  items: readonly Item[],
  describe: (item: Item) => [name: string, share: number],
): Item[][] {
  const runs: Item[][] = [[]];
  for (const item of items) {
    const [name, share] = describe(item);
    runs.at(-1)!.push(item);
    if (hashOf(name) < share) runs.push([]);
  }
  return runs.filter(({ length }) => length > 0);
}
