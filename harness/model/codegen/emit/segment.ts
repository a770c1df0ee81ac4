import { NEVER } from '../../../core/time.ts';
import { block, choose, type Code, type Label, select, when } from '../wasm/code.ts';
import { i32, plus } from '../wasm/instructions.ts';
import { CLOCK } from '../memory.ts';
import type { ShapedSegment, Step } from '../../schedule/shape.ts';
import { secondsOf } from '../runtime/places.ts';
import { IntegralCode } from './integral.ts';
import { count, markProbe } from './probes.ts';
import { Run } from './run.ts';
import type { NodeScope } from './scope.ts';
import { emitStep } from './step.ts';

/** Each fault repeats the checks that were put off, so they must stay few. */
const MAX_UNCHECKED = 8;

type Integrals = ReadonlyMap<number, IntegralCode>;

const jumpOf = (step: Step): number | undefined =>
  step.kind === 'if' ? jumpOf(step.then) : step.kind === 'jump' ? step.label : undefined;
const updatesOf = (segment: ShapedSegment) => segment.statements.filter((step) => step.kind === 'update');

/** Jumps only go forward, so each label is the end of a block that holds all the statements before it. */
function emitStatements(
  run: Run,
  segment: ShapedSegment,
  steps: readonly Step[],
  start: number,
  integrals: Integrals,
): Code {
  const labels = new Map<number, Label>();
  for (const step of steps) if (step.kind === 'label') labels.set(step.label, Symbol());
  let code: Code[] = [];
  steps.forEach((step, offset) => {
    const index = start + offset;
    run.site = segment.site + index;
    code.push(run.unchecked.check(step.kind === 'label' || jumpOf(step) !== undefined ? 0 : MAX_UNCHECKED));
    code.push(markProbe(run.scope, segment, index));
    const before = code;
    if (step.kind === 'label') code = [block(() => before, undefined, labels.get(step.label))];
    else code.push(step.kind === 'integrate' ? (integrals.get(index)?.statement() ?? []) : emitStep(run, step, labels));
  });
  return [code, markProbe(run.scope, segment), run.unchecked.check()];
}

/** Given each statement in turn, says whether no jump is still on its way. */
function betweenJumps(): (step: Step) => boolean {
  const ahead = new Set<number>();
  return (step) => {
    const label = jumpOf(step);
    if (label !== undefined) ahead.add(label);
    if (step.kind === 'label') ahead.delete(step.label);
    return ahead.size === 0;
  };
}

function advanceIntegrals(run: Run, segment: ShapedSegment, integrals: Integrals): Code {
  if (integrals.size === 0 || segment.clock === undefined) return [];
  const { scope } = run;
  const [cycles, seconds] = [scope.variable('i32'), scope.variable('f64')];
  const advanceBy = (elapsed: Code) => [
    seconds.set(elapsed),
    scope.inPieces([...integrals], (piece) =>
      piece.map(([index, integral]) => {
        run.site = segment.site + index;
        return integral.advance(seconds.get);
      }),
    ),
  ];
  // Each was clamped when it last ran, unless its own segment then assigned it.
  const mayNeedClamping = segment.statements.some((step) => step.kind === 'integrate' && step.lastValue !== undefined);
  const lastRun = scope.state('i32', segment.clock + CLOCK.lastRun).get;
  const elapsed = choose(
    'f64',
    i32.eq(cycles.get, run.period('cycles')),
    run.period('seconds'),
    secondsOf(cycles.get, scope.target.options.timebase.cycleMicroseconds),
  );
  return [
    cycles.set(i32.sub(scope.now, lastRun)),
    when(mayNeedClamping ? i32.ge(lastRun, i32.of(0)) : cycles.get, advanceBy(elapsed)),
  ];
}

function setNextRun(run: Run, segment: ShapedSegment): Code {
  if (segment.clock === undefined) return [];
  const { scope } = run;
  const due = scope.state('i32', segment.clock + CLOCK.due);
  const onGrid = segment.period ? i32.add(scope.now, run.period('cycles')) : i32.of(NEVER);
  return [
    scope.state('i32', segment.clock + CLOCK.lastRun).set(scope.now),
    due.set(segment.restless ? onGrid : select(run.awake.get, onGrid, i32.of(NEVER))),
    updatesOf(segment).map(({ active, allowed }) =>
      when(scope.state('i32', active).get, due.set(i32.min(due.get, scope.state('i32', allowed).get))),
    ),
  ];
}

function emitRun(scope: NodeScope, segment: ShapedSegment): Code {
  const run = new Run(scope, segment);
  const steps = segment.statements.flatMap((step, index) => (step.kind === 'integrate' ? [{ step, index }] : []));
  const integrals = new Map(steps.map(({ step, index }) => [index, new IntegralCode(run, step)]));
  const integrated = new Set(steps.map(({ step }) => step.cell));
  const forEach = <Item>(items: readonly Item[], emit: (item: Item, index: number) => Code) =>
    scope.inPieces(items, (piece, start) => piece.map((item, offset) => emit(item, start + offset)));
  return [
    markProbe(scope, segment),
    count(scope, segment, 'runs'),
    run.awake.set(i32.of(0)),
    forEach(run.cells, ({ begin }) => begin),
    advanceIntegrals(run, segment, integrals),
    forEach([...integrals.values()], (integral) => integral.begin()),
    scope.inPieces(
      segment.statements,
      (piece, start) => emitStatements(run, segment, piece, start, integrals),
      betweenJumps(),
    ),
    forEach([...integrals.values()], (integral) => integral.finish()),
    forEach(segment.cells, ({ output }, cell) =>
      run.cell(cell).finish(segment.period && output?.carried && !integrated.has(cell) ? run.stayAwake : undefined),
    ),
    setNextRun(run, segment),
    segment.restless ? [] : count(scope, segment, 'sleeps', i32.isZero(run.awake.get)),
  ];
}

/** Takes a queued segment off its node's mask and runs it, after `countRun`, unless it must wait for the next cycle. */
export function emitTurn(scope: NodeScope, segment: ShapedSegment, countRun: Code): Code {
  const { clock, bit, stirBit } = segment;
  const activate = updatesOf(segment).map(({ active }) => scope.state('i32', active).set(i32.of(1)));
  const run = [countRun, emitRun(scope, segment)];
  return [
    stirBit === 0 ? [] : when(i32.and(scope.mask.get, i32.of(stirBit)), activate),
    scope.mask.set(i32.and(scope.mask.get, i32.of(~(bit | stirBit)))),
    segment.oncePerCycle && clock !== undefined
      ? when(
          i32.eq(scope.state('i32', clock + CLOCK.lastRun).get, scope.now),
          scope.state('i32', clock + CLOCK.due).set(plus(scope.now, 1)),
          run,
        )
      : run,
  ];
}
