// Writes the code of one run of a segment: it loads the cells, takes the steps, stores what changed, and sets the
// clock.
import { NEVER } from '../../../core/time.ts';
import type { Step } from '../../lower/ir.ts';
import type { KernelSegment } from '../../schedule/kernel.ts';
import { CLOCK } from '../memory.ts';
import { block, type Code, type Label, select, when } from '../wasm/code.ts';
import { i32, plus } from '../wasm/instructions.ts';
import { count, markProbe } from './probes.ts';
import { Run } from './run.ts';
import type { NodeScope } from './scope.ts';
import { emitStep } from './step.ts';

/** Jumps only go forward, so each label is the end of a block that holds all the statements before it. */
function emitStatements(run: Run, steps: readonly Step[], start: number): Code {
  const labels = new Map<number, Label>();
  for (const step of steps) if (step.kind === 'label') labels.set(step.label, Symbol());
  let code: Code[] = [];
  steps.forEach((step, offset) => {
    run.statement = start + offset;
    code.push(markProbe(run.scope, run.segment, run.statement), emitStep(run, step, labels));
    const before = code;
    if (step.kind === 'label') code = [block(() => before, undefined, labels.get(step.label))];
  });
  return [code, markProbe(run.scope, run.segment)];
}

/** Gives a function that is shown each statement in turn, and says whether every jump so far has reached its label. */
function betweenJumps(): (step: Step) => boolean {
  const ahead = new Set<number>();
  return (step) => {
    while (step.kind === 'if') step = step.then;
    if (step.kind === 'jump') ahead.add(step.label);
    if (step.kind === 'label') ahead.delete(step.label);
    return ahead.size === 0;
  };
}

/**
 * A CMOD is due again after its `T` if this run left it active. An `UPDATE` that has not converged may be due sooner.
 */
function setClock(run: Run): Code {
  const { scope, segment } = run;
  if (segment.clock === undefined) return [];
  const due = run.clock(CLOCK.due);
  const afterPeriod = segment.period ? i32.add(scope.now, run.period('cycles')) : i32.of(NEVER);
  return [
    run.clock(CLOCK.lastRun).set(scope.now),
    due.set(segment.runsEveryPeriod ? afterPeriod : select(run.active.get, afterPeriod, i32.of(NEVER))),
    segment.ir.updates.map(({ active, allowed }) =>
      when(run.state('i32', active).get, due.set(i32.min(due.get, run.state('i32', allowed).get))),
    ),
  ];
}

function emitRun(run: Run): Code {
  const { scope, segment } = run;
  const { prologue, statements, epilogue } = segment.ir;
  const forEach = <Item>(items: readonly Item[], emit: (item: Item, index: number) => Code) =>
    scope.inPieces(items, (piece, start) => piece.map((item, offset) => emit(item, start + offset)));
  return [
    markProbe(scope, segment),
    count(scope, segment, 'runs'),
    run.active.set(i32.of(0)),
    forEach(run.cells, ({ begin }) => begin),
    forEach(prologue, ({ statement, step }) => {
      run.statement = statement;
      return emitStep(run, step);
    }),
    scope.inPieces(statements, (piece, start) => emitStatements(run, piece, start), betweenJumps()),
    forEach(epilogue, (step) => emitStep(run, step)),
    forEach(segment.cells, ({ output }, cell) =>
      run.cell(cell).finish(segment.period && output?.keepsActive ? run.stayActive : undefined),
    ),
    setClock(run),
    segment.runsEveryPeriod ? [] : count(scope, segment, 'inactive', i32.isZero(run.active.get)),
  ];
}

/**
 * Takes a queued segment off its node's mask and runs it, after `countRun`. A segment marked `,1` that has run in this
 * cycle already is made due in the next one instead.
 */
export function emitTurn(scope: NodeScope, segment: KernelSegment, countRun: Code): Code {
  const { ir, bit, inputBit } = segment;
  const run = new Run(scope, segment);
  const activateUpdates = ir.updates.map(({ active }) => run.state('i32', active).set(i32.of(1)));
  const body = [countRun, emitRun(run)];
  return [
    inputBit === 0 ? [] : when(i32.and(scope.mask.get, i32.of(inputBit)), activateUpdates),
    scope.mask.set(i32.and(scope.mask.get, i32.of(~(bit | inputBit)))),
    ir.oncePerCycle
      ? when(i32.eq(run.clock(CLOCK.lastRun).get, scope.now), run.clock(CLOCK.due).set(plus(scope.now, 1)), body)
      : body,
  ];
}
