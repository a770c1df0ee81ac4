// Emits the code that evaluates a formula in a watch.
import type { Timebase } from '../../../core/time.ts';
import { COUNTDOWN, HEADER } from '../../../model/codegen/memory.ts';
import { cycle, failureOf, header, headerDouble, secondsOf } from '../../../model/codegen/runtime/places.ts';
import { choose, type Code } from '../../../model/codegen/wasm/code.ts';
import { f64, i32 } from '../../../model/codegen/wasm/instructions.ts';
import type { Locals } from '../../../model/codegen/wasm/locals.ts';
import type { Callable } from '../../../model/codegen/wasm/module.ts';
import type { FormulaIR } from './lower.ts';

/** What the code of one watch can refer to. */
export interface WatchScope {
  readonly locals: Locals;
  readonly record: Code;
  /** Only a watch that raises to a power has this. */
  readonly power: Callable | undefined;
  readonly timebase: Timebase;
  readonly failures: number;
}

const ARITHMETIC = { '+': f64.add, '-': f64.sub, '*': f64.mul, '/': f64.div };

const countdownIs = (state: number) => i32.eq(header(HEADER.countdownState).get, i32.of(state));
/** Whether the countdown is running. */
export const countdownRuns = countdownIs(COUNTDOWN.running);

function countdownTime({ cycleMicroseconds }: Timebase): Code {
  const cyclesRun = i32.mul(countdownRuns, i32.sub(cycle.get, header(HEADER.countdownSince).get));
  return f64.div(
    f64.add(headerDouble(HEADER.countdownBase).get, f64.mul(f64.fromSigned(cyclesRun), f64.of(cycleMicroseconds))),
    f64.of(1e6),
  );
}

/** Leaves the value of a formula on the stack, as a double. */
export function emitFormula(scope: WatchScope, formula: FormulaIR): Code {
  switch (formula.kind) {
    case 'stored':
      return f64.at(scope.record, formula.place).get;
    case 'variable': {
      const address = i32.at(scope.record, formula.place).get;
      const seen = formula.discrete ? f64.fromSigned(i32.at(address).get) : f64.at(address).get;
      const failure = failureOf(scope.failures, address);
      return formula.actual ? choose('f64', failure.mode.get, failure.truth.get, seen) : seen;
    }
    case 'builtin':
      if (formula.name === 'HOLDING') return f64.fromSigned(countdownIs(COUNTDOWN.held));
      return formula.name === 'CDT'
        ? countdownTime(scope.timebase)
        : secondsOf(cycle.get, scope.timebase.cycleMicroseconds);
    case 'negate':
    case 'abs':
      return f64[formula.kind](emitFormula(scope, formula.operand));
    case 'chain':
      return formula.rest.reduce(
        (left, [operator, right]) =>
          (operator === '**' ? scope.power! : ARITHMETIC[operator])(left, emitFormula(scope, right)),
        emitFormula(scope, formula.first),
      );
  }
}

/** Emits a test of whether a discrete is ON. It avoids a conversion to a double where it can. */
export function emitIsOn(scope: WatchScope, formula: FormulaIR): Code {
  if (formula.kind === 'variable' && formula.discrete && !formula.actual)
    return i32.at(i32.at(scope.record, formula.place).get).get;
  return f64.ne(emitFormula(scope, formula), f64.of(0));
}

/** Tells whether a formula does arithmetic, and so may give a value that is not finite. */
export function canOverflow(formula: FormulaIR): boolean {
  return formula.kind === 'chain' || ('operand' in formula && canOverflow(formula.operand));
}
