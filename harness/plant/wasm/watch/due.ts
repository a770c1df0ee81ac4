// Emits the code that wakes a watch which reads a clock, since the plant otherwise skips cycles in which nothing
// changes.
import { NEVER } from '../../../core/time.ts';
import { HEADER } from '../../../model/codegen/memory.ts';
import { cycle, header } from '../../../model/codegen/runtime/places.ts';
import { type Code, when } from '../../../model/codegen/wasm/code.ts';
import { f64, i32, plus } from '../../../model/codegen/wasm/instructions.ts';
import { countdownRuns, emitFormula, type WatchScope } from './formula.ts';
import { leavesOf, limitsOf } from './leaves.ts';
import type { FormulaIR, TestIR } from './lower.ts';

const watchesDue = header(HEADER.watchesDue);

/**
 * Wakes the watch a little early, and then in each cycle until the clock is past the limit by more than a test's
 * tolerance.
 */
function dueAtLimit(scope: WatchScope, clock: FormulaIR, limit: FormulaIR): Code {
  return scope.locals.borrow('f64', (cycles) => [
    cycles.set(
      f64.mul(
        f64.sub(emitFormula(scope, limit), emitFormula(scope, clock)),
        f64.of(1e6 / scope.timebase.cycleMicroseconds),
      ),
    ),
    when(f64.gt(cycles.get, f64.of(-2)), [
      cycles.set(f64.min(f64.max(f64.sub(cycles.get, f64.of(2)), f64.of(1)), f64.of(NEVER))),
      watchesDue.set(i32.min(watchesDue.get, i32.add(cycle.get, i32.truncate(cycles.get)))),
    ]),
  ]);
}

/**
 * Keeps the plant from skipping a cycle in which time alone could change a test. For a clock against a plain limit,
 * that cycle can be computed. For any other use of a clock, or if the margin is wanted, it is the next cycle.
 */
export function emitDue(scope: WatchScope, test: TestIR, wanted: 'truth' | 'margin'): Code {
  const clocks = leavesOf(test).flatMap((leaf) =>
    leaf.kind === 'builtin' && leaf.name !== 'HOLDING' ? [leaf.name] : [],
  );
  if (clocks.length === 0) return [];
  const plain =
    wanted === 'truth' && clocks.length === 1 && test.subject.kind === 'builtin' && test.subject.name !== 'HOLDING';
  const due = plain
    ? limitsOf(test).map((limit) => dueAtLimit(scope, test.subject, limit))
    : watchesDue.set(plus(cycle.get, 1));
  return clocks.includes('ELAPSED') ? due : when(countdownRuns, due);
}
