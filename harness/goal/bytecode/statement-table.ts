// Defines the table of statements that records, coverage and reports refer to by id.
import type { Condition } from '../check/condition.ts';
import type { StatementBody } from '../check/program.ts';
import type { Location } from '../../core/location.ts';

/** An index into a program's table of statements. Statements are numbered in the order written, routine by routine. */
export type StatementId = number;

/** A program performed with different `<V>` arguments is in the table once for each; such rows share their `at`. */
export interface StatementInfo {
  readonly id: StatementId;
  readonly kind: StatementBody['kind'];
  readonly at: Location;
  readonly text: string;
  /** Its own requirement tags, and those of the statements whose action it is in. */
  readonly tags: readonly string[];
  /** The name of the program that holds it. */
  readonly routine: string;
  /** The statement whose action it is in. */
  readonly parent: StatementId | null;
  /** Whether it is in the `ELSE` of its parent. */
  readonly inElse: boolean;
  readonly condition: Condition | null;
}

/** For each statement that has a contingency (an `ELSE`, or the action of a `WHENEVER` or an `ON SCRUB`), gives its first statement. */
export function contingenciesIn(statements: readonly StatementInfo[]): Map<StatementId, StatementId> {
  const firsts = new Map<StatementId, StatementId>();
  for (const { id, parent, inElse } of statements) {
    if (parent === null || firsts.has(parent)) continue;
    const { kind } = statements[parent]!;
    if (kind === 'whenever' || kind === 'onScrub' || (inElse && kind !== 'branch')) firsts.set(parent, id);
  }
  return firsts;
}
