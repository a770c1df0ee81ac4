// Picks the statements of one kind out of a header.
import { repeatedHeader } from '../../../core/diagnostics/procedures.ts';
import type { HeaderStatement } from '../../syntax/tree.ts';
import { report, type Scope } from '../scope.ts';

type Kind = HeaderStatement['kind'];

export type HeaderOf<K extends Kind> = HeaderStatement & { readonly kind: K };

export function statementsOf<K extends Kind>({ program }: Scope, kind: K): HeaderOf<K>[] {
  return program.header.filter((statement): statement is HeaderOf<K> => statement.kind === kind);
}

/** Returns the first statement of a kind that a header may have only once, and reports any others. */
export function onlyOne<K extends Kind>(scope: Scope, kind: K, keyword: string): HeaderOf<K> | undefined {
  const [first, ...repeats] = statementsOf(scope, kind);
  if (first) for (const { at } of repeats) report(scope, repeatedHeader(at, keyword, first.at.line));
  return first;
}
