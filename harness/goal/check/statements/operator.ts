// Checks `CONFIRM`, `ENTER`, `DIRECT`, `OPERATOR IS`, `FAIL OPERATOR` and `ANSWER`. `headers/steps.ts` matches the last two
// with their steps, once all that the program performs is known.
import * as problem from '../../../core/diagnostics/procedures.ts';
import type { Location } from '../../../core/location.ts';
import { MISREADING_WORDS, type Entry, type Misreading } from '../../../core/slips.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Formula } from '../condition.ts';
import { isTestFile } from '../directory.ts';
import type { Action, StatementBody } from '../program.ts';
import { COMMAND_FILE } from '../saved-tests.ts';
import { report, type Scope } from '../scope.ts';
import { checkCondition } from '../values/conditions.ts';
import { checkNumber } from '../values/formula.ts';
import { checkDuration, checkElapsed } from '../values/time.ts';
import { PLACEHOLDER } from '../values/value.ts';
import { resolveTarget } from '../values/variables.ts';
import { assign } from './assignments.ts';

export function checkStep(
  scope: Scope,
  node: tree.Node & tree.StepBody,
  checkAction: (scope: Scope, action: tree.Action) => Action,
): StatementBody | undefined {
  if (scope.judging) report(scope, problem.stepInJudgement(node.at));
  // A person has eyes, and so may read the truth.
  const eyes = { ...scope, observing: true };
  const rest = () => ({
    step: node.step.name,
    prompt: node.prompt.text.replace(/\s+/g, ' ').trim(),
    within: checkDuration(scope, node.within) ?? PLACEHOLDER,
    otherwise: node.otherwise && checkAction(scope, node.otherwise),
  });
  switch (node.kind) {
    case 'confirm':
      return { kind: 'confirm', condition: checkCondition(eyes, node.condition), ...rest() };
    case 'direct':
      return { kind: 'direct', commands: checkAction(scope, node.commands), ...rest() };
    case 'enter': {
      const source = resolveTarget(scope, node.source);
      const [set] = source ? assign(eyes, node.step, node.source) : [];
      const common = rest();
      if (!source || !set) return undefined;
      const actual = node.source.qualifier === 'ACTUAL' && source.variable.role !== 'physical';
      return { kind: 'enter', source: { kind: 'variable', variable: source.id, actual }, set, ...common };
    }
  }
}

export function checkSlip(scope: Scope, node: tree.StatementOf<'slip'>): StatementBody {
  const { step, once, onset } = node;
  const misreading = node.misreading && checkMisreading(scope, node.misreading);
  return {
    kind: 'slip',
    step: step.name,
    slip: { kind: node.slip, misreading, entry: node.value && checkEntry(scope, node.value), once },
    onset: onset && checkElapsed(scope, onset, (text) => problem.scheduledAtCountdown(onset.at, text)),
  };
}

export function checkAnswer(
  scope: Scope,
  { at, step, value, by }: tree.StatementOf<'answer'>,
): StatementBody | undefined {
  requireTest(scope, at, 'ANSWER');
  const entry = checkEntry(scope, value);
  return entry && { kind: 'answer', step: step.name, entry, by: by?.text.trim() || 'the test' };
}

export function checkSwitch(scope: Scope, { at, isLive }: tree.StatementOf<'operator'>): StatementBody {
  requireTest(scope, at, 'OPERATOR IS');
  return { kind: 'operator', isLive };
}

function requireTest(scope: Scope, at: Location, words: string): void {
  if (!isTestFile(scope.file) && scope.file.file !== COMMAND_FILE) report(scope, problem.answerOutsideTest(at, words));
}

function checkMisreading(scope: Scope, { text, at }: tree.Text): Misreading | undefined {
  const found = MISREADING_WORDS.find((words) => words === text.replace(/\s+/g, ' ').trim().toLowerCase());
  const hint = `The misreadings are: ${MISREADING_WORDS.join('; ')}. For any other, write TO and the value.`;
  return found ?? report(scope, problem.impossibleSlip(at, `There is no misreading "${text}"`, hint));
}

function checkEntry(scope: Scope, node: tree.Value): Entry<Formula> | undefined {
  if (node.kind === 'word') return { word: node.name };
  const value = checkNumber(scope, node);
  return value && { value: value.formula, unit: value.unit?.name || undefined };
}
