// Checks the `MAY FAIL` statements of a campaign, and gives its failure modes.
import * as problem from '../../../core/diagnostics/procedures.ts';
import { amountKindOf, type Likelihood } from '../../../core/failures.ts';
import { declaredModesOf, isWithin, OBSTACLES, type DeclaredMode } from '../../../model/check/declared-modes.ts';
import type { Variable } from '../../../model/check/variable.ts';
import type * as tree from '../../syntax/tree.ts';
import type { FailureMode, Range } from '../header.ts';
import { report, type Scope } from '../scope.ts';
import { checkAmount, checkPeriod, failingOf, type Failing } from '../statements/failures.ts';
import { checkDuration, checkOnset } from '../values/time.ts';
import { plantReference } from '../values/variables.ts';
import { checkRange } from './constants.ts';
import { select, type Selected } from './selection.ts';
import { statementsOf, type HeaderOf } from './statements.ts';

type Statement = HeaderOf<'mayFail'>;

/** A mode that several statements give is there once, with the greatest likelihood that they give it. */
export function checkModes(scopes: readonly Scope[]): FailureMode[] {
  const modes = new Map<string, FailureMode>();
  for (const scope of scopes) {
    for (const mode of statementsOf(scope, 'mayFail').flatMap((statement) => checkStatement(scope, statement))) {
      const key = JSON.stringify([mode.variable, mode.failure, mode.amount, mode.period, mode.onset, mode.duration]);
      const first = modes.get(key) ?? mode;
      modes.set(key, {
        ...first,
        words: first.words ?? mode.words,
        likelihood: greater(first.likelihood, mode.likelihood),
      });
    }
  }
  return [...modes.values()];
}

/** A `PROBABILITY` is said of this very procedure, so it counts before a rate. */
function greater(a: Likelihood | undefined, b: Likelihood | undefined): Likelihood | undefined {
  if (!a || !b) return a ?? b;
  if ('probability' in a) return 'probability' in b && b.probability > a.probability ? b : a;
  return 'probability' in b || b.perHour > a.perHour ? b : a;
}

function checkStatement(scope: Scope, statement: Statement): FailureMode[] {
  const { targets, probability, at } = statement;
  const example = targets.find((target) => target.kind === 'variable')?.name ?? 'V';
  const onset = checkRange(scope, statement.onset, (node) => checkOnset(scope, node, example));
  const duration = checkRange(scope, statement.duration, (node) => checkDuration(scope, node));
  const periods = checkRange(scope, statement.period, (node) => checkPeriod(scope, node));
  const selected = select(scope, statement);
  reportObstacles(scope, statement, selected);

  // A pattern that does not suit hundreds of variables is told of the first.
  const refused = new Set<tree.Target>();
  return selected.flatMap(({ target, variable, declared }): FailureMode[] => {
    if (declared?.obstacle || refused.has(target)) return [];
    const mode = declared
      ? { ...declared, words: declared.words[0] }
      : checkStated(scope, statement, target, variable, duration);
    if (!mode || (statement.how && !mode.amount)) refused.add(target);
    if (!mode) return [];
    const { failure, amount, words, perHour } = mode;
    const rate = perHour === undefined ? undefined : { perHour };
    const likelihood = probability === undefined ? rate : { probability };
    const steady = { variable, failure, amount, onset, duration: duration ?? declared?.duration, likelihood, at };
    if (!periods) return [{ ...steady, words }];
    return periodsIn(periods).map((period) => ({ ...steady, period, words: words && `${words}, intermittent` }));
  });
}

/** A range of periods gives a mode for each end, and one for their geometric mean. */
function periodsIn({ low, high }: Range): number[] {
  const mean = Number(Math.sqrt(low * high).toPrecision(2));
  return [...new Set([low, Math.min(high, Math.max(low, mean)), high])];
}

/** Checks the failure that the statement itself gives a variable. */
function checkStated(outer: Scope, { how }: Statement, target: tree.Target, id: number, duration: Range | undefined) {
  const reference = plantReference(outer, id);
  const { name, variable } = reference;
  const isNamed = target.kind === 'variable';
  const node: tree.Variable = isNamed
    ? target
    : { kind: 'variable', name, at: target.at, start: target.start, end: target.end };
  const scope = isNamed ? outer : { ...outer, matched: name };
  const failing = failingOf(scope, node, reference, how?.failure ?? 'frozen');
  if (!failing) return undefined;
  const stated = { failure: failing.failure, amount: how && checkAmounts(scope, failing, how.amount), duration };
  return { ...stated, ...inheritedBy(stated, variable) };
}

/** A stated mode has the words of a declared mode that it equals, and the rate of one that contains it. */
function inheritedBy(
  { failure, amount, duration }: Pick<FailureMode, 'failure' | 'amount' | 'duration'>,
  variable: Variable,
) {
  const containing = declaredModesOf(variable).filter(
    (mode) =>
      !mode.obstacle && mode.failure === failure && isWithin(amount, mode.amount) && isWithin(duration, mode.duration),
  );
  const same = containing.find((mode) => isWithin(mode.amount, amount) && isWithin(mode.duration, duration));
  const rates = containing.flatMap(({ perHour }) => perHour ?? []);
  const perHour = same?.perHour ?? (rates.length > 0 ? Math.max(...rates) : variable.failuresPerHour);
  return { words: same?.words[0], perHour };
}

function checkAmounts(scope: Scope, failing: Failing, range: tree.Range<tree.Value>): Range | undefined {
  const isAny =
    amountKindOf(failing.failure) === 'value' && range.low.kind === 'word' && range.low.name === 'ANY' && !range.high;
  if (!isAny) return checkRange(scope, range, (node) => checkAmount(scope, failing, node));
  const { name, type, low, high } = failing.target.variable;
  if (type === 'D') return { low: 0, high: 1 };
  if (low === undefined || high === undefined) return report(scope, problem.anyWithoutRange(failing.node.at, name));
  if (low <= high) return { low, high };
  const hint = `Correct the low and high of <${name}> in the databank.`;
  return report(scope, problem.emptyRange(failing.node.at, `${low} THRU ${high}`, hint));
}

/** Gives one message for each cause, however many modes it keeps from being tried. */
function reportObstacles(scope: Scope, { at }: Statement, selected: readonly Selected[]): void {
  for (const [obstacle, reason] of Object.entries(OBSTACLES)) {
    const blocked = selected.filter(
      (each): each is Selected & { declared: DeclaredMode } => each.declared?.obstacle === obstacle,
    );
    if (blocked.length === 0) continue;
    const names = [...new Set(blocked.map(({ variable }) => scope.plant.names!.variables[variable]!.name))];
    const words = [...new Set(blocked.map(({ declared }) => declared.words[0]))];
    report(
      scope,
      obstacle === 'no-offset'
        ? problem.modeWithoutOffset(at, names)
        : problem.modeWithoutAmount(at, names, words, reason),
    );
  }
}
