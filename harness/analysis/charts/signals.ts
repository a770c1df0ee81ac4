// Turns variables and conditions into signals, and samples those by running the program again.
import type { PlantNames, VariableId } from '../../model/check/variable.ts';
import type { Condition, Formula, Test } from '../../goal/check/condition.ts';
import { limitsOf, surveyCondition, type VariableRead } from '../../goal/bytecode/survey.ts';
import { toCycles, type Timebase } from '../../core/time.ts';
import { compute } from '../../plant/conditions/evaluate.ts';
import { ON_OFF } from '../../core/words.ts';
import { testsOf, variablesOf } from '../conditions.ts';
import { isEventOf } from '../decision.ts';
import type { Decision } from '../recording/recorder.ts';
import type { Span, Timeline } from '../recording/timeline.ts';
import type { ReplayObserver, PlantView, Replay } from '../../run/replay-types.ts';
import { PLOT_COLUMNS, Decimator, type Point } from '../trace/decimator.ts';
import { measureOf, type Measure } from '../wording.ts';

/** One signal against time, reduced to as many points as a plot can show. */
export interface SampledSignal extends Measure {
  readonly title: string;
  /** It stands beside the signals that the chart is about. */
  readonly minor: boolean | undefined;
  readonly seen: readonly Point[];
  /** The true value, where a failure makes it differ from what is seen. */
  readonly truth?: readonly Point[];
  /** Its value when the chart's check was decided. */
  readonly marked: number | undefined;
  readonly limits: readonly Limit[];
  /** The failures of the variables that it reads. */
  readonly failures: readonly Span[];
}

export interface Limit {
  readonly points: readonly Point[];
  /** The side on which the check is false, if there is just one. */
  readonly forbids: 'above' | 'below' | undefined;
}

/** A formula that is to be sampled, with the limits that a check sets it. */
export interface Signal extends Measure {
  readonly title: string;
  readonly minor?: boolean;
  readonly formula: Formula;
  readonly reads: readonly VariableRead[];
  readonly locals?: readonly number[] | undefined;
  readonly limits: readonly { readonly formula: Formula; readonly forbids: Limit['forbids'] }[];
}

export function signalOfVariable(variable: VariableId, { variables }: PlantNames): Signal[] {
  const found = variables[variable];
  if (!found) return [];
  const title = found.description ? `${found.name}: ${found.description}` : found.name;
  const read = { variable, actual: false };
  return [{ title, ...measureOf(found), formula: { kind: 'variable', ...read }, reads: [read], limits: [] }];
}

/** A signal for each subject of a condition, with its limits. `wanted` is the value of the condition that is the good one. */
export function signalsOfCondition(
  condition: Condition,
  wanted: boolean | undefined,
  locals: readonly number[] | undefined,
  names: PlantNames,
): Signal[] {
  const signals = new Map<string, Signal>();
  for (const { test, negated } of testsOf(condition)) {
    if (test.kind === 'clock' || variablesOf(test).length === 0) continue;
    const { subject, unit, states } = test.wording;
    const reads = variablesOf(test);
    // Only a check's result has the values of the locals. Without them, a comparison that reads one is shown as its
    // variables.
    if (!locals && surveyCondition(test).locals.length > 0) {
      for (const signal of reads.flatMap(({ variable }) => signalOfVariable(variable, names)))
        signals.set(signal.title, signal);
      continue;
    }
    const limits = limitsOf(test).map((formula, index) => ({
      formula,
      forbids: wanted === undefined ? undefined : forbiddenSide(test, index, negated === wanted),
    }));
    const measure = test.kind === 'state' ? { states: states ?? ON_OFF } : { unit };
    const about = test.subject.kind === 'variable' ? names.variables[test.subject.variable]?.description : undefined;
    const title = about ? `${subject}: ${about}` : subject;
    const key = `${subject} ${unit}`;
    signals.set(key, {
      title,
      ...measure,
      formula: test.subject,
      reads,
      locals,
      limits: [...(signals.get(key)?.limits ?? []), ...limits],
    });
  }
  return [...signals.values()];
}

function forbiddenSide(test: Test, limit: number, inverted: boolean): Limit['forbids'] {
  if (test.kind === 'range') return inverted ? undefined : limit === 0 ? 'below' : 'above';
  if (test.kind !== 'order' || test.operator === '=' || test.operator === '!=') return undefined;
  return test.operator.startsWith('<') === inverted ? 'below' : 'above';
}

type Evaluator = (view: PlantView) => number;

/** `actual` makes every variable give its true value, or its seen one. If it is undefined, each is read as written. */
function evaluator(
  formula: Formula,
  actual: boolean | undefined,
  locals: Signal['locals'],
  timebase: Timebase,
): Evaluator {
  let view: PlantView;
  const seen = (variable: VariableId) => view.read(variable);
  const truth = (variable: VariableId) => view.readActual(variable);
  const readings = {
    timebase,
    read: actual === true ? truth : seen,
    readActual: actual === false ? seen : truth,
    get cycle() {
      return view.cycle;
    },
    get countdownTime() {
      return view.countdown ?? 0;
    },
    get countdownState() {
      return view.holding ? ('held' as const) : ('running' as const);
    },
  };
  const values = locals ?? [];
  return (current) => {
    view = current;
    return compute(formula, values, readings);
  };
}

/** Runs the program again up to `to`, and decimates each signal as it goes. */
export async function sampleSignals(
  signals: readonly Signal[],
  [from, to]: readonly [number, number],
  replay: Replay,
  timeline: Timeline,
  decision?: Decision,
): Promise<SampledSignal[]> {
  const curves: { evaluate: Evaluator; decimator: Decimator }[] = [];
  const followed = signals.map((signal) => {
    const { reads, locals } = signal;
    const follow = (formula: Formula, actual?: boolean) => {
      const decimator = new Decimator(from, to, PLOT_COLUMNS);
      curves.push({ evaluate: evaluator(formula, actual, locals, replay.timebase), decimator });
      return decimator;
    };
    const failures = timeline.failures.filter(({ name }) =>
      reads.some(({ variable }) => replay.names.ids.get(name) === variable),
    );
    // The failed value of a physical variable is the truth.
    const misread = failures.some(
      ({ name }) => replay.names.variables[replay.names.ids.get(name) ?? -1]?.role !== 'physical',
    );
    const limits = signal.limits.map(({ formula, forbids }) => ({ decimator: follow(formula), forbids }));
    return {
      signal,
      failures,
      limits,
      seen: follow(signal.formula, false),
      truth: misread ? follow(signal.formula, true) : undefined,
    };
  });
  const subjects = signals.map(({ formula, locals }) => evaluator(formula, undefined, locals, replay.timebase));
  let marked: number[] = [];
  let decided = false;
  const sample = (view: PlantView) => {
    const { time } = view;
    for (const { evaluate, decimator } of curves) decimator.add(time, evaluate(view));
    if (decision && !decided && time <= decision.time) marked = subjects.map((subject) => subject(view));
  };
  const onEvent: ReplayObserver['onEvent'] = (event, view) => {
    if (!decision || !isEventOf(decision, event)) return;
    sample(view);
    decided = true;
  };
  await replay.play({ toCycle: toCycles(to, replay.timebase), onCycle: sample, ...(decision && { onEvent }) });
  return followed.map(({ signal: { title, unit, states, minor }, failures, limits, seen, truth }, index) => ({
    title,
    unit,
    states,
    minor,
    seen: seen.points(),
    marked: marked[index],
    ...(truth && { truth: truth.points() }),
    limits: limits.map(({ decimator, forbids }) => ({ points: decimator.points(), forbids })),
    failures,
  }));
}
