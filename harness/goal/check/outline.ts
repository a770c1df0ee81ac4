import { memoize } from '../../core/remember.ts';
import type { Action, Program, Statement } from '../syntax/tree.ts';

/** A program's body, or one action within it. */
export interface Block {
  readonly parent: Block | undefined;
  /** The statement that starts the task which this block runs in; undefined for the program's own. */
  readonly task: Statement | undefined;
}

export interface PlacedStatement {
  readonly statement: Statement;
  readonly block: Block;
}

/** The statements whose action runs apart from the program, each as a message names it. */
export const TASK_STARTERS: Partial<Record<Statement['kind'], string>> = {
  concurrently: 'CONCURRENTLY',
  every: 'EVERY',
  whenever: 'WHENEVER',
  meanwhile: 'MEANWHILE',
  onScrub: 'ON SCRUB',
  finally: 'FINALLY',
};

/** Every statement of a program, however deep, in the order of the text. */
export const outlineOf = memoize((program: Program): readonly PlacedStatement[] => {
  const outline: PlacedStatement[] = [];
  const visit = (action: Action, block: Block) => {
    for (const statement of action) {
      outline.push({ statement, block });
      const task = statement.kind in TASK_STARTERS ? statement : block.task;
      for (const inner of actionsOf(statement)) visit(inner, { parent: block, task });
    }
  };
  visit(program.body, { parent: undefined, task: undefined });
  return outline;
});

export const performsOf = memoize((program: Program) =>
  outlineOf(program).flatMap(({ statement }) => (statement.kind === 'perform' ? [statement] : [])),
);

export function actionsOf(statement: Statement): Action[] {
  const actions = 'action' in statement ? [statement.action] : [];
  return 'otherwise' in statement && statement.otherwise ? [...actions, statement.otherwise] : actions;
}
