// Chooses what the charts of a run show, and samples it by running the program again. report/plot draws the result.
import { toSeconds } from '../../core/time.ts';
import type { Outcome, StatementInfo } from '../../executive/record.ts';
import type { VariableId } from '../../model/check/variable.ts';
import type { Replay } from '../../run/replay-types.ts';
import { decisionBehind } from '../decision.ts';
import type { Margin } from '../recording/margin.ts';
import type { Decision, Recording } from '../recording/recorder.ts';
import type { Timeline } from '../recording/timeline.ts';
import { likeliestChains, type Cause } from '../why/cause.ts';
import { sampleSignals, signalOfVariable, signalsOfCondition, type SampledSignal } from './signals.ts';

export const MAX_PANELS = 12;
const MAX_CANDIDATES = 60;
const PANELS_OF_A_CHECK = 6;
const FAILURES_OF_A_CHECK = 2;

/** The variables of one check, from a while before it was decided to a while after. Times are in seconds. */
export interface CheckChart {
  readonly statement: StatementInfo;
  readonly decision: Decision;
  readonly from: number;
  readonly to: number;
  readonly signals: readonly SampledSignal[];
}

export interface MarginChart extends CheckChart {
  readonly margin: Margin;
}

/** Samples some variables over the whole run. If there are too many to show, it keeps the failed and the moving ones. */
export async function chartVariables(
  variables: readonly VariableId[],
  replay: Replay,
  timeline: Timeline,
): Promise<SampledSignal[]> {
  const signals = variables.slice(0, MAX_CANDIDATES).flatMap((variable) => signalOfVariable(variable, replay.names));
  const sampled = await sampleSignals(signals, [0, timeline.end.time], replay, timeline);
  const rank = ({ seen, truth, states }: SampledSignal) => (truth ? 0 : seen.length === 1 ? 3 : states ? 2 : 1);
  const chosen = sampled.toSorted((a, b) => rank(a) - rank(b)).slice(0, MAX_PANELS);
  return sampled.filter((signal) => chosen.includes(signal));
}

/** Samples the condition behind the verdict, and the variables that are failed or that `causes` blames. Undefined if there is no such condition. */
export async function chartVerdict(
  outcome: Outcome,
  recording: Recording,
  replay: Replay,
  causes: readonly Cause[],
): Promise<CheckChart | undefined> {
  const decision = decisionBehind(outcome, recording);
  const statement = decision && outcome.statements[decision.statement];
  if (!decision || !statement) return undefined;
  // Of a long chain, only the nearest causes and the variable where it all began are shown.
  const chains = likeliestChains(causes).map((chain) =>
    chain.flatMap(({ variable }) => replay.names.ids.get(variable ?? '') ?? []),
  );
  const related = chains.flatMap((chain) => (chain.length > 4 ? [...chain.slice(0, 3), ...chain.slice(-1)] : chain));
  // A failed sensor may act through the procedure, where no chain of the model's leads.
  const failed = outcome.failures.flatMap(({ name }) => replay.names.ids.get(name) ?? []);
  return chartCheck(
    statement,
    decision,
    [...failed.slice(0, FAILURES_OF_A_CHECK), ...related],
    replay,
    recording.timeline,
  );
}

/** Samples the `count` checks that held with the least to spare. Each costs a rerun up to its thinnest moment. */
export async function chartThinnestMargins(
  count: number,
  outcome: Outcome,
  recording: Recording,
  replay: Replay,
): Promise<MarginChart[]> {
  const thinnest = [...recording.checks]
    .flatMap(([id, { margin, result }]) =>
      margin && margin.share >= 0 && !margin.staged ? [{ id, margin, result }] : [],
    )
    .sort((a, b) => a.margin.share - b.margin.share)
    .slice(0, count);
  const charts: MarginChart[] = [];
  for (const { id, margin, result } of thinnest) {
    const statement = outcome.statements[id];
    const decision = { statement: id, time: margin.time, ...(result && { result }) };
    const chart = statement && (await chartCheck(statement, decision, [], replay, recording.timeline));
    if (chart) charts.push({ ...chart, margin });
  }
  return charts;
}

/** The `related` variables are shown below the check's own. The result is undefined if the check reads no variable. */
async function chartCheck(
  statement: StatementInfo,
  decision: Decision,
  related: readonly VariableId[],
  replay: Replay,
  timeline: Timeline,
): Promise<CheckChart | undefined> {
  if (!statement.condition) return undefined;
  const wanted = statement.kind === 'whenever' ? false : statement.kind === 'branch' ? undefined : true;
  const own = signalsOfCondition(statement.condition, wanted, decision.result?.locals, replay.names);
  if (own.length === 0) return undefined;
  const shown = own.map(({ formula }) => formula.kind === 'variable' && formula.variable);
  const extra = [...new Set(related)]
    .filter((variable) => !shown.includes(variable))
    .flatMap((variable) => signalOfVariable(variable, replay.names))
    .map((signal) => ({ ...signal, minor: true }));
  const signals = [...own.slice(0, MAX_PANELS), ...extra.slice(0, Math.max(0, PANELS_OF_A_CHECK - own.length))];
  const [from, to] = stretchOf(decision, timeline, toSeconds(1, replay.timebase));
  return {
    statement,
    decision,
    from,
    to,
    signals: await sampleSignals(signals, [from, to], replay, timeline, decision),
  };
}

/**
 * The stretch of time to show, which is the check's window and a run-up. It reaches back to the onset of a failure in
 * force, unless that would squeeze the window out of sight.
 */
function stretchOf({ time, result }: Decision, { failures, end }: Timeline, cycle: number): [number, number] {
  const opened = Math.min(time, result?.window.from ?? time);
  const least = Math.max(time - opened, 200 * cycle);
  const onsets = failures.filter(({ from, to }) => from <= time && to >= opened - least).map(({ from }) => from);
  const reach = time > opened ? Math.max(20 * (time - opened), least) : Infinity;
  const length = Math.max(least, ...onsets.map((onset) => time - onset).filter((age) => age <= reach));
  // What follows a check that held has no bearing on it, so only enough is shown to keep its end off the frame.
  const last = result?.passed ? result.window.to + 0.05 * length : time + 0.3 * length;
  return [Math.max(0, time - 1.3 * length), Math.min(end.time, last)];
}
