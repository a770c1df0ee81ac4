// Keeps a session's breakpoints. They are stored as lines, because statement ids change with each `PERFORM` command and
// each rewind.
import { groupBy } from '../../../core/collections.ts';
import type { StatementId, StatementInfo } from '../../../executive/record.ts';
import type { Anchor } from '../messages.ts';
import type { Place } from '../protocol.ts';

export class Breakpoints {
  #places: readonly Place[] = [];
  #resolved: { readonly table: readonly StatementInfo[]; readonly ids: ReadonlySet<StatementId> } | undefined;

  get places(): readonly Place[] {
    return this.#places;
  }

  set places(places: readonly Place[]) {
    this.#places = [...new Map(places.map((place) => [keyOf(place), place])).values()];
    this.#resolved = undefined;
  }

  among(table: readonly StatementInfo[]): ReadonlySet<StatementId> | undefined {
    if (this.#places.length === 0) return undefined;
    if (this.#resolved?.table !== table) {
      const wanted = new Set(this.#places.map(keyOf));
      this.#resolved = { table, ids: new Set(table.filter(({ at }) => wanted.has(keyOf(at))).map(({ id }) => id)) };
    }
    return this.#resolved.ids;
  }
}

/** Notes which statement stands at each place. */
export function anchorsOf(places: readonly Place[], table: readonly StatementInfo[]): Anchor[] {
  const wanted = new Set(places.map(keyOf));
  return allAnchors(table).filter((anchor) => wanted.has(keyOf(anchor)));
}

/** Finds where the statements now stand. For one whose text was edited it takes the old line, if a statement starts there. */
export function placesOf(anchors: readonly Anchor[], table: readonly StatementInfo[]): Place[] {
  const all = allAnchors(table);
  const identityOf = ({ file, routine, text, repeat }: Anchor) => JSON.stringify([file, routine, text, repeat]);
  const byIdentity = new Map(all.map((anchor) => [identityOf(anchor), anchor]));
  const byPlace = new Map(all.map((anchor) => [keyOf(anchor), anchor]));
  return anchors
    .flatMap((anchor) => byIdentity.get(identityOf(anchor)) ?? byPlace.get(keyOf(anchor)) ?? [])
    .map(({ file, line }) => ({ file, line }));
}

/** Gives an anchor for the first statement of each line. */
function allAnchors(table: readonly StatementInfo[]): Anchor[] {
  const firsts = [...groupBy(table, ({ at }) => keyOf(at)).values()].map(([first]) => first);
  const alike = groupBy(firsts, ({ at, routine, text }) => JSON.stringify([at.file, routine, text]));
  return [...alike.values()].flatMap((statements) =>
    statements.map(({ at: { file, line }, routine, text }, repeat) => ({ file, line, routine, text, repeat })),
  );
}

function keyOf({ file, line }: Place): string {
  return `${line} ${file}`;
}
