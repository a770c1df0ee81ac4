// Checks the failure modes of `:FAIL` statements and of the databank's rows, and gives them to their variables.
import type { Diagnostic } from '../../core/diagnostic.ts';
import { badFailureMode, failureOfConstant, notConstant, undeclaredName } from '../../core/diagnostics/models.ts';
import { amountKindOf, FAILURES, type Range } from '../../core/failures.ts';
import { claimMemory } from '../../core/memory.ts';
import { remember } from '../../core/remember.ts';
import { ON_OFF } from '../../core/words.ts';
import type { DatabankRow, RowFailure } from '../../formats/table/tree.ts';
import type { Bounds, Expression, Fail, Reference } from '../syntax/tree.ts';
import { constantOf, requireNumber, type Range as Allowed } from './constants.ts';
import type { DraftVariable } from './declarations.ts';
import type { Instance } from './instance.ts';
import type { Report } from './report.ts';
import { show } from './show.ts';
import type { Table } from './table.ts';
import { whyNoOffset, type StatedFailure } from './variable.ts';

const RATE: Allowed = { holds: (rate) => rate >= 0, words: '0 or more', advice: 'Give a number such as 2E-6.' };

/** A mode with its numbers worked out. A word in place of the amount is `ANY`, or should be a state. */
type Draft = Omit<RowFailure, 'amount'> & { readonly amount: RowFailure['amount'] | typeof NOT_CONSTANT };
const NOT_CONSTANT = Symbol('an amount that depends on a variable');

/** The table must already know which variables are integrals. */
export function declareFailures(
  table: Table,
  rows: readonly DatabankRow[],
  instances: readonly Instance[],
  report: Report,
): void {
  const lists = new SharedLists();
  const declare = (
    variable: DraftVariable,
    draft: Draft,
    isPassedIn: boolean,
    complain: (error: Diagnostic) => void,
  ) => {
    claimMemory(draft.at);
    const refuse = (problem: string, hint: string) =>
      void complain(badFailureMode(draft.at, variable.name, draft.words, problem, hint));
    const mode = checkMode(variable, draft, isPassedIn, refuse);
    if (mode) variable.failures = lists.extend(variable.failures, mode);
  };
  for (const { name, failures = [] } of rows) {
    const variable = failures.length > 0 ? find(table, name) : undefined;
    if (variable) for (const draft of failures) declare(variable, draft, false, (error) => report.add(error));
  }
  for (const instance of instances) {
    for (const statement of instance.blueprint.system.failures) {
      const draft = evaluate(statement, instance);
      for (const target of statement.targets) {
        const variable = resolve(target, statement, instance, table);
        const isPassedIn = instance.binding(target.name) !== undefined;
        if (variable && draft) declare(variable, draft, isPassedIn, (error) => instance.complain(error));
      }
    }
  }
}

function find({ ids, variables, disputed }: Table, name: string): DraftVariable | undefined {
  return disputed.has(name) ? undefined : variables[ids.get(name) ?? -1];
}

function resolve(
  { name, at }: Reference,
  { words }: Fail,
  instance: Instance,
  table: Table,
): DraftVariable | undefined {
  const binding = instance.binding(name);
  // An undeclared argument is reported where the copy is made.
  if (binding?.value.kind === 'name') return find(table, binding.value.name);
  if (binding)
    return void binding.giver?.complain(failureOfConstant(binding.at, instance.blueprint.system.name, name, words));
  const fullName = instance.fullName(name);
  if (!table.ids.has(fullName) && !table.mayBeLost(fullName)) {
    const { parameters, system } = instance.blueprint;
    const own = new Set([...parameters.keys(), ...system.inits.map((init) => init.name)]);
    const nearest = instance.report.nearest(name, own) ?? instance.report.nearest(name, table.ids);
    instance.complain(undeclaredName(at, name, nearest));
  }
  return find(table, fullName);
}

/** Gives undefined after an error, or if only a copy of the template could tell the numbers. */
function evaluate({ words, failure, at, ...stated }: Fail, instance: Instance): Draft | undefined {
  const amount = stated.amount && evaluateAmount(stated.amount, instance);
  const duration = stated.duration && evaluateRange(stated.duration, instance, 'The time after FOR');
  const perHour = stated.perHour && requireNumber(stated.perHour, instance, 'The RATE of a failure', RATE);
  const isLost =
    (stated.amount && !amount) || (stated.duration && !duration) || (stated.perHour && perHour === undefined);
  return isLost ? undefined : { words, failure, amount, duration, perHour, at };
}

