// Classifies checked statements. The table and the switches here cover every kind, so the type checker asks each of these
// questions about a new statement. `syntax/kinds.ts` does the same for the syntax tree.
import type { Condition } from './condition.ts';
import type { Action, Statement, StepBody } from './program.ts';

export type CheckedTrait =
  /** It checks the requirements that it is tagged with. */
  | 'check'
  /** Its action runs only if its condition decides so, which counts as firing. */
  | 'conditional'
  /** Its actions run in the task that it is in. */
  | 'inline';

const TRAITS: Readonly<Record<Statement['kind'], readonly CheckedTrait[]>> = {
  verify: ['check', 'conditional', 'inline'],
  branch: ['check', 'conditional', 'inline'],
  confirm: ['check', 'conditional', 'inline'],
  enter: ['check', 'conditional', 'inline'],
  direct: ['check', 'conditional', 'inline'],
  always: ['check'],
  whenever: ['check', 'conditional'],
  scrub: ['check'],
  sequence: ['inline'],
  when: ['inline'],
  command: [],
  fail: [],
  reset: [],
  slip: [],
  answer: [],
  operator: [],
  startCountdown: [],
  holdCountdown: [],
  resumeCountdown: [],
  let: [],
  print: [],
  wait: [],
  goto: [],
  perform: [],
  terminate: [],
  concurrently: [],
  onScrub: [],
  finally: [],
  meanwhile: [],
  every: [],
  releaseStep: [],
  releaseProgram: [],
  releaseAll: [],
};

/** Lists the kinds of checked statement that have a trait. */
export function checkedKindsWith(trait: CheckedTrait): Statement['kind'][] {
  return (Object.keys(TRAITS) as Statement['kind'][]).filter((kind) => TRAITS[kind].includes(trait));
}

/** Whether it is a `CONFIRM`, an `ENTER` or a `DIRECT`. */
export function isStep<Any extends { readonly kind: string }>(
  statement: Any,
): statement is Any & Pick<StepBody, 'kind'> {
  return statement.kind === 'confirm' || statement.kind === 'enter' || statement.kind === 'direct';
}

/** Returns the statements of its actions, in the order of the text, without those nested deeper. */
export function childrenOf(statement: Statement): Action {
  switch (statement.kind) {
    case 'verify':
    case 'confirm':
    case 'enter':
      return statement.otherwise ?? [];
    case 'direct':
      return [...statement.commands, ...(statement.otherwise ?? [])];
    case 'branch':
      return [...statement.then, ...(statement.otherwise ?? [])];
    case 'when':
    case 'sequence':
    case 'concurrently':
    case 'onScrub':
    case 'finally':
    case 'meanwhile':
    case 'every':
    case 'whenever':
      return statement.action;
    case 'command':
    case 'fail':
    case 'reset':
    case 'slip':
    case 'answer':
    case 'operator':
    case 'startCountdown':
    case 'holdCountdown':
    case 'resumeCountdown':
    case 'let':
    case 'print':
    case 'wait':
    case 'always':
    case 'goto':
    case 'perform':
    case 'terminate':
    case 'releaseStep':
    case 'releaseProgram':
    case 'releaseAll':
    case 'scrub':
      return [];
  }
}

/** Returns the condition that it tests or waits for. */
export function conditionOf(statement: Statement): Condition | undefined {
  switch (statement.kind) {
    case 'when':
    case 'verify':
    case 'branch':
    case 'always':
    case 'whenever':
    case 'confirm':
      return statement.condition;
    case 'wait':
      return statement.until;
    case 'enter':
    case 'direct':
    case 'command':
    case 'fail':
    case 'reset':
    case 'slip':
    case 'answer':
    case 'operator':
    case 'startCountdown':
    case 'holdCountdown':
    case 'resumeCountdown':
    case 'let':
    case 'print':
    case 'sequence':
    case 'concurrently':
    case 'onScrub':
    case 'finally':
    case 'meanwhile':
    case 'every':
    case 'goto':
    case 'perform':
    case 'terminate':
    case 'releaseStep':
    case 'releaseProgram':
    case 'releaseAll':
    case 'scrub':
      return undefined;
    default:
      return statement satisfies never;
  }
}
