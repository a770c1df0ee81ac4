// Lists the operator steps of a run, and matches each `FAIL OPERATOR` and `ANSWER` with its step.
import * as problem from '../../../core/diagnostics/procedures.ts';
import { describeLocation, type Location } from '../../../core/location.ts';
import { nearest } from '../../../core/nearest.ts';
import { neighbourOf, type Entry, type Slip } from '../../../core/slips.ts';
import type { Variable } from '../../../model/check/variable.ts';
import { isRunnable } from '../directory.ts';
import { replyTo, valueEntered } from '../entries.ts';
import type { OperatorHeader, OperatorStep } from '../header.ts';
import { isStep } from '../kinds.ts';
import { COMMAND_FILE } from '../saved-tests.ts';
import { report } from '../scope.ts';
import { statementsIn } from '../walk.ts';
import { checkOperatorTimes } from './operator-time.ts';
import type { Performed } from './performed.ts';
import { statementsOf } from './statements.ts';

export function checkOperator(performed: Performed): OperatorHeader {
  const { routines } = performed;
  const statements = routines.flatMap(statementsIn);
  const steps = stepsOf(performed);
  for (const statement of statements) {
    if (statement.kind !== 'slip' && statement.kind !== 'answer') continue;
    const step = findStep(performed, steps, { name: statement.step, at: statement.at });
    if (step && statement.kind === 'slip') checkSuits(performed, step, statement.slip, statement.at);
    else if (step && statement.kind === 'answer') checkReply(performed, step, statement.entry, statement.at);
  }
  for (const { step } of performed.scopes.flatMap((scope) => statementsOf(scope, 'stepTakes')))
    findStep(performed, steps, step);
  return {
    ...checkOperatorTimes(performed, steps),
    isScripted: statements.some(({ kind }) => kind === 'answer' || kind === 'operator'),
  };
}

/** Whether all that the program performs is known, so that a step which is not found is surely missing. */
export function knowsAllSteps({ root, scopes, routines }: Performed): boolean {
  // A command that is typed into a live simulation names the steps of that simulation.
  if (routines.length === 0 || !isRunnable(root.program) || root.file.file === COMMAND_FILE) return false;
  return root.plant.names !== undefined && scopes.every(({ program }) => !program.broken);
}

export function findStep(
  performed: Performed,
  steps: readonly OperatorStep[],
  { name, at }: { readonly name: string; readonly at: Location },
): OperatorStep | undefined {
  const step = steps.find((each) => each.name === name);
  if (step || !knowsAllSteps(performed)) return step;
  const names = steps.map((each) => each.name);
  return report(performed.root, problem.unknownOperatorStep(at, name, nearest(name, names)));
}

export function sourcesOf({ root }: Performed, { sources }: OperatorStep): Variable[] {
  return sources.map((id) => root.plant.names!.variables[id]!);
}

function stepsOf({ root, routines }: Performed): OperatorStep[] {
  const steps = new Map<string, OperatorStep>();
  for (const statement of routines.flatMap(statementsIn).filter(isStep)) {
    const { step: name, kind, at } = statement;
    const first = steps.get(name) ?? { name, kind, at, sources: [] };
    const own = statement.kind === 'enter' ? [statement.source.variable] : [];
    if (first.kind === kind) steps.set(name, { ...first, sources: [...new Set([...first.sources, ...own])] });
    else report(root, problem.stepNameReused(at, name, first.kind.toUpperCase(), describeLocation(first.at)));
  }
  return [...steps.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Only the kind and the unit of a number matter here, so any number will do. */
const sampleOf = (entry: Entry<unknown>): Entry => ('word' in entry ? entry : { ...entry, value: 1 });

function checkSuits(
  performed: Performed,
  step: OperatorStep,
  { entry, misreading }: Slip<unknown>,
  at: Location,
): void {
  const refuse = (cause: string, hint: string) => report(performed.root, problem.impossibleSlip(at, cause, hint));
  const { name, kind } = step;
  if ((entry ?? misreading) && kind !== 'enter')
    return refuse(
      `(${name}) is a ${kind.toUpperCase()}, so it has no value to get wrong`,
      'Write SLOW, WRONG or SKIPS.',
    );
  const sources = sourcesOf(performed, step);
  if (misreading && sources.every(({ type }) => type === 'D'))
    refuse(`(${name}) is a state, so it cannot be ${misreading}`, 'WRONG alone reverses a state.');
  else if (misreading === 'the neighbouring unit' && !sources.some(({ unit }) => neighbourOf(unit)))
    refuse(`The unit of (${name}) has no usual neighbour`, 'Write TO and the value that is entered.');
  for (const source of sources) {
    const value = entry && valueEntered(source, sampleOf(entry), false);
    if (typeof value === 'object')
      refuse(`This is no value of <${source.name}>: ${value.refused}`, `Write what is entered at (${name}).`);
  }
}

/** One name may be asked of several variables, and an answer need suit only one of them. */
function checkReply(performed: Performed, step: OperatorStep, entry: Entry<unknown>, at: Location): void {
  const sources = step.kind === 'enter' ? sourcesOf(performed, step) : [undefined];
  const replies = sources.map((source) => replyTo(step.kind, source, sampleOf(entry)));
  if (!replies.every((reply) => typeof reply === 'object')) return;
  const cause = `This is no answer to (${step.name}): ${replies[0]?.refused}`;
  report(performed.root, problem.impossibleSlip(at, cause, 'Write what the person would say or type.'));
}
