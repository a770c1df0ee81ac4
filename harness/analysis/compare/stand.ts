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
  let reached = 0;
  for (; reached < times.length; reached++) {
    const toCycle = first + cycleOf(times[reached]!);
    simulation.run({ toCycle });
    if (simulation.cycle < toCycle) break;
    const given = commands.filter(({ values }) => !Number.isNaN(values[reached]));
    const sets = given
      .filter((column) => !column.variable.computed && read(column) !== column.values[reached])
      .map(({ id, values }) => ({ variable: id, value: values[reached]! }));
    if (sets.length > 0 && !simulation.outcome) simulation.command({ kind: 'set', sets });
    // A model would overwrite a command to what it computes, so that is held at the recorded value.
    for (const column of given) {
      const amount = column.values[reached]!;
      if (!column.variable.computed || simulation.outcome || (held.has(column) && read(column) === amount)) continue;
      held.add(column);
      simulation.command({ kind: 'fail', variable: column.id, failure: 'stuck', amount });
    }
    if (simulation.outcome?.verdict === 'error') break;
    for (const { column, simulated } of followed) simulated[reached] = read(column);
  }
  const stopped = reached < times.length ? simulation.outcome : undefined;
  // A discrete may still change within its allowance.
  const late = Math.max(0, ...measured.map(({ variable, tolerance }) => (variable.type === 'D' ? tolerance : 0)));
  simulation.run({ toCycle: first + cycleOf(end + late) });

  const responses = followed.map(({ column, simulated, changes, thinner }) => ({
    simulated: simulated.subarray(0, reached),
    curve: column.variable.type === 'D' ? changes : thinner.points(),
  }));
  return { responses, stopped };
}