function evaluateAmount(bounds: Bounds, instance: Instance): Draft['amount'] {
  const { low, high } = bounds;
  const constant = constantOf(low, instance);
  if (!high && constant?.kind === 'state') return ON_OFF[constant.on ? 0 : 1];
  if (!high && low.kind === 'name' && !instance.binding(low.name)) return low.name;
  // A part may take its limits as variables. The plant still runs, and only a campaign that wants this mode is refused.
  const ends = high ? [low, high] : [low];
  const varying = ends.filter((end) => !constantOf(end, instance));
  if (varying.length === 0) return evaluateRange(bounds, instance, 'The amount of a failure');
  const wrong = varying.find((end) => !readsArgument(end, instance));
  return wrong ? void instance.complain(notConstant(wrong.at, 'The amount of a failure', show(wrong))) : NOT_CONSTANT;
}

function readsArgument(expression: Expression, instance: Instance): boolean {
  const open = [expression];
  for (const each of open) {
    if (each.kind === 'name' && instance.binding(each.name)?.value.kind === 'name') return true;
    if (each.kind === 'binary') open.push(each.left, each.right);
    if (each.kind === 'negate') open.push(each.operand);
  }
  return false;
}

function evaluateRange(bounds: Bounds, instance: Instance, what: string): Range | undefined {
  const low = requireNumber(bounds.low, instance, what);
  const high = bounds.high ? requireNumber(bounds.high, instance, what) : low;
  return low === undefined || high === undefined ? undefined : { low, high };
}

type Refuse = (problem: string, hint: string) => undefined;

function checkMode(
  variable: DraftVariable,
  draft: Draft,
  isPassedIn: boolean,
  refuse: Refuse,
): StatedFailure | undefined {
  const { failure, duration } = draft;
  // A part cannot know whether its argument is an integral. A campaign that wants the mode says that it lacks it.
  const mayBeExcused = isPassedIn && variable.type === 'C';
  const reason = FAILURES[failure].followsTruth && !mayBeExcused ? whyNoOffset(variable) : undefined;
  if (reason) return refuse(reason, 'It can only be stuck (TO a value) or frozen.');
  for (const range of [draft.amount, duration])
    if (typeof range === 'object' && range.low > range.high)
      return refuse(`${range.low} THRU ${range.high} runs backward`, 'Put the lower end first.');
  if (duration && duration.low <= 0)
    return refuse(
      `it would last ${duration.low} seconds`,
      'Give a time above 0, or leave out FOR if the failure lasts.',
    );
  if (draft.amount === undefined) return { ...draft, amount: undefined };
  const amount = checkAmount(variable, draft.amount, amountKindOf(failure) === 'value', refuse);
  return amount && { ...draft, amount };
}

function checkAmount(
  { type, states = ON_OFF }: DraftVariable,
  amount: NonNullable<Draft['amount']>,
  isValue: boolean,
  refuse: Refuse,
): StatedFailure['amount'] {
  if (amount === NOT_CONSTANT) return 'unknown';
  if (amount === 'ANY' && isValue) return 'any';
  if (type === 'C') {
    if (typeof amount === 'object') return amount;
    return refuse(
      `${amount} is not a constant number`,
      'Give a number or a range. TO ANY is the range in the databank.',
    );
  }
  const text = typeof amount === 'object' ? [...new Set([amount.low, amount.high])].join(' THRU ') : amount;
  const index = [...states, ...ON_OFF, '1', '0'].indexOf(text);
  if (index < 0) return refuse(`${text} is not one of its states`, `Write TO ${states[0]}, TO ${states[1]} or TO ANY.`);
  const bit = 1 - (index % 2);
  return { low: bit, high: bit };
}

/** Thousands of copies of a part have the same modes, so their variables share one list. */
class SharedLists {
  readonly #longer = new Map<readonly StatedFailure[] | undefined, Map<string, readonly StatedFailure[]>>();

  extend(list: readonly StatedFailure[] | undefined, mode: StatedFailure): readonly StatedFailure[] {
    const longer = remember(this.#longer, list, () => new Map<string, readonly StatedFailure[]>());
    return remember(longer, JSON.stringify(mode), () => [...(list ?? []), mode]);
  }
}
