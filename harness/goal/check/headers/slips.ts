// Checks `MAY FAIL OPERATOR`, and gives its failure modes.
import * as problem from '../../../core/diagnostics/procedures.ts';
import { MISREADING_WORDS, neighbourOf, SLIP_KINDS, slipWords, type Slip, type SlipKind } from '../../../core/slips.ts';
import type { FailureMode, OperatorStep, Range } from '../header.ts';
import { childrenOf, isStep } from '../kinds.ts';
import type { Action, Routine } from '../program.ts';
import { report, type Scope } from '../scope.ts';
import { idOfStep } from '../stand-ins.ts';
import { checkAmount } from '../statements/failures.ts';
import { plantReference } from '../values/variables.ts';
import { statementsIn } from '../walk.ts';
import { checkRange } from './constants.ts';
import type { Performed } from './performed.ts';
import { statementsOf, type HeaderOf } from './statements.ts';
import { findStep, knowsAllSteps, sourcesOf } from './steps.ts';

type Statement = HeaderOf<'maySlip'>;

/** A mode that several statements give is there once, with the greatest probability that they give it. */
export function checkSlipModes(performed: Performed, steps: readonly OperatorStep[]): FailureMode[] {
  const modes = new Map<string, FailureMode>();
  const chanceOf = (mode: FailureMode | undefined) =>
    mode?.likelihood && 'probability' in mode.likelihood ? mode.likelihood.probability : 0;
  for (const scope of performed.campaignScopes)
    for (const statement of statementsOf(scope, 'maySlip'))
      for (const mode of modesOf(performed, steps, scope, statement)) {
        const key = JSON.stringify([mode.variable, mode.slip, mode.amount]);
        if (!modes.has(key) || chanceOf(mode) > chanceOf(modes.get(key))) modes.set(key, mode);
      }
  return [...modes.values()];
}

function modesOf(
  performed: Performed,
  steps: readonly OperatorStep[],
  scope: Scope,
  statement: Statement,
): FailureMode[] {
  const { at, probability, slips: kinds } = statement;
  const named = (names: Statement['steps']) => names.flatMap((name) => findStep(performed, steps, name) ?? []);
  const excepted = named(statement.exceptions);
  const candidates = statement.steps.length > 0 ? named(statement.steps) : steps;
  const selected = candidates.filter((step) => !excepted.includes(step));
  if (selected.length === 0 && candidates.length >= statement.steps.length && knowsAllSteps(performed))
    report(scope, problem.noSlips(at));
  if (performed.routines.flatMap(statementsIn).some((each) => each.kind === 'operator' && each.isLive)) {
    const cause = 'Only the simulated operator can slip, and OPERATOR IS LIVE takes the steps away from them';
    report(scope, problem.impossibleSlip(at, cause, 'Take OPERATOR IS LIVE and its answers out of the campaign.'));
  }
  const repeated = repeatedSteps(performed);

  return selected.flatMap((step) => {
    const amount = statement.amount && checkAmounts(performed, scope, statement, step);
    const slips = statement.amount ? [{ kind: 'wrong' } as const] : slipsOf(performed, step, kinds);
    // A slip that is made once may do what a lasting one does not, as when two readings are compared.
    const spans = repeated.has(step.name) ? [false, true] : [false];
    return slips.flatMap((slip) =>
      spans.map((once) => ({
        variable: idOfStep(steps, step.name)!,
        slip: { ...slip, once },
        failure: amount ? 'stuck' : 'frozen',
        amount,
        onset: undefined,
        duration: undefined,
        words: `${slipWords(step.kind, slip)}${once ? ', once' : ''}`,
        likelihood: probability === undefined ? undefined : { probability },
        at,
      })),
    );
  });
}

/** `WRONG` and `SKIPS` do the same to a `CONFIRM`, and to a `DIRECT`, so each of those has only one of the two. */
function slipsOf(
  performed: Performed,
  step: OperatorStep,
  kinds: readonly SlipKind[] = SLIP_KINDS,
): Omit<Slip, 'once'>[] {
  if (step.kind !== 'enter') {
    const untrue = step.kind === 'confirm' ? 'wrong' : 'skips';
    return kinds.map((kind) => ({ kind: kind === 'slow' ? kind : untrue }));
  }
  const sources = sourcesOf(performed, step);
  const hasNeighbour = sources.some(({ unit }) => neighbourOf(unit));
  const misreadings = sources.some(({ type }) => type === 'C')
    ? MISREADING_WORDS.filter((words) => hasNeighbour || words !== 'the neighbouring unit')
    : [undefined];
  return kinds.flatMap((kind): Omit<Slip, 'once'>[] =>
    kind === 'wrong' ? misreadings.map((misreading) => ({ kind, misreading })) : [{ kind }],
  );
}

function checkAmounts(
  performed: Performed,
  scope: Scope,
  { at, amount, start, end }: Statement,
  step: OperatorStep,
): Range | undefined {
  const [source, ...others] = sourcesOf(performed, step);
  if (source?.type !== 'C' || others.some(({ type, unit }) => type !== 'C' || unit !== source.unit)) {
    const cause = `(${step.name}) is not an ENTER of numbers in one unit, so it has no range of wrong values`;
    return report(scope, problem.impossibleSlip(at, cause, 'Name only such steps here, or leave the TO out.'));
  }
  const node = { kind: 'variable', name: source.name, at, start, end } as const;
  const failing = { node, target: plantReference(scope, step.sources[0]!), failure: 'stuck' } as const;
  return checkRange(scope, amount, (each) => checkAmount(scope, failing, each));
}

/** Finds the steps that a run may ask more than once. Any in a program that has a `GO TO` is taken to be in a loop. */
function repeatedSteps({ routines, checked }: Performed): Set<string> {
  const [asked, repeated] = [new Set<string>(), new Set<string>()];
  const visits = new Map<Routine, boolean>([[routines[0]!, false]]);
  const queue = routines.slice(0, 1);
  const visit = (action: Action, repeats: boolean) => {
    for (const statement of action) {
      if (isStep(statement)) (repeats || asked.has(statement.step) ? repeated : asked).add(statement.step);
      const callee = statement.kind === 'perform' && checked[statement.routine];
      if (callee && !visits.get(callee)) {
        visits.set(callee, repeats || visits.has(callee));
        queue.push(callee);
      }
      visit(childrenOf(statement), repeats || statement.kind === 'every' || statement.kind === 'whenever');
    }
  };
  // An array's iterator also visits what is added on the way. A routine is added at most twice.
  for (const routine of queue)
    visit(routine.body, visits.get(routine)! || statementsIn(routine).some(({ kind }) => kind === 'goto'));
  return repeated;
}
