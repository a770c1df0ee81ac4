// Defines how a worker is asked to decide cells of a plan, and what it answers. All of it is plain JSON.
import type { Fault, Placement, Scenario, TrialResult } from '../trial.ts';

/** The onsets at which a mode is tried with one duration. They are in seconds, and ascend. */
export interface Series {
  readonly duration: number | null;
  readonly onsets: readonly number[];
}

/** The cells of one mode: each of its amounts at each onset of each series, on top of the `base` scenario. */
export interface Grid {
  readonly kind: 'grid';
  readonly base: Scenario;
  readonly mode: number;
  /** They ascend. */
  readonly amounts: readonly number[];
  readonly series: readonly Series[];
  /** Whether the gap between two neighbouring cells that take different paths is halved. */
  readonly halves: boolean;
}

/** Cells that have nothing in common. */
export interface CellList {
  readonly kind: 'list';
  readonly scenarios: readonly Scenario[];
}

/** Second-order grids of one mode, whose base runs scrub at the same time and so may have the same safing. */
export interface GridGroup {
  readonly kind: 'group';
  readonly grids: readonly Grid[];
}

/** A worker keeps checkpoints of this many base runs. */
export const MAX_GRIDS_IN_A_GROUP = 64;

export type Cells = Grid | GridGroup | CellList;

/** Two faults that differ in one number and take different paths, with room for another between them. */
export interface Gap {
  readonly axis: 'onset' | 'amount' | 'duration';
  readonly ends: readonly [Fault, Fault];
  readonly paths: readonly [string, string];
}

/** How far the work on some cells has come, so that a later job can go on from there. */
export interface Bookmark {
  /** How many of the planned cells are decided. */
  readonly decided: number;
  /** The path of each of them, as an index into `pathNames`. Both are kept only until the gaps have been found. */
  readonly paths: readonly number[];
  readonly pathNames: readonly string[];
  /** The gaps that are still to be halved. */
  readonly gaps: readonly Gap[];
}

export interface Job {
  readonly cells: Cells;
  /** It is null for the first job on these cells. */
  readonly bookmark: Bookmark | null;
  /** The limit of each run, in simulated seconds. */
  readonly timeLimit: number;
  /** The job ends once it has made this many runs to their end, or has taken this much wall time. */
  readonly maxRuns: number;
  readonly maxSeconds: number;
}

export interface DecidedCell extends Placement {
  readonly scenario: Scenario;
  /** The run that ends as this cell does, as an index into the job's `results`. */
  readonly result: number;
  /** Whether the cell counts as a run: it was run to its end, or it is the job's first on its path. */
  readonly isSimulated: boolean;
  /**
   * If it has several faults and fails a check that has an `ACCEPT`: how each of them ends alone, in the order of their
   * modes. That tells which faults it needs, and so whether the `ACCEPT` covers it.
   */
  readonly alone?: readonly string[] | undefined;
}

export interface JobResult {
  readonly cells: readonly DecidedCell[];
  readonly results: readonly TrialResult[];
  /** It is null once every cell is decided. */
  readonly bookmark: Bookmark | null;
}

/** Counts the cells that are planned, which leaves out those that halving adds. */
export function sizeOf(cells: Cells): number {
  if (cells.kind === 'list') return cells.scenarios.length;
  if (cells.kind === 'group') return cells.grids.reduce((sum, grid) => sum + sizeOf(grid), 0);
  return cells.amounts.length * cells.series.reduce((sum, { onsets }) => sum + onsets.length, 0);
}
