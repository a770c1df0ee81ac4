// Emits the code that decides whether a condition is true. It must agree with `conditions/evaluate.ts`.
import type { Comparison } from '../../../model/check/plant.ts';
import { EQUAL_SHARE, EQUAL_TO_ZERO } from '../../../core/arithmetic.ts';
import { block, branch, branchIf, choose, type Code, type Label, when } from '../../../model/codegen/wasm/code.ts';
import { f64, i32 } from '../../../model/codegen/wasm/instructions.ts';
import { emitDue } from './due.ts';
import { canOverflow, countdownRuns, emitFormula, emitIsOn, type WatchScope } from './formula.ts';
import type { ConditionIR, FormulaIR, TestIR } from './lower.ts';

/** Tests whether `left` is greater by more than rounding error, as `nearlyEqual` defines it. */
function exceeds(left: Code, right: Code): Code {
  const gap = f64.sub(left, right);
  const beyond = (value: Code) => f64.gt(gap, f64.mul(f64.abs(value), f64.of(EQUAL_SHARE)));
  const neitherIsZero = i32.and(f64.ne(left, f64.of(0)), f64.ne(right, f64.of(0)));
  const isApart = i32.and(
    i32.and(beyond(left), beyond(right)),
    i32.or(f64.gt(gap, f64.of(EQUAL_TO_ZERO)), neitherIsZero),
  );
  return choose('i32', f64.gt(gap, f64.of(0)), isApart, i32.of(0));
}

function compare(operator: Comparison, left: Code, right: Code): Code {
  switch (operator) {
    case '>':
      return exceeds(left, right);
    case '<':
      return exceeds(right, left);
    case '!=':
      return i32.or(exceeds(left, right), exceeds(right, left));
    case '<=':
      return i32.isZero(compare('>', left, right));
    case '>=':
      return i32.isZero(compare('<', left, right));
    case '=':
      return i32.isZero(compare('!=', left, right));
  }
}

function emitTest(scope: WatchScope, test: TestIR, broken: Label): Code {
  const withValue = (formula: FormulaIR, use: (value: Code) => Code) =>
    scope.locals.borrow('f64', (value) => [
      value.set(emitFormula(scope, formula)),
      canOverflow(formula) ? branchIf(broken, i32.isZero(f64.isFinite(value.get))) : [],
      use(value.get),
    ]);

  switch (test.kind) {
    case 'state':
      return i32.eq(emitIsOn(scope, test.subject), i32.of(Number(test.on)));
    case 'order':
      return withValue(test.subject, (subject) =>
        withValue(test.limit, (limit) => compare(test.operator, subject, limit)),
      );
    case 'range':
      return withValue(test.subject, (subject) =>
        withValue(test.low, (low) =>
          withValue(test.high, (high) => [
            branchIf(broken, exceeds(low, high)),
            i32.and(compare('>=', subject, low), compare('<=', subject, high)),
          ]),
        ),
      );
    case 'clock':
      return withValue(test.subject, (reading) =>
        withValue(test.time, (time) =>
          i32.and(test.countdown ? countdownRuns : i32.of(1), compare('>=', reading, time)),
        ),
      );
  }
}

/**
 * The code gives 1 or 0, and reads from the left only until that is decided. A formula that is not finite, or an empty
 * range, branches to `broken`.
 */
export function emitTruth(scope: WatchScope, condition: ConditionIR, broken: Label): Code {
  const truthOf = (operand: ConditionIR) => emitTruth(scope, operand, broken);
  switch (condition.kind) {
    case 'not':
      return i32.isZero(truthOf(condition.operand));
    case 'and':
    case 'or': {
      const decisive = Number(condition.kind === 'or');
      const decides = (operand: ConditionIR) => i32.eq(truthOf(operand), i32.of(decisive));
      return block(
        (decided) => [
          condition.operands.map((operand) => when(decides(operand), [i32.of(decisive), branch(decided)])),
          i32.of(1 - decisive),
        ],
        'i32',
      );
    }
    case 'atLeast': {
      const { count, operands } = condition;
      return scope.locals.borrow('i32', (votes) => [
        votes.set(i32.of(0)),
        block((decided) =>
          operands.map((operand, index) => [
            branchIf(
              decided,
              i32.or(i32.ge(votes.get, i32.of(count)), i32.lt(votes.get, i32.of(count - (operands.length - index)))),
            ),
            votes.set(i32.add(votes.get, truthOf(operand))),
          ]),
        ),
        i32.ge(votes.get, i32.of(count)),
      ]);
    }
    case 'state':
    case 'order':
    case 'range':
    case 'clock':
      return [emitDue(scope, condition, 'truth'), emitTest(scope, condition, broken)];
  }
}
