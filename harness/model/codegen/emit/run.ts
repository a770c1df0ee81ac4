// Gives the code of steps and values access to the segment that is running.
import { at } from '../../../core/at.ts';
import type { Operand, StateOffset } from '../../lower/ir.ts';
import { type KernelSegment, nodeOperand } from '../../schedule/kernel.ts';
import { TRAP } from '../memory.ts';
import { type Code, type WasmType, when } from '../wasm/code.ts';
import { f64, i32, type Slot } from '../wasm/instructions.ts';
import type { Local } from '../wasm/locals.ts';
import { type CellCode, cellCodeOf } from './cell.ts';
import type { NodeScope } from './scope.ts';

/** What the code of one run of a segment can refer to. Its methods take the numbers of the segment's IR. */
export class Run {
  readonly scope: NodeScope;
  readonly segment: KernelSegment;
  readonly cells: readonly CellCode[];
  /** Is 1 once it is known that the segment's next run could change something, even if no input does. */
  readonly active: Local;
  /** The number of the statement whose code is being written. */
  statement = 0;

  constructor(scope: NodeScope, segment: KernelSegment) {
    this.scope = scope;
    this.segment = segment;
    this.cells = segment.cells.map((cell) => cellCodeOf(scope, cell));
    this.active = scope.temporary('i32');
  }

  cell(number: number): CellCode {
    return at(this.cells, number);
  }

  operand(operand: Operand): Code {
    return this.scope.operand(nodeOperand(this.segment, operand));
  }

  state(type: WasmType, offset: StateOffset): Slot {
    return this.scope.inFrame(type, this.segment.firstState + offset);
  }

  /** One field of the segment's `CLOCK`. */
  clock(field: number): Slot {
    if (this.segment.clock === undefined) throw new Error('this segment keeps no time');
    return this.scope.inFrame('i32', this.segment.clock + field);
  }

  period(measure: 'cycles' | 'seconds'): Code {
    if (!this.segment.period) throw new Error('only a CMOD has a period');
    return this.scope.operand(this.segment.period[measure]);
  }

  get stayActive(): Code {
    return this.active.set(i32.of(1));
  }

  /** Ends the simulation, and blames the present statement. */
  trap(kind: number, value?: Code, detail?: Code): Code {
    return this.scope.trap(this.segment.firstSite + this.statement, kind, value, detail);
  }

  /** Gives the value, or traps if it is NaN or infinite. */
  finite(value: Code, kind: number = TRAP.notFinite): Code {
    return this.scope.locals.borrow('f64', (checked) => {
      // This is 0 or NaN. The test needs no constant, and so takes half the instructions of `f64.isFinite`.
      const difference = f64.sub(checked.get, checked.get);
      const isFinite = f64.le(difference, difference);
      return [checked.set(value), when(i32.isZero(isFinite), this.trap(kind, checked.get)), checked.get];
    });
  }
}
