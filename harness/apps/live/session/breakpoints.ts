// Keeps a session's breakpoints. They are stored as lines, because statement ids change with each `PERFORM` command and
// each rewind.
import type { StatementId, StatementInfo } from '../../../executive/record.ts';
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

function keyOf({ file, line }: Place): string {
  return `${line} ${file}`;
}
