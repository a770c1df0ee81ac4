// Stops the clocks in a condition, so that time passing in the aftermath cannot violate an ALWAYS by itself.
import type { Condition, Formula } from '../../goal/check/condition.ts';
import { surveyCondition } from '../../goal/bytecode/survey.ts';
import { clockRuns, readBuiltin } from '../../plant/conditions/evaluate.ts';
import type { Readings } from '../../plant/watches.ts';

/** Replaces `<CDT>`, `<ELAPSED>` and `<HOLDING>` with their present values. The condition's tests keep their order. */
export function withClocksStopped(condition: Condition, now: Readings): Condition {
  const formula = (node: Formula): Formula => {
    if (node.kind === 'builtin') return { kind: 'number', value: readBuiltin(node.name, now) };
    if (node.kind === 'arithmetic') return { ...node, left: formula(node.left), right: formula(node.right) };
    return 'operand' in node ? { ...node, operand: formula(node.operand) } : node;
  };

  const convert = (part: Condition): Condition => {
    switch (part.kind) {
      case 'not':
        return { ...part, operand: convert(part.operand) };
      case 'and':
      case 'or':
      case 'atLeast':
        return { ...part, operands: part.operands.map(convert) };
      case 'state':
        return { ...part, subject: formula(part.subject) };
      case 'order':
        return { ...part, subject: formula(part.subject), limit: formula(part.limit) };
      case 'range':
        return { ...part, subject: formula(part.subject), low: formula(part.low), high: formula(part.high) };
      case 'clock': {
        const { clock, time, wording } = part;
        // A held clock stays held in the aftermath, so the test stays false.
        if (!clockRuns(clock, now)) return { ...part, time: formula(time) };
        const subject = formula({ kind: 'builtin', name: clock });
        return { kind: 'order', operator: '>=', subject, limit: formula(time), wording };
      }
    }
  };

  return surveyCondition(condition).readsClocks ? convert(condition) : condition;
}
