// Decides whether an ALWAYS could still be violated: at all, and within a day at the present rates.
import type { VariableId } from '../../model/check/variable.ts';
import type { Condition, Test } from '../../goal/check/condition.ts';
import { limitsOf, subjectOf, surveyCondition } from '../../goal/bytecode/survey.ts';
import { compute, holds, quorumOf, RuleBroken, type Locals } from '../../plant/conditions/evaluate.ts';
import { ModelError, type Readings } from '../../plant/plant.ts';
import { present, type Run } from '../run/run.ts';
import type { Monitor, Sample } from '../run/state.ts';

/** How long a trial of the future runs, so that delays can run out and integrals begin to move. */
const TRIAL_SECONDS = 60;

/** Whether no ALWAYS can ever be violated, because all that keeps each true has come to rest. */
export function isSettled(run: Run): boolean {
  const { pulses, failures, invariants } = run.state;
  const awaitsChange = pulses.size > 0 || [...failures.values()].some(({ record }) => record.until !== null);
  if (awaitsChange || run.hasControllers) return invariants.length === 0;
  const isAtRest = run.machine.rest();
  const mayChange = (test: Test) => !variablesOf(test).every(isAtRest);
  return !invariants.some((invariant) => mayBeViolated(run, invariant, mayChange));
}

export function takeSample(run: Run): Sample {
  const { machine, state, watches, setup } = run;
  const values = new Map<VariableId, readonly [number, number]>();
  const keep = (variable: VariableId) => values.set(variable, [machine.read(variable), machine.readActual(variable)]);
  for (const { condition } of state.invariants) variablesOf(present(condition)).forEach(keep);
  setup.names.variables.forEach(({ integrated }, variable) => integrated && keep(variable));
  const leastMargins = new Map(state.invariants.map(({ watch }) => [watch, watches.extreme(watch)?.margin ?? NaN]));
  return { cycle: machine.cycle, values, leastMargins };
}

/**
 * Whether some margin shrinks at a rate that would use it up by the cycle `horizon`. Rates are taken since each of the
 * samples: an early one shows a slow creep, and a late one a trend that has only just begun.
 */
export function isHeadingForViolation(run: Run, samples: readonly Sample[], horizon: number): boolean {
  const [earliest] = samples;
  if (!earliest) return false;
  const { invariants } = run.state;
  const forecasts = samples.map((sample) => extrapolate(run, sample, horizon));
  const crosses = (test: Test, locals: Locals) =>
    forecasts.some((future) => sidesOf(test, locals, future) !== sidesOf(test, locals, run.machine));
  return (
    invariants.some(
      (invariant) => mayBeViolated(run, invariant, crosses) || peaksGrow(run, invariant, earliest, horizon),
    ) ||
    (!run.hasControllers && isViolatedInTrial(run, earliest, horizon))
  );
}

/** An oscillation that grows may be on its way back at each look, but its least margin keeps falling. */
function peaksGrow(run: Run, { watch }: Monitor, { cycle, leastMargins }: Sample, horizon: number): boolean {
  const [then, now] = [leastMargins.get(watch) ?? NaN, run.watches.extreme(watch)?.margin ?? NaN];
  const left = (horizon - run.machine.cycle) / (run.machine.cycle - cycle);
  return Number.isFinite(then) && now < then && now + (now - then) * left <= 0;
}

/**
 * A margin may lie inside the model, as when `ALWAYS <SPILL> IS OFF` reads a level switch. So the integrals are set to
 * where their rates would take them, and the model says what follows. The plant is then put back.
 */
