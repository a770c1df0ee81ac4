// Gives the cells of a job one by one: first those that are planned, and then the middle of each gap between two
// neighbours that took different paths.
import { remember } from '../../core/remember.ts';
import type { FailureSpace } from '../space.ts';
import type { Fault, Scenario } from '../trial.ts';
import { sizeOf, type Bookmark, type CellList, type Cells, type Gap, type Grid } from './job.ts';

/** Each row is first tried at this many onsets that are spread over the run, so that a small budget samples all of it. */
const SPREAD_ONSETS = 8;
/** An amount is halved down to this share of its range. */
const FINEST_SHARE = 1e-3;

/** A cell of a grid, as indices into its series, its amounts and that series' onsets. */
type Place = readonly [series: number, amount: number, onset: number];

export class Cursor {
  readonly #cells: Grid | CellList;
  readonly #space: FailureSpace;
  readonly #order: readonly Place[];
  readonly #size: number;
  readonly #paths: number[];
  readonly #pathNumbers: Map<string, number>;
  #gaps: Gap[];
  #decided: number;

  constructor(cells: Cells, space: FailureSpace, bookmark: Bookmark | null) {
    this.#cells = cells.kind === 'group' ? { kind: 'list', scenarios: cells.grids.flatMap(scenariosOf) } : cells;
    this.#space = space;
    this.#order = cells.kind === 'grid' ? orderOf(cells) : [];
    this.#size = sizeOf(cells);
    this.#decided = bookmark?.decided ?? 0;
    this.#paths = [...(bookmark?.paths ?? [])];
    this.#pathNumbers = new Map(bookmark?.pathNames.map((name, number) => [name, number]));
    this.#gaps = [...(bookmark?.gaps ?? [])];
  }

  /** It is undefined once every cell is decided. */
  get next(): Scenario | undefined {
    const cells = this.#cells;
    if (cells.kind === 'list') return cells.scenarios[this.#decided];
    const [place, gap] = [this.#order[this.#decided], this.#gaps.at(-1)];
    const fault = place ? faultAt(cells, place) : gap && this.#middleOf(gap);
    return fault && onTopOf(cells.base, fault);
  }

  /** It is null once every cell is decided. */
  get bookmark(): Bookmark | null {
    if (!this.next) return null;
    return { decided: this.#decided, paths: this.#paths, pathNames: [...this.#pathNumbers.keys()], gaps: this.#gaps };
  }

  /** Takes the path of the cell that `next` gave. */
  take(path: string): void {
    const cells = this.#cells;
    if (this.#decided === this.#size) return this.#halve(this.#gaps.pop()!, path);
    this.#decided++;
    if (cells.kind === 'list' || !cells.halves) return;
    this.#paths.push(remember(this.#pathNumbers, path, () => this.#pathNumbers.size));
    if (this.#decided < this.#size) return;
    this.#gaps = this.#gapsOf(cells).filter((gap) => this.#middleOf(gap));
    this.#paths.length = 0;
    this.#pathNumbers.clear();
  }

  #halve(gap: Gap, path: string): void {
    const { axis, ends, paths } = gap;
    const middle = this.#middleOf(gap)!;
    const halves: Gap[] = [
      { axis, ends: [ends[0], middle], paths: [paths[0], path] },
      { axis, ends: [middle, ends[1]], paths: [path, paths[1]] },
    ];
    this.#gaps.push(...halves.filter((half) => half.paths[0] !== half.paths[1] && this.#middleOf(half)));
  }

  /** It is undefined if the gap is as narrow as gaps get. */
  #middleOf({ axis, ends: [one, other] }: Gap): Fault | undefined {
    const [low, high] = [one[axis]!, other[axis]!];
    const range = this.#space.amounts(one.mode);
    if (axis === 'amount' && high - low <= FINEST_SHARE * (range.high - range.low)) return undefined;
    const middle = this.#space.fitFault({ ...one, [axis]: (low + high) / 2 });
    const place = (fault: Fault) => (axis === 'amount' ? fault.amount : this.#space.onCycle(fault[axis]!));
    return place(one) < place(middle) && place(middle) < place(other) ? middle : undefined;
  }

  #gapsOf(grid: Grid): Gap[] {
    const names = [...this.#pathNumbers.keys()];
    const pathAt = new Map(this.#order.map((place, index) => [place.join(), names[this.#paths[index]!]!]));
    const gaps = new Map<string, Gap>();
    const compare = (axis: Gap['axis'], one: Place, other: Place, key: unknown) => {
      const [path, otherPath] = [pathAt.get(one.join())!, pathAt.get(other.join())];
      if (otherPath === undefined || path === otherPath) return;
      const ends = [faultAt(grid, one), faultAt(grid, other)] as const;
      remember(gaps, [axis, key, path, otherPath].join(), () => ({ axis, ends, paths: [path, otherPath] as const }));
    };
    const isContinuous = this.#space.variable(grid.mode).type !== 'D';
    grid.series.forEach(({ onsets }, series) => {
      const longer = new Map(grid.series[series + 1]?.onsets.map((time, index) => [time, index]));
      for (const amount of grid.amounts.keys())
        for (const [onset, time] of onsets.entries()) {
          const place: Place = [series, amount, onset];
          compare('onset', place, [series, amount, onset + 1], place);
          // The same two paths meet at most onsets, so that boundary is followed only at the first of them.
          if (isContinuous) compare('amount', place, [series, amount + 1, onset], [series, amount]);
          compare('duration', place, [series + 1, amount, longer.get(time) ?? -1], amount);
        }
    });
    return [...gaps.values()];
  }
}

const onTopOf = ({ faults, values }: Scenario, fault: Fault): Scenario => ({ faults: [...faults, fault], values });

const scenariosOf = (grid: Grid) => orderOf(grid).map((place) => onTopOf(grid.base, faultAt(grid, place)));

function faultAt({ mode, amounts, series }: Grid, [row, amount, onset]: Place): Fault {
  const { duration, onsets } = series[row]!;
  return { mode, amount: amounts[amount]!, onset: onsets[onset]!, duration };
}

/** After the spread onsets, each row goes from its last onset to its first, so that a run can join a later one. */
function orderOf({ mode, amounts, series }: Grid): Place[] {
  const ends = new Set([0, amounts.length - 1, ...amounts.keys()]);
  const rows = [...ends].flatMap((amount) =>
    series.map(({ onsets }, row) => ({ row, amount, left: new Set([...onsets.keys()].reverse()), all: onsets.length })),
  );
  const order: Place[] = [];
  for (let round = 0; round < SPREAD_ONSETS; round++)
    for (const index of rows.keys()) {
      // Modes begin at different rows and onsets, so that one run for each does not try them all in the same way.
      const { row, amount, left, all } = rows[(index + (mode % 2)) % rows.length]!;
      const onset = Math.floor((all * (((round + index + mode) * 3) % SPREAD_ONSETS)) / SPREAD_ONSETS);
      if (left.delete(onset)) order.push([row, amount, onset]);
    }
  for (const { row, amount, left } of rows) for (const onset of left) order.push([row, amount, onset]);
  return order;
}
