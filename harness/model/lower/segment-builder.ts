// Numbers the operands, cells, timers and state of a segment while its statements are lowered.
import { at } from '../../core/at.ts';
import type { Timebase } from '../../core/time.ts';
import type { Scalar } from '../check/plant.ts';
import type { SectionBody, SectionSegment } from '../check/wired.ts';
import type { Cell, Operand, OperandKind, OutputState, SegmentHeader, StateOffset, Timer } from './ir.ts';
import type { FlowNetwork, LookupTable } from './section-ir.ts';
import { keyOf, type ScalarKey, type Usage } from './usage.ts';

/** The lists that all the segments of one section add to. */
export interface SectionBuilder {
  readonly body: SectionBody;
  readonly timebase: Timebase;
  /** The first element of each array, when the arrays lie end to end. */
  readonly arrayStarts: readonly number[];
  readonly operands: number[];
  readonly tables: LookupTable[];
  readonly flows: FlowNetwork[];
}

/** Finds a variable's index in a list, which for a long segment may be very long. */
function indexIn(ids: readonly number[]): (id: number) => number {
  const indices = ids.length < 32 ? undefined : new Map(ids.map((id, index) => [id, index]));
  return (id) => {
    const index = indices ? (indices.get(id) ?? -1) : ids.indexOf(id);
    if (index < 0) throw new Error('a segment uses a variable that the checker did not list');
    return index;
  };
}

/** Everything is numbered in the order in which it is met, so that segments which are written alike get equal IR. */
export class SegmentBuilder {
  readonly section: SectionBuilder;
  readonly segment: SectionSegment;
  readonly usage: Usage;
  readonly operands: OperandKind[] = [];
  readonly cells: Cell[] = [];
  readonly outputs: OutputState[];
  readonly timers: Timer[] = [];
  readonly updates: SegmentHeader['updates'][number][] = [];
  stateSize = 0;
  readonly #cellNumbers = new Map<ScalarKey, number>();
  readonly #inputIndex: (id: number) => number;
  readonly #outputIndex: (id: number) => number;

  constructor(section: SectionBuilder, segment: SectionSegment, usage: Usage) {
    this.section = section;
    this.segment = segment;
    this.usage = usage;
    this.outputs = segment.outputs.map(() => ({}));
    this.#inputIndex = indexIn(segment.inputs);
    this.#outputIndex = indexIn(segment.outputs);
  }

  /** Adds an operand. Its value goes to the section, and only its kind into the IR. */
  operand(kind: OperandKind, value: number): Operand {
    this.section.operands.push(value);
    return this.operands.push(kind) - 1;
  }

  /** Reserves eight bytes of the segment's state. */
  reserveState(): StateOffset {
    return (this.stateSize += 8) - 8;
  }

  /** The number of the cell that stands for a variable or a local. */
  cellOf(scalar: Scalar): number {
    const key = keyOf(scalar);
    let number = this.#cellNumbers.get(key);
    if (number === undefined) this.#cellNumbers.set(key, (number = this.cells.push(this.#newCell(scalar)) - 1));
    return number;
  }

  /** Undefined for a local. */
  outputOf(scalar: Scalar): OutputState | undefined {
    return scalar.kind === 'variable' ? this.outputs[this.#outputIndex(scalar.variable)] : undefined;
  }

  /** Adds a timer that assigns the scalar, and returns its number. */
  addTimer(scalar: Scalar, tap?: Timer['tap']): number {
    const local = scalar.kind === 'local' ? at(this.cells, this.cellOf(scalar)) : undefined;
    const target =
      local?.state === undefined
        ? { output: this.#outputIndex(keyOf(scalar)) }
        : { state: local.state, discrete: local.discrete };
    return this.timers.push(tap ? { target, tap } : { target }) - 1;
  }

  isDiscrete(scalar: Scalar): boolean {
    const { variables } = this.section.body;
    const { type } =
      scalar.kind === 'variable' ? at(variables, scalar.variable) : at(this.segment.locals, scalar.local);
    return type === 'D';
  }

  #newCell(scalar: Scalar): Cell {
    const key = keyOf(scalar);
    const { readFirst, assigned, certain, delayed } = this.usage;
    const [isReadFirst, isDelayed] = [readFirst.has(key), delayed.includes(key)];
    const isAssigned = isDelayed || assigned.has(key);
    const needsOld = isDelayed || isReadFirst || !certain.has(key);
    return {
      discrete: this.isDiscrete(scalar),
      port: key < 0 ? undefined : isAssigned ? ~this.#outputIndex(key) : this.#inputIndex(key),
      state: key < 0 && (isReadFirst || isDelayed) ? this.reserveState() : undefined,
      assigned: isAssigned ? { needsOld, keepsActive: isReadFirst } : undefined,
    };
  }
}
