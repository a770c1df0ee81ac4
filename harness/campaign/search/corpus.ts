// Keeps the corpus of runs that later runs are derived from, as a coverage-guided fuzzer does. For each failure mode,
// it keeps runs for each path that the procedure has taken.
import type { Rng } from '../rng.ts';
import type { FailureSpace } from '../space.ts';
import type { Scenario, TrialResult } from '../trial.ts';

const MAX_OF_A_MODE = 12;
const MAX_ENTRIES = 3000;
const REMEMBERED = 2 ** 16;

export interface Entry {
  /** The scenario holds only the faults that began. */
  readonly scenario: Scenario;
  readonly end: number;
  readonly path: number;
  uses: number;
}

export function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash ^ (hash >>> 15);
}

/** Hashes a run's verdict and coverage, so two runs that took the same path get the same number. */
export function pathOf({ verdict, statement, coverage }: TrialResult): number {
  return hashText(`${verdict} ${statement} ${coverage}`);
}

/** A set of fixed size, which forgets an old member when a new one needs its place. */
export class Memory {
  readonly #hashes = new Int32Array(REMEMBERED);

  /** Adds the text, and tells whether it was new. */
  add(text: string): boolean {
    const hash = hashText(text) || 1;
    const place = hash & (REMEMBERED - 1);
    const isNew = this.#hashes[place] !== hash;
    this.#hashes[place] = hash;
    return isNew;
  }
}

export class Corpus {
  readonly #space: FailureSpace;
  readonly #rng: Rng;
  /**
   * The entries are indexed by their number of faults, and then by the mode of the first fault. The mode is -1 for a
   * run with no fault.
   */
  readonly #shelves: Map<number, Entry[]>[] = [];
  readonly #features = new Memory();
  /** Each statement has a bit for each coverage state that it has been seen in. */
  readonly #states: Uint8Array;
  readonly #room: number;

  constructor(space: FailureSpace, rng: Rng, faultFree: TrialResult) {
    this.#space = space;
    this.#rng = rng;
    this.#states = Uint8Array.from(faultFree.coverage, (state) => 1 << Number(state));
    this.#room = Math.max(2, Math.min(MAX_OF_A_MODE, Math.floor(MAX_ENTRIES / 3 / (space.modes.length + 1))));
  }

  /** Records a run, and gives its novelty, from 0 to 1. */
  take(whole: Scenario, result: TrialResult): number {
    const scenario = { faults: this.#space.begun(whole, result.end), values: whole.values };
    const { faults } = scenario;
    const path = pathOf(result);
    let news = 0;
    for (let id = 0; id < result.coverage.length; id++) {
      const bit = 1 << Number(result.coverage[id]);
      if (bit > 1 && !(this.#states[id]! & bit)) news = 1;
      this.#states[id]! |= bit;
    }
    if (!result.passed) {
      if (this.#features.add(`${result.verdict} ${result.statement}`)) return 1;
      const modes = faults.map(({ mode }) => mode).sort();
      return faults.length < 3 && this.#features.add(`${result.statement} ${modes.join()}`)
        ? Math.max(news, 0.1)
        : news;
    }
    if (this.#features.add(`${path}`)) news = Math.max(news, 0.2);

    const byMode = (this.#shelves[Math.min(faults.length, 3)] ??= new Map());
    const key = faults[0]?.mode ?? -1;
    const shelf = byMode.get(key) ?? [];
    byMode.set(key, shelf);
    const entry = { scenario, end: result.end, path, uses: 0 };
    // A few runs of each path are kept. They are replaced now and then, since their amounts and times differ.
    const same = shelf.filter((old) => old.path === path);
    if (shelf.length < this.#room && same.length < 3) shelf.push(entry);
    else if (same.length === 0) {
      const crowding = (old: Entry) => shelf.filter((other) => other.path === old.path).length ** 3 * (1 + old.uses);
      shelf[shelf.indexOf(this.#rng.weighted(shelf, crowding)!)] = entry;
    } else if (this.#rng.chance(0.3)) {
      const old = this.#rng.pick(same);
      shelf[shelf.indexOf(old)] = { ...entry, uses: old.uses };
    }
    return news;
  }

  /** Picks a run that passed with at most `maxFaults` faults. Runs with one fault are the likeliest. */
  pick(maxFaults: number, weightOfMode: (mode: number) => number): Entry | undefined {
    const sizes = [0, 1, 2, 3].filter((size) => size <= maxFaults && this.#shelves[size]);
    const byMode = this.#shelves[this.#rng.weighted(sizes, (size) => (size === 1 ? 3 : 1)) ?? -1];
    const [, shelf = []] =
      this.#rng.weighted([...(byMode ?? [])], ([mode]) => (mode < 0 ? 1 : weightOfMode(mode))) ?? [];
    const entry = this.#rng.weighted(shelf, (each) => 1 / Math.sqrt(1 + each.uses));
    if (entry) entry.uses++;
    return entry;
  }
}
