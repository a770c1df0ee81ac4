// Expands each `INTGRL` into plain steps. This is the only place that knows Euler's method: a run first advances the
// integral at the rate that the last run held, then computes a new rate, and at its end holds that rate for the next.
import { at } from '../../core/at.ts';
import type { Timebase } from '../../core/time.ts';
import type { Comparison } from '../check/plant.ts';
import type { Assign, Cell, ChainOperator, SegmentIR, Step, Value } from './ir.ts';
import type { CachedSegment, Integral } from './section-ir.ts';

type CellValue = Extract<Value, { kind: 'cell' }>;

const ZERO: Value = { kind: 'literal', value: 0 };

const apply = (first: Value, operator: ChainOperator, right: Value): Value => ({
  kind: 'chain',
  first,
  rest: [[operator, right]],
});
const compare = (left: Value, operator: Comparison, right: Value): Value => ({
  kind: 'compare',
  operator,
  left,
  right,
});
const choose = (test: Value, on: Value, off: Value): Value => ({ kind: 'switch', discrete: false, test, on, off });
const assign = ({ cell }: CellValue, value: Value, trap?: Assign['trap']): Step => ({
  kind: 'assign',
  cell,
  value,
  trap,
});
const when = (test: Value, then: Step): Step => ({ kind: 'if', test, then });
const sequence = (...steps: (Step | undefined)[]): Step => ({
  kind: 'sequence',
  steps: steps.filter((step) => step !== undefined),
});

/** The cells of a segment, to which its integrals add their own. */
class Cells {
  readonly all: Cell[];
  stateSize: number;

  constructor({ cells, stateSize }: CachedSegment) {
    this.all = [...cells];
    this.stateSize = stateSize;
  }

  /** A double for the length of one run. */
  temporary(): CellValue {
    return this.#add({
      discrete: false,
      port: undefined,
      state: undefined,
      assigned: { needsOld: false, keepsActive: false },
    });
  }

  /** A double that one run leaves for the next. */
  held(): CellValue {
    const state = (this.stateSize += 8) - 8;
    return this.#add({ discrete: false, port: undefined, state, assigned: { needsOld: true, keepsActive: false } });
  }

  #add(cell: Cell): CellValue {
    return { kind: 'cell', cell: this.all.push(cell) - 1 };
  }
}

/**
 * A limit that is no constant is held, because the next run advances the integral before it computes the limit again.
 */
function limitOf(stated: Value | undefined, cells: Cells): { value?: Value; hold?: Step } {
  if (!stated) return {};
  if (stated.kind === 'number') return { value: stated };
  const held = cells.held();
  return { value: held, hold: assign(held, stated, 'notFinite') };
}

/** An integral is `contested` if any other statement can assign it. */
function expand(integral: Integral, contested: boolean, period: Value, { refinement }: Timebase, cells: Cells) {
  const x: CellValue = { kind: 'cell', cell: integral.cell };
  const [heldRate, lastValue] = [cells.held(), contested ? cells.held() : undefined];
  const [rate, advanced] = [cells.temporary(), cells.temporary()];
  const [low, high] = [limitOf(integral.low, cells), limitOf(integral.high, cells)];
  const isLimited = (low.value ?? high.value) !== undefined;
  const limited = (value: Value): Value =>
    isLimited ? { kind: 'limit', x: value, low: low.value, high: high.value } : value;
  const eulerStep = (slope: Value, seconds: Value) => limited(apply(x, '+', apply(slope, '*', seconds)));

  // An integral that was set from elsewhere does not advance in its next run. A command says so by clearing the held
  // rate and the last value. Another statement cannot, so a contested integral is compared with its last value.
  const undisturbed = lastValue ? compare(lastValue, '=', x) : compare(heldRate, '!=', ZERO);
  const move = eulerStep(heldRate, { kind: 'clock', reading: 'elapsed' });
  const prologue = sequence(
    when(
      // Its own segment may have left a contested integral beyond a limit, so that one is limited again at once.
      { kind: 'clock', reading: contested ? 'hasRun' : 'timeHasPassed' },
      when(
        { kind: 'likely', operand: undisturbed },
        assign(x, move, low.value && high.value ? undefined : 'notFinite'),
      ),
    ),
    assign(advanced, x),
  );

  // DELTA is judged by the T that the model states, so that shorter steps keep the same dead band.
  const statedStep = apply(apply(rate, '*', period), '*', { kind: 'literal', value: refinement });
  const isSlight = integral.delta && compare({ kind: 'call', name: 'ABS', args: [statedStep] }, '<', integral.delta);
  const checkLimits =
    low.value && high.value && (low.hold ?? high.hold)
      ? when(compare(low.value, '>', high.value), { kind: 'trap', trap: 'limits', value: low.value })
      : undefined;
  const statement = sequence(
    assign(rate, integral.rate, integral.rateIsFinite ? undefined : 'rateNotFinite'),
    isSlight && assign(rate, choose(isSlight, ZERO, rate)),
    low.hold,
    high.hold,
    checkLimits,
    isLimited ? assign(x, limited(x)) : undefined,
  );

  // A rate that cannot move the value is held as 0. It then does not matter how long it is until the next run.
  const canMove: Value = { kind: 'conservative', operand: compare(eulerStep(rate, period), '!=', x) };
  const epilogue = sequence(
    assign(heldRate, ZERO),
    when(canMove, sequence(assign(heldRate, rate), { kind: 'stayActive' })),
    when(compare(x, '!=', advanced), { kind: 'stayActive' }),
    lastValue && assign(lastValue, x),
  );
  return { prologue, statement, epilogue, heldRate, lastValue };
}

/** `sharedOutputs` are the indices of the segment's outputs that another segment assigns too. */
export function expandIntegrals(
  segment: CachedSegment,
  sharedOutputs: readonly number[],
  timebase: Timebase,
): SegmentIR {
  const cells = new Cells(segment);
  const outputs = [...segment.outputs];
  const prologue: SegmentIR['prologue'][number][] = [];
  const epilogue: Step[] = [];
  const integrals: number[] = [];

  const statements = segment.statements.map((step, statement) => {
    if (step.kind !== 'integrate') return step;
    if (!segment.period) throw new Error('the checker let an INTGRL stand outside a CMOD');
    const cell = at(cells.all, step.cell);
    const output = cell.port === undefined ? undefined : ~cell.port;
    const contested = step.contested || (output !== undefined && sharedOutputs.includes(output));
    const parts = expand(step, contested, { kind: 'number', operand: segment.period.seconds }, timebase, cells);

    // The epilogue decides whether an integral keeps its segment active.
    cells.all[step.cell] = { ...cell, assigned: { needsOld: true, keepsActive: false } };
    const stateOf = (held: CellValue | undefined) => held && at(cells.all, held.cell).state;
    if (output !== undefined)
      outputs[output] = { ...outputs[output], rate: stateOf(parts.heldRate), lastValue: stateOf(parts.lastValue) };
    prologue.push({ statement, step: parts.prologue });
    epilogue.push(parts.epilogue);
    integrals.push(step.cell);
    return parts.statement;
  });
  return {
    ...segment,
    stateSize: cells.stateSize,
    cells: cells.all,
    outputs,
    prologue,
    statements,
    epilogue,
    integrals,
  };
}
