// Checks step labels, and the `GO TO` and `RELEASE` statements that name them.
import type { Diagnostic } from '../../core/diagnostic.ts';
import * as problem from '../../core/diagnostics/procedures.ts';
import { MAX_ERRORS_PER_FILE } from '../../core/limits.ts';
import { nearest } from '../../core/nearest.ts';
import { memoize } from '../../core/remember.ts';
import { actionsOf, hasTrait, partsOf } from '../syntax/kinds.ts';
import type { Label, Program, Statement } from '../syntax/tree.ts';
import { outlineOf, type Block, type PlacedStatement } from './outline.ts';

/** Labels depend on neither the plant nor the arguments, so each program's are checked once. */
export const checkLabels = memoize((program: Program): readonly Diagnostic[] => {
  const diagnostics: Diagnostic[] = [];
  const labelled = new Map<number, PlacedStatement>();
  for (const placed of outlineOf(program)) {
    const { label } = placed.statement;
    if (!label) continue;
    const first = labelled.get(label.step);
    if (first) diagnostics.push(problem.duplicateStep(label.at, label.step, first.statement.at.line));
    else labelled.set(label.step, placed);
  }

  const steps = [...labelled.keys()].map(String);
  for (const { statement, block } of outlineOf(program)) {
    if (statement.kind !== 'goto' && statement.kind !== 'releaseStep') continue;
    const { step, at } = statement.target;
    const target = labelled.get(step);
    if (!target) {
      const suggestion = diagnostics.length < MAX_ERRORS_PER_FILE ? nearest(String(step), steps) : undefined;
      if (!program.broken) diagnostics.push(problem.unknownStep(at, step, program.name, suggestion));
    } else if (statement.kind === 'goto') {
      if (!encloses(target.block, block) || target.block.task !== block.task) {
        diagnostics.push(badJump(statement.target, block, target));
      }
    } else if (!startsSomething(target.statement)) {
      diagnostics.push(problem.releasesNothing(at, step, target.statement.at.line));
    }
  }
  return diagnostics;
});

function encloses(outer: Block, inner: Block | undefined): boolean {
  return inner !== undefined && (inner === outer || encloses(outer, inner.parent));
}

function badJump({ step, at }: Label, from: Block, { statement, block: to }: PlacedStatement): Diagnostic {
  const { line } = statement.at;
  if (from.task === to.task) return problem.jumpIntoSequence(at, step, line);
  const leaves = from.task !== undefined && !runsWithin(to, from.task);
  const owner = leaves ? from.task : to.task;
  return problem.jumpAcrossTasks(at, step, line, leaves ? 'leave' : 'enter', (owner && partsOf(owner).task) ?? '');
}

function runsWithin(block: Block | undefined, task: Statement): boolean {
  return block !== undefined && (block.task === task || runsWithin(block.parent, task));
}

function startsSomething(statement: Statement): boolean {
  return hasTrait(statement, 'releasable') || actionsOf(statement).some((action) => action.some(startsSomething));
}
