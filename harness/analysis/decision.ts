// Finds the condition that a run's verdict goes back to, and the variables that decided that condition.
import type { PlantNames, VariableId } from '../model/check/variable.ts';
import { subjectOf, type VariableRead } from '../goal/bytecode/survey.ts';
import type { Outcome, RunEvent, StatementId, StatementInfo } from '../executive/record.ts';
import { testsOf, variablesOf } from './conditions.ts';
import type { Decision, Recording } from './recording/recorder.ts';
import type { Excess } from './why/excess.ts';

/** The decision that a run's verdict goes back to: the failed check, what called the scrub, or the wait that never ended. */
export function decisionBehind(outcome: Outcome, { beforeScrub }: Recording): Decision | undefined {
  const { statement, statements, check, time, verdict } = outcome;
  if (statement === null || verdict === 'error') return undefined;
  if (check) return { statement, time, result: check };
  if (verdict !== 'scrub') return statements[statement]?.condition ? { statement, time } : undefined;

  const outward = (id: StatementId | null): StatementId[] =>
    id === null ? [] : [id, ...outward(statements[id]?.parent ?? null)];
  const readsPlant = ({ statement: id }: Decision) => variablesOf(statements[id]?.condition).length > 0;
  const enclosing = [statement, ...outcome.chain.map((link) => link.statement)]
    .flatMap(outward)
    .flatMap((id) => beforeScrub.find((decision) => decision.statement === id) ?? []);
  // A SCRUB that a GO TO leads to is in no condition's action, so the last check that failed before it is taken as its
  // cause.
  return enclosing.find(readsPlant) ?? beforeScrub.findLast(({ result }) => result?.passed === false);
}

/** Safing may undo a cause within the very cycle, so a rerun looks at the plant when this event comes, not at the cycle's end. */
export function isEventOf({ statement, time, result }: Decision, event: RunEvent): boolean {
  if (event.statement !== statement || event.time !== time) return false;
  return result ? event.kind === 'check' && event.result.passed === result.passed : 'variables' in event;
}

/** The variables of the tests that decided, without repeats. */
export function decidingReads(
  { result, variables }: Decision,
  statement: StatementInfo,
  names: PlantNames,
): VariableRead[] {
  const deciding = result?.readings.filter(({ met }) => met === result.passed).map(({ test }) => test);
  const reads = (statement.condition ? testsOf(statement.condition) : [])
    .filter(({ test }) => deciding?.includes(test.wording.text) ?? true)
    .flatMap(({ test }) => variablesOf(test))
    .filter(({ variable }) => variables?.includes(names.variables[variable]?.name ?? '') ?? true);
  return [...new Map(reads.map((read) => [read.variable, read])).values()];
}

/** Which way a variable that decided was wrong. */
export function excessOf(variable: VariableId, { result, variables }: Decision, statement: StatementInfo): Excess {
  const waitedInVain = result ? Boolean(result.within) && statement.kind !== 'always' : !variables;
  if (waitedInVain) return undefined;
  const tests = (statement.condition ? testsOf(statement.condition) : []).filter(({ test }) => {
    const subject = subjectOf(test);
    return subject.kind === 'variable' && subject.variable === variable;
  });
  const reading = result?.readings.find(
    (each) => !each.met && tests.some(({ test }) => test.wording.text === each.test),
  );
  // Inside a range the two signs cancel.
  return Math.sign(reading?.limits.reduce((sum, limit) => sum + Math.sign(reading.value - limit), 0) ?? 0);
}
