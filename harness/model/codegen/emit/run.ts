import { at } from '../../../core/at.ts';
import { type Code, when } from '../wasm/code.ts';
import { f64, i32 } from '../wasm/instructions.ts';
import type { Local } from '../wasm/locals.ts';
import { TRAP } from '../memory.ts';
import type { ShapedSegment } from '../../schedule/shape.ts';
import { type LiveCell, liveCell } from './cell.ts';
import { FiniteChecks } from './finite.ts';
import type { NodeScope } from './scope.ts';

/** What the code of one segment's run can refer to. */
export class Run {
  readonly scope: NodeScope;
  readonly cells: readonly LiveCell[];
  /** Whether a CMOD's next run could change anything even if no input does. */
  readonly awake: Local;
  /** The number of the statement being emitted. */
  site = 0;
  readonly unchecked: FiniteChecks;
  readonly #period: ShapedSegment['period'];

  constructor(scope: NodeScope, segment: ShapedSegment) {
    this.scope = scope;
    this.unchecked = new FiniteChecks(scope);
    this.#period = segment.period;
    this.cells = segment.cells.map((cell) => liveCell(scope, cell));
    this.awake = scope.variable('i32');
  }

  cell(number: number): LiveCell {
    return at(this.cells, number);
  }

  get stayAwake(): Code {
    return this.awake.set(i32.of(1));
  }

  period(measure: 'cycles' | 'seconds'): Code {
    if (!this.#period) throw new Error('only a CMOD has a period');
    return this.scope.operand(this.#period[measure]);
  }

  /** Ends the run at the present statement, or at an earlier one whose value turns out not to have been finite. */
  fault(kind: number, value?: Code, detail?: Code): Code {
    return [this.unchecked.blame(), this.scope.fault(this.site, kind, value, detail)];
  }

  /** The value, once it is known to be finite. */
  finite(value: Code): Code {
    return this.scope.locals.borrow('f64', (checked) => [
      when(i32.isZero(f64.isFinite(checked.tee(value))), this.fault(TRAP.notFinite, checked.get)),
      checked.get,
    ]);
  }
}
