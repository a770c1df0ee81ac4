// Flattens a program's syntax tree, and notes the block and the task of each statement.
import { memoize } from '../../core/remember.ts';
import { partsOf } from '../syntax/kinds.ts';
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

/** Lists every statement of a program, however deep, in the order of the text. */
export const outlineOf = memoize((program: Program): readonly PlacedStatement[] => {
  const outline: PlacedStatement[] = [];
  const visit = (action: Action, block: Block) => {
    for (const statement of action) {
      outline.push({ statement, block });
      const parts = partsOf(statement);
      const task = parts.task ? statement : block.task;
      for (const inner of parts.actions) visit(inner, { parent: block, task });
    }
  };
  visit(program.body, { parent: undefined, task: undefined });
  return outline;
});

export const performsOf = memoize((program: Program) =>
  outlineOf(program).flatMap(({ statement }) => (statement.kind === 'perform' ? [statement] : [])),
);
