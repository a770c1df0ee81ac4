// Emits the code that measures a condition's margin. It must agree with `conditions/margin.ts`.
import { block, branchIf, choose, type Code, repeatWhile, select, when } from '../../../model/codegen/wasm/code.ts';
import { f64, i32, increase, plus, type Slot } from '../../../model/codegen/wasm/instructions.ts';
import { emitDue } from './due.ts';
import { canOverflow, countdownRuns, emitFormula, emitIsOn, type WatchScope } from './formula.ts';
import { MARGIN, type ConditionIR, type FormulaIR, type TestIR } from './lower.ts';

/** A margin, the test that gave it, and the value of that test's subject. A margin of NaN is ignored. */
export interface Measure {
  readonly margin: Slot;
  readonly test: Slot;
  readonly value: Slot;
}

/** The measure that is stored at a place in a record. */
export function measureAt(base: Code, place: number): Measure {
  return {
    margin: f64.at(base, place + MARGIN.margin),
    test: i32.at(base, place + MARGIN.test),
    value: f64.at(base, place + MARGIN.value),
  };
}

/** Copies all three fields. */
export const copyMeasure = (to: Measure, from: Measure): Code => [
  to.margin.set(from.margin.get),
  to.test.set(from.test.get),
  to.value.set(from.value.get),
];

/** Lends a measure in locals to the code that `use` builds. */
export function withMeasure({ locals }: WatchScope, use: (measure: Measure) => Code): Code {
  return locals.borrow('f64', (margin) =>
    locals.borrow('f64', (value) => locals.borrow('i32', (test) => use({ margin, value, test }))),
  );
}

function marginOf(scope: WatchScope, test: TestIR, subject: Code): Code {
  const above = (limit: FormulaIR) => f64.sub(subject, finiteOrNaN(scope, limit));
  switch (test.kind) {
    case 'state':
      return select(
        i32.eq(emitIsOn(scope, test.subject), i32.of(Number(test.on))),
        f64.of(Infinity),
        f64.of(-Infinity),
      );
    case 'range':
      return f64.min(above(test.low), f64.sub(finiteOrNaN(scope, test.high), subject));
    case 'clock':
      return test.countdown ? choose('f64', countdownRuns, above(test.time), f64.of(-Infinity)) : above(test.time);
    case 'order':
      if (test.operator.startsWith('>')) return above(test.limit);
      if (test.operator.startsWith('<')) return f64.sub(finiteOrNaN(scope, test.limit), subject);
      return test.operator === '=' ? f64.negate(f64.abs(above(test.limit))) : f64.abs(above(test.limit));
  }
}

function finiteOrNaN(scope: WatchScope, formula: FormulaIR): Code {
  const value = emitFormula(scope, formula);
  if (!canOverflow(formula)) return value;
  return scope.locals.borrow('f64', (held) => choose('f64', f64.isFinite(held.tee(value)), held.get, f64.of(NaN)));
}

/** Picks the operand with the `count`-th greatest margin. Ties go to the one that is written first. */
function emitRanked(
  scope: WatchScope,
  { count, operands, scratch }: Extract<ConditionIR, { kind: 'atLeast' }>,
  into: Measure,
): Code {
  const { locals, record } = scope;
  const [candidate, rival, ahead] = [locals.add('i32'), locals.add('i32'), locals.add('i32')];
  const [own, other] = [measureAt(candidate.get, scratch), measureAt(rival.get, scratch)];
  const forEachOperand = (pointer: Slot, body: Code) => [
    pointer.set(record),
    repeatWhile(i32.lt(pointer.get, plus(record, operands.length * MARGIN.size)), [
      body,
      increase(pointer, MARGIN.size),
    ]),
  ];
  const isAhead = i32.or(
    f64.gt(other.margin.get, own.margin.get),
    i32.and(f64.eq(other.margin.get, own.margin.get), i32.lt(rival.get, candidate.get)),
  );
  return [
    operands.map((operand, index) => {
      const measure = measureAt(record, scratch + index * MARGIN.size);
      return [
        emitMargin(scope, operand, measure),
        when(f64.ne(measure.margin.get, measure.margin.get), measure.margin.set(f64.of(-Infinity))),
      ];
    }),
    into.margin.set(f64.of(count > 0 ? -Infinity : Infinity)),
    forEachOperand(candidate, [
      ahead.set(i32.of(0)),
      forEachOperand(rival, ahead.set(i32.add(ahead.get, isAhead))),
      when(i32.eq(ahead.get, i32.of(count - 1)), copyMeasure(into, own)),
    ]),
  ];
}

/** Computes the condition's margin, and leaves it in `into`. */
export function emitMargin(scope: WatchScope, condition: ConditionIR, into: Measure): Code {
  switch (condition.kind) {
    case 'not':
      return [emitMargin(scope, condition.operand, into), into.margin.set(f64.negate(into.margin.get))];
    case 'and':
    case 'or': {
      const [beats, unbeatable] = condition.kind === 'and' ? [f64.lt, -Infinity] : [f64.gt, Infinity];
      const { margin } = into;
      return block((settled) =>
        condition.operands.map((operand, index) =>
          index === 0
            ? emitMargin(scope, operand, into)
            : withMeasure(scope, (next) => [
                branchIf(settled, f64.eq(margin.get, f64.of(unbeatable))),
                emitMargin(scope, operand, next),
                when(
                  i32.or(beats(next.margin.get, margin.get), f64.ne(margin.get, margin.get)),
                  copyMeasure(into, next),
                ),
              ]),
        ),
      );
    }
    case 'atLeast':
      return emitRanked(scope, condition, into);
    case 'state':
    case 'order':
    case 'range':
    case 'clock':
      return [
        emitDue(scope, condition, 'margin'),
        into.test.set(i32.of(condition.test)),
        into.value.set(finiteOrNaN(scope, condition.subject)),
        into.margin.set(marginOf(scope, condition, into.value.get)),
      ];
  }
}
