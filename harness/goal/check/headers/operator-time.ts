// Checks `OPERATOR TAKES`, and finds which of those headers count for each step.
import { repeatedHeader } from '../../../core/diagnostics/procedures.ts';
import type { Location } from '../../../core/location.ts';
import { remember } from '../../../core/remember.ts';
import { isTest } from '../directory.ts';
import type { OperatorHeader, OperatorStep, Range } from '../header.ts';
import { isStep } from '../kinds.ts';
import type { Routine } from '../program.ts';
import { isRecording, isReplayOf } from '../saved-tests.ts';
import { report, type Scope } from '../scope.ts';
import { DEFAULT_OPERATOR_TIME } from '../stand-ins.ts';
import { checkDuration } from '../values/time.ts';
import { routinesFrom, statementsIn } from '../walk.ts';
import { checkRange } from './constants.ts';
import type { Performed } from './performed.ts';
import { onlyOne, statementsOf, type HeaderOf } from './statements.ts';

interface StatedTime extends Range {
  /** The time of its range that is nearest to the default. */
  readonly usual: number;
  readonly at: Location;
  readonly scope: Scope;
}

function checkTime(scope: Scope, node: HeaderOf<'operatorTakes' | 'stepTakes'> | undefined): StatedTime | undefined {
  const range = checkRange(scope, node?.time, (end) => checkDuration(scope, end));
  if (!node || !range) return undefined;
  return { ...range, usual: Math.min(range.high, Math.max(range.low, DEFAULT_OPERATOR_TIME)), at: node.at, scope };
}

const timeOf = (scope: Scope) => checkTime(scope, onlyOne(scope, 'operatorTakes', 'OPERATOR TAKES'));

export function checkOperatorTime(scope: Scope): number | undefined {
  return timeOf(scope)?.usual;
}

/** Gives the steps with their times, and the time that the test gives to all. */
export function checkOperatorTimes(
  performed: Performed,
  steps: readonly OperatorStep[],
): Pick<OperatorHeader, 'steps' | 'takes'> {
  const ofSteps = timesOfSteps(performed);
  const ofTest = timeOfTest(performed);
  const ofPrograms = timesOfPrograms(performed);
  const timed = steps.map((step) => {
    const own = ofSteps.get(step.name);
    const overriding = own ?? ofTest;
    const varied = variedTime(performed, overriding ? [overriding] : [...(ofPrograms.get(step.name) ?? [])]);
    return { ...step, ...(own && { takes: own.usual }), ...(varied && { varied }) };
  });
  return { steps: timed, takes: ofTest?.usual };
}

/** Where several programs give one step its time, the outermost counts. */
function timesOfSteps({ scopes }: Performed): Map<string, StatedTime> {
  const times = new Map<string, StatedTime>();
  for (const scope of scopes)
    for (const node of statementsOf(scope, 'stepTakes')) {
      const [{ name }, time] = [node.step, checkTime(scope, node)];
      const first = times.get(name);
      if (first?.scope === scope) report(scope, repeatedHeader(node.at, `OPERATOR (${name}) TAKES`, first.at.line));
      if (!first && time) times.set(name, time);
    }
  return times;
}

/**
 * A test speaks through its own header, that of the test which it repeats, and that of a subroutine with no steps. The
 * time of a program that has steps is only for those.
 */
function timeOfTest({ root, scopes, routines, checked }: Performed): StatedTime | undefined {
  const isRepeated = (scope: Scope) =>
    isReplayOf(root.program, scope.program) || (isRecording(root) && isTest(scope) && scope === scopes[1]);
  const hasSteps = (routine: Routine) =>
    routinesFrom(checked, checked.indexOf(routine)).some((each) => statementsIn(checked[each]!).some(isStep));
  const index = routines.findIndex(
    (routine, place) =>
      routine.belongsToTest &&
      routine.operatorTakes !== undefined &&
      (place === 0 || isRepeated(scopes[place]!) || !hasSteps(routine)),
  );
  return index < 0 ? undefined : timeOf(scopes[index]!);
}

/** For each step, the time of the nearest program that states one, on each way that leads to it. It is undefined on a way with none. */
function timesOfPrograms({ scopes, routines, checked }: Performed): Map<string, Set<StatedTime | undefined>> {
  const own = new Map(routines.map((routine, index) => [routine, timeOf(scopes[index]!)]));
  const times = new Map<string, Set<StatedTime | undefined>>();
  const visited = new Map<Routine, Set<StatedTime | undefined>>();
  const queue = routines.slice(0, 1).map((routine) => ({ routine, time: own.get(routine) }));
  // An array's iterator also visits what is added on the way.
  for (const { routine, time } of queue)
    for (const statement of statementsIn(routine)) {
      if (isStep(statement)) remember(times, statement.step, () => new Set()).add(time);
      if (statement.kind !== 'perform') continue;
      const callee = checked[statement.routine]!;
      const [next, seen] = [own.get(callee) ?? time, remember(visited, callee, () => new Set())];
      if (!seen.has(next)) queue.push({ routine: callee, time: next });
      seen.add(next);
    }
  return times;
}

/** Steps of one name have one time in a run, so it ranges over all that they are given. */
function variedTime({ campaignScopes }: Performed, times: readonly (StatedTime | undefined)[]): OperatorStep['varied'] {
  const ranged = times.find((time) => time && time.low < time.high && campaignScopes.includes(time.scope));
  if (!ranged) return undefined;
  const ends = times.flatMap((time) => (time ? [time.low, time.high] : DEFAULT_OPERATOR_TIME));
  return { range: { low: Math.min(...ends), high: Math.max(...ends) }, usual: ranged.usual, at: ranged.at };
}
