// Classifies the statements of the syntax tree. The table and the switches here cover every kind, so the type checker asks
// each of these questions about a new statement. `check/kinds.ts` does the same for checked statements.
import type { Action, Condition, Statement } from './tree.ts';

export type StatementTrait =
  /** It starts a task or a monitor, which a `RELEASE` of its label can end. */
  | 'releasable'
  /** It judges the plant, whatever the procedure decides. */
  | 'judgesPlant'
  /** It belongs to the test wherever it stands, so mutation testing leaves it and its action alone. */
  | 'belongsToTest'
  /** It can be a step of safing, which mutation testing drops. */
  | 'safingStep'
  /** It counts as a response to a check that tripped. */
  | 'response'
  /** It gives a value to a local. */
  | 'assignment'
  /** It makes its task go on somewhere other than the next statement. */
  | 'jump'
  /** It does nothing by itself, so coverage does not count it. */
  | 'inert'
  /** It commands the plant, or begins or ends a failure. */
  | 'changesPlant'
  /** The crew of a live session may type it. */
  | 'allowedToCrew';

const TRAITS: Readonly<Record<Statement['kind'], readonly StatementTrait[]>> = {
  declare: ['inert', 'assignment'],
  let: ['assignment'],
  read: ['assignment'],
  print: [],
  apply: ['safingStep', 'response', 'changesPlant', 'allowedToCrew'],
  set: ['safingStep', 'response', 'changesPlant', 'allowedToCrew'],
  fail: ['changesPlant'],
  reset: ['changesPlant'],
  confirm: [],
  enter: ['assignment'],
  direct: ['safingStep', 'response', 'changesPlant'],
  slip: ['changesPlant'],
  answer: [],
  operator: [],
  startCountdown: [],
  holdCountdown: ['safingStep', 'allowedToCrew'],
  resumeCountdown: ['allowedToCrew'],
  wait: [],
  when: [],
  verify: [],
  branch: [],
  always: ['releasable', 'judgesPlant', 'belongsToTest'],
  finally: ['judgesPlant', 'belongsToTest'],
  meanwhile: ['releasable', 'belongsToTest'],
  concurrently: ['releasable'],
  every: ['releasable'],
  whenever: ['releasable'],
  onScrub: [],
  goto: ['response', 'jump'],
  scrub: ['response'],
  perform: ['safingStep'],
  terminate: ['jump'],
  releaseStep: ['safingStep'],
  releaseProgram: ['safingStep'],
  releaseAll: ['safingStep'],
  chain: ['inert'],
  sequence: ['inert'],
  unsupported: ['inert'],
  // A statement with a syntax error may have started anything, so a RELEASE of it gets no second error.
  invalid: ['inert', 'releasable'],
};

/** Lists the kinds of statement that have a trait. */
export function kindsWith(trait: StatementTrait): Statement['kind'][] {
  return (Object.keys(TRAITS) as Statement['kind'][]).filter((kind) => hasTrait({ kind }, trait));
}

export function hasTrait({ kind }: Pick<Statement, 'kind'>, trait: StatementTrait): boolean {
  return TRAITS[kind].includes(trait);
}

/** The parts of a statement that tools look into. */
export interface StatementParts {
  /** Its actions, in the order of the text. */
  readonly actions: readonly Action[];
  /** The condition that it tests or waits for. */
  readonly condition?: Condition | undefined;
  /** If its action runs in a task of its own, this is the keyword by which messages name the statement. */
  readonly task?: string;
  /** Time may pass before the next statement of its task starts. */
  readonly takesTime?: boolean;
}

const NO_PARTS: StatementParts = { actions: [] };

export function partsOf(statement: Statement): StatementParts {
  switch (statement.kind) {
    case 'verify':
    case 'branch': {
      const { condition, within, holdFor, otherwise } = statement;
      const then = statement.kind === 'branch' ? [statement.action] : [];
      return { actions: otherwise ? [...then, otherwise] : then, condition, takesTime: Boolean(within ?? holdFor) };
    }
    case 'confirm':
    case 'enter':
    case 'direct': {
      const condition = statement.kind === 'confirm' ? statement.condition : undefined;
      return { actions: statement.otherwise ? [statement.otherwise] : [], condition, takesTime: true };
    }
    case 'wait':
      return { actions: [], condition: statement.until, takesTime: true };
    case 'when':
      return { actions: [statement.action], condition: statement.condition, takesTime: true };
    case 'perform':
      return { actions: [], takesTime: true };
    case 'always':
      return { actions: [], condition: statement.condition };
    case 'whenever':
      return { actions: [statement.action], condition: statement.condition, task: 'WHENEVER' };
    case 'concurrently':
    case 'every':
    case 'meanwhile':
    case 'finally':
      return { actions: [statement.action], task: statement.kind.toUpperCase() };
    case 'onScrub':
      return { actions: [statement.action], task: 'ON SCRUB' };
    case 'chain':
    case 'sequence':
    case 'invalid':
      return { actions: [statement.action] };
    case 'declare':
    case 'let':
    case 'read':
    case 'print':
    case 'apply':
    case 'set':
    case 'fail':
    case 'reset':
    case 'slip':
    case 'answer':
    case 'operator':
    case 'startCountdown':
    case 'holdCountdown':
    case 'resumeCountdown':
    case 'goto':
    case 'scrub':
    case 'terminate':
    case 'releaseStep':
    case 'releaseProgram':
    case 'releaseAll':
    case 'unsupported':
      return NO_PARTS;
  }
}

export function actionsOf(statement: Statement): readonly Action[] {
  return partsOf(statement).actions;
}