function isViolatedInTrial(run: Run, sample: Sample, horizon: number): boolean {
  const { machine, setup, state } = run;
  const future = extrapolate(run, sample, horizon);
  const integrals = [...sample.values.keys()].filter((variable) => setup.names.variables[variable]!.integrated);
  const moves = integrals
    .map((variable) => [variable, future.readActual(variable)] as const)
    .filter(([variable, value]) => Number.isFinite(value) && value !== machine.readActual(variable));
  if (moves.length === 0) return false;

  const now = takeSample(run);
  const saved = machine.checkpoint();
  let trial: Sample;
  try {
    for (const [variable, value] of moves) machine.command(variable, value);
    machine.settle();
    const end = Math.min(horizon, machine.cycle + run.cycles(TRIAL_SECONDS));
    while (machine.advance(end));
    trial = takeSample(run);
  } catch (error) {
    // Values that the model cannot take say nothing, so the real plant has to show what happens.
    if (error instanceof ModelError) return true;
    throw error;
  } finally {
    machine.restore(saved);
  }

  const readings = readingsOf(run, (variable, side) => present(trial.values.get(variable))[side]);
  const same = (one: Sample, variable: VariableId) => `${one.values.get(variable)}` === `${now.values.get(variable)}`;
  const startsToMove = (variable: VariableId) => same(sample, variable) && !same(trial, variable);
  const changes = (test: Test, locals: Locals) =>
    sidesOf(test, locals, readings) !== sidesOf(test, locals, machine) || variablesOf(test).some(startsToMove);
  return state.invariants.some((invariant) => mayBeViolated(run, invariant, changes));
}

/** The values that the plant would have at `horizon` if each kept the rate that it has had since the sample. */
function extrapolate(run: Run, { cycle, values }: Sample, horizon: number): Readings {
  const { machine, setup } = run;
  const stretch = (horizon - machine.cycle) / (machine.cycle - cycle);
  return readingsOf(run, (variable, side) => {
    const now = side === 0 ? machine.read(variable) : machine.readActual(variable);
    if (setup.names.variables[variable]!.type === 'D') return now;
    return now + (now - present(values.get(variable))[side]) * stretch;
  });
}

/** `side` is 0 for the value that readers see, and 1 for the true one. */
function readingsOf({ machine }: Run, valueOf: (variable: VariableId, side: 0 | 1) => number): Readings {
  const { cycle, timebase, countdownTime, countdownState } = machine;
  const [read, readActual] = [(id: VariableId) => valueOf(id, 0), (id: VariableId) => valueOf(id, 1)];
  return { cycle, timebase, countdownTime, countdownState, read, readActual };
}

/** On which side of each of its limits the subject lies. Unlike the test's truth, this changes when a band is passed through. */
function sidesOf(test: Test, locals: Locals, readings: Readings): string {
  if (test.kind === 'clock') return '';
  const value = compute(subjectOf(test), locals, readings);
  if (test.kind === 'state') return String(value !== 0);
  return limitsOf(test)
    .map((limit) => Math.sign(value - compute(limit, locals, readings)))
    .join();
}

/** Whether the condition could be false if the tests that `mayChange` picks took any values, and the others kept theirs. */
function mayBeViolated(run: Run, invariant: Monitor, mayChange: (test: Test, locals: Locals) => boolean): boolean {
  const { locals } = invariant.origin.activation;
  const mayBe = (part: Condition, wanted: boolean): boolean => {
    if ('wording' in part) return mayChange(part, locals) || truthOf(part, locals, run.machine) !== !wanted;
    if (part.kind === 'not') return mayBe(part.operand, !wanted);
    const needed = wanted ? quorumOf(part) : part.operands.length - quorumOf(part) + 1;
    return part.operands.filter((operand) => mayBe(operand, wanted)).length >= needed;
  };
  return mayBe(present(invariant.condition), false);
}

/** Undefined for a test that cannot be worked out now, and that an earlier one keeps from being read. */
function truthOf(test: Test, locals: Locals, readings: Readings): boolean | undefined {
  try {
    return holds(test, locals, readings);
  } catch (error) {
    if (error instanceof RuleBroken) return undefined;
    throw error;
  }
}

function variablesOf(condition: Condition): VariableId[] {
  return surveyCondition(condition).variables.map(({ variable }) => variable);
}
