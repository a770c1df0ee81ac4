import type { CheckedProgram } from '../../goal/check/program.ts';
import { toSeconds, type Timebase } from '../../core/time.ts';
import type { SimulationOptions } from '../../executive/controls.ts';
import type { Outcome } from '../../executive/record.ts';
import type { Simulation } from '../../executive/simulation.ts';
import { PLOT_COLUMNS, Decimator, type Point } from '../trace/decimator.ts';
import type { Column } from './columns.ts';
import type { MeasuredColumn } from './tolerances.ts';

export interface SimulationFactory {
  readonly timebase: Timebase;
  start(options: SimulationOptions): Simulation;
  release(simulation: Simulation): void;
}

/** What the model did with one measured column. Times are the recording's, in seconds from its first row. */
export interface Response {
  /** At each row that the run reached. */
  readonly simulated: Float64Array;
  /** Between the rows too: every change of a discrete, and enough of a continuous variable to draw it. */
  readonly curve: readonly Point[];
}

/** The program, and then a wait without end: the plant must go on after the stand is set up. */
export function thenIdle(program: CheckedProgram): CheckedProgram {
  const { routines, at } = program;
  const source = { at, text: 'the recording', label: undefined, tags: [] };
  const body = [
    { ...source, kind: 'perform', routine: routines.length, args: [] },
    { ...source, kind: 'wait', duration: undefined, until: undefined },
  ] as const;
  return {
    ...program,
    routines: [
      { name: 'THE STAND', at, belongsToTest: false, isTest: false, locals: [], body },
      ...routines.slice(1),
      routines[0]!,
    ],
  };
}

/** Plays the commands, each row in the cycle nearest to it. `stopped` is set if the run ended before the recording. */
export function play(
  stand: SimulationFactory,
  {
    times,
    commands,
    measured,
  }: { times: Float64Array; commands: readonly Column[]; measured: readonly MeasuredColumn[] },
  start: number,
): { responses: Response[]; stopped: Outcome | undefined } {
  const cycleOf = (seconds: number) => Math.round((seconds * 1e6) / stand.timebase.cycleMicroseconds);
  const [first, end] = [cycleOf(start), times.at(-1)!];
  const followed = measured.map((column) => ({
    column,
    simulated: new Float64Array(times.length),
    changes: [] as Point[],
    thinner: new Decimator(0, end, PLOT_COLUMNS),
  }));
  const read = ({ id, actual }: Column) => (actual ? simulation.readActual(id) : simulation.read(id));
  const simulation: Simulation = stand.start({
    timeLimit: Infinity,
    isTest: false,
    onCycle(cycle) {
      const time = toSeconds(cycle - first, stand.timebase);
      for (const { column, changes, thinner } of followed) {
        const value = read(column);
        if (column.variable.type === 'D' && changes.at(-1)?.[1] !== value) changes.push([time, value]);
        if (column.variable.type === 'C' && cycle <= first + cycleOf(end)) thinner.add(time, value);
      }
    },
  });

  const held = new Set<Column>();
  /** `valueOf` gives NaN for a command that keeps its value. */
  const give = (columns: readonly Column[], valueOf: (column: Column) => number) => {
    const given = columns.filter((column) => !Number.isNaN(valueOf(column)));
    const sets = given
      .filter((column) => !column.variable.computed && read(column) !== valueOf(column))
      .map((column) => ({ variable: column.id, value: valueOf(column) }));
    if (sets.length > 0 && !simulation.outcome) simulation.command({ kind: 'set', sets });
    // A model would overwrite a command to what it computes, so that is held at the recorded value.
    for (const column of given) {
      const amount = valueOf(column);
      if (!column.variable.computed || simulation.outcome || (held.has(column) && read(column) === amount)) continue;
      held.add(column);
      simulation.command({ kind: 'fail', variable: column.id, failure: 'stuck', amount });
    }
  };
  const ramps = commands.filter(({ isInterpolated }) => isInterpolated);
  const filled = new Map(ramps.map((column) => [column, withoutGaps(column.values, times)]));
  /** Moves the interpolated commands in each cycle between a row and the one before it. */
  const rampTo = (row: number) => {
    const [from, to] = [cycleOf(times[row - 1]!), cycleOf(times[row]!)];
    const moving = ramps.filter((column) => Math.abs(filled.get(column)![row]! - filled.get(column)![row - 1]!) > 0);
    for (let cycle = from + 1; cycle < to && moving.length > 0 && !simulation.outcome; cycle++) {
      simulation.run({ toCycle: first + cycle });
      give(moving, (column) =>
        between(filled.get(column)![row - 1]!, filled.get(column)![row]!, (cycle - from) / (to - from)),
      );
    }
  };

  let reached = 0;
  for (; reached < times.length; reached++) {
    const toCycle = first + cycleOf(times[reached]!);
    if (reached > 0 && ramps.length > 0) rampTo(reached);
    simulation.run({ toCycle });
    if (simulation.cycle < toCycle) break;
    give(commands, (column) => (filled.get(column) ?? column.values)[reached]!);
    if (simulation.outcome?.verdict === 'error') break;
    for (const { column, simulated } of followed) simulated[reached] = read(column);
  }
  const stopped = reached < times.length ? simulation.outcome : undefined;
  // A discrete may still change within its allowance.
  const late = Math.max(0, ...measured.map(({ variable, tolerance }) => (variable.type === 'D' ? tolerance : 0)));
  simulation.run({ toCycle: first + cycleOf(end + late) });
  stand.release(simulation);

  const responses = followed.map(({ column, simulated, changes, thinner }) => ({
    simulated: simulated.subarray(0, reached),
    curve: column.variable.type === 'D' ? changes : thinner.points(),
  }));
  return { responses, stopped };
}

function between(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

/** Fills each gap that lies between two samples from the straight line through them. */
function withoutGaps(values: Float64Array, times: Float64Array): Float64Array {
  const filled = values.slice();
  let last = -1;
  values.forEach((value, row) => {
    if (Number.isNaN(value)) return;
    for (let gap = last + 1; last >= 0 && gap < row; gap++)
      filled[gap] = between(values[last]!, value, (times[gap]! - times[last]!) / (times[row]! - times[last]!) || 0);
    last = row;
  });
  return filled;
}
