// Checks `PRINT`, and notes the unit or the states in which each item is shown.
import type { PrintItem, StatementBody } from '../program.ts';
import type { Scope } from '../scope.ts';
import { checkValue } from '../values/formula.ts';
import type { StatementOf } from '../../syntax/tree.ts';

export function checkPrint(scope: Scope, node: StatementOf<'print'>): StatementBody {
  const items = node.items.flatMap((item): PrintItem[] => {
    if (item.kind === 'text') return [{ kind: 'text', text: item.text }];
    const value = checkValue(scope, item);
    if (!value) return [];
    return value.type === 'state'
      ? [{ kind: 'state', value: value.formula, states: value.states }]
      : [{ kind: 'number', value: value.formula, unit: value.unit?.name || undefined }];
  });
  return { kind: 'print', items };
}
