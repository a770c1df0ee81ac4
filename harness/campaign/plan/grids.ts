// Lays the cells of one mode over the moments of a run.
import { groupBy } from '../../core/collections.ts';
import { memoize } from '../../core/remember.ts';
import { toCycles } from '../../core/time.ts';
import type { VariableId } from '../../model/check/variable.ts';
import { Recent } from '../recent.ts';
import type { Influence } from '../search/influence.ts';
import type { FailureSpace } from '../space.ts';
import { stretchesOf } from '../stretches.ts';
import type { Scenario, TrialResult } from '../trial.ts';
import type { Amounts } from './amounts.ts';
import type { Grid, Series } from './job.ts';
import { timesAsked } from './survey.ts';

/** A variable builds something up if an integral lies within this many assignments of it. */
const MAX_STEPS_TO_AN_INTEGRAL = 3;

export interface GridParts {
  readonly space: FailureSpace;
  readonly influence: Influence;
  readonly amounts: Amounts;
}

/** The result of a trial that asked for a survey. Its trace has the changes of the discretes that it watched. */
export type SurveyedRun = Pick<TrialResult, 'survey' | 'trace' | 'scrub' | 'end' | 'departure'>;

const changesOf = memoize(({ trace }: SurveyedRun) =>
  groupBy(
    trace.filter(({ kind }) => kind === 'change'),
    ({ variables }) => variables[0]![0],
  ),
);

/** Modes come in the order of their variables, each on many runs, so only the latest answer is kept. */
const sourcesOf = memoize((influence: Influence) => {
  const latest = new Recent<ReadonlySet<unknown>>(1);
  return (variable: VariableId) => latest.get(String(variable), () => influence.upstream([variable]));
});

/** `run` is that of `base`. Gaps are halved in the first order only. */
export function gridOf(parts: GridParts, mode: number, base: Scenario, run: SurveyedRun): Grid {
  const { duration } = parts.space.mode(mode);
  const durations = duration ? [...new Set([duration.low, duration.high])] : [null];
  const series = durations.map((length) => seriesOf(parts, mode, length, run, base));
  return { kind: 'grid', base, mode, amounts: parts.amounts.of(mode), series, halves: base.faults.length === 0 };
}

function seriesOf(
  { space, influence }: GridParts,
  mode: number,
  duration: number | null,
  run: SurveyedRun,
  base: Scenario,
): Series {
  const survey = run.survey!;
  const { variable, onset: window, slip } = space.mode(mode);
  // A slip does nothing until its step is asked, so those are its only moments.
  if (slip) {
    const asked = timesAsked(survey, variable);
    return { duration, onsets: asked.length > 0 ? [...asked] : [0] };
  }
  const end = survey.moments.at(-1)!;
  // A failure that begins in the cycle of a moment is in force when the procedure acts.
  const times = survey.moments.flatMap((moment) => [moment, moment + space.cycle]);
  // The model reads too. A relay may heed the variable only for an instant, long after the last command.
  const changes = influence.partnersOf(variable).flatMap((id) => changesOf(run).get(id) ?? []);
  for (const { time } of changes) times.push(time, time + space.cycle);
  // Each column of the map, and so each phase of the FMEA, must hold a cell.
  if (base.faults.length === 0) times.push(...stretchesOf(run).map(({ from }) => from));
  else times.push(...commandsAfterContingency(influence, variable, run).flatMap((time) => [time, time + space.cycle]));
  if (window) times.push(window.low, window.high);
  if (duration !== null) {
    const reach = influence.downstream(variable);
    const readings = survey.readings.filter(({ variables }) => variables.some((read) => reach.has(read)));
    const earliest = Math.max(0, duration - space.cycle);
    const read = [...readings.flatMap((reading) => reading.times), ...changes.map(({ time }) => time)];
    for (const time of new Set(read)) times.push(time, time - earliest);
    // A delay in the model may be longer than the failure, which must then begin that much before the reading.
    const lags = influence.lagsOf(variable, duration, space.timebase);
    for (const reading of readings)
      for (const lag of new Set(reading.variables.flatMap((id) => [...(lags.get(id) ?? [])])))
        if (lag * space.cycle > earliest) times.push(...reading.times.map((time) => time - lag * space.cycle));
    // A leak has done most harm as it ends, so it is also made to end at each command.
    const { variables, fmus = [] } = space.names;
    const keepsState = (id: number) => variables[id]!.integrated || fmus.some(({ inputs }) => inputs.includes(id));
    const buildsUp = [...reach].some(([id, steps]) => steps <= MAX_STEPS_TO_AN_INTEGRAL && keepsState(id));
    if (buildsUp) for (const time of survey.commands) times.push(time - earliest);
  }
  const { low, high } = space.onsets(mode, end);
  const inWindow = times.filter((time) => time >= low && time <= high + space.cycle / 2);
  const onsets = new Map<number, number>();
  for (const time of inWindow.length > 0 ? inWindow : [high]) {
    const { onset } = space.fitFault({ mode, amount: 0, onset: time, duration });
    onsets.set(toCycles(onset, space.timebase), onset);
  }
  return { duration, onsets: [...onsets.values()].sort((a, b) => a - b) };
}

/** A contingency may rejoin the main sequence, whose commands then move a variable that they usually leave alone. */
function commandsAfterContingency(influence: Influence, variable: VariableId, { survey, departure }: SurveyedRun) {
  const sources = sourcesOf(influence)(variable);
  return survey!.settings
    .flatMap(({ variables, times }) => (variables.some((id) => sources.has(id)) ? times : []))
    .filter((time) => departure && time >= departure.time);
}
