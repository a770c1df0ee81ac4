import type { Scalar } from '../check/plant.ts';
import type { SectionBody, SectionSegment } from '../check/wired.ts';
import { at } from '../../core/at.ts';
import type { Timebase } from '../../core/time.ts';
import type { FlowPlace } from '../codegen/compiled.ts';
import type { Operand } from '../schedule/shape.ts';
import type { FormCell, FormOperandKind, FormOutput, FormTimer, SectionForms } from './form.ts';
import { type CellKey, keyOf, type Usage } from './usage.ts';

/** What the segments of one section add to as they are formed. */
export interface SectionDraft {
  readonly body: SectionBody;
  readonly timebase: Timebase;
  /** The first element of each array, when they lie end to end. */
  readonly arrayStarts: readonly number[];
  readonly operands: number[];
  readonly tables: SectionForms['tables'][number][];
  readonly flows: FlowPlace[];
}

/** Finds a variable's place in a list, which for a long segment may be very long. */
function placesIn(ids: readonly number[]): (id: number) => number {
  const places = ids.length < 32 ? undefined : new Map(ids.map((id, place) => [id, place]));
  return (id) => {
    const place = places ? (places.get(id) ?? -1) : ids.indexOf(id);
    if (place < 0) throw new Error('a segment uses a variable that the checker did not list');
    return place;
  };
}

/** One segment while it is being formed: its operands, its state, and its variables and locals in the order that it meets them. */
export class FormDraft {
  readonly section: SectionDraft;
  readonly segment: SectionSegment;
  readonly usage: Usage;
  readonly kinds: FormOperandKind[] = [];
  readonly cells: FormCell[] = [];
  readonly outputs: FormOutput[];
  readonly timers: FormTimer[] = [];
  stateSize = 0;
  readonly #numbers = new Map<CellKey, number>();
  readonly #inputPlace: (id: number) => number;
  readonly #outputPlace: (id: number) => number;

  constructor(section: SectionDraft, segment: SectionSegment, usage: Usage) {
    this.section = section;
    this.segment = segment;
    this.usage = usage;
    this.outputs = segment.outputs.map(() => ({}));
    this.#inputPlace = placesIn(segment.inputs);
    this.#outputPlace = placesIn(segment.outputs);
  }

  operand(kind: FormOperandKind, value: number): Operand {
    this.section.operands.push(value);
    return this.kinds.push(kind) - 1;
  }

  /** Eight bytes of the frame, 0 at first. */
  reserve(): number {
    return (this.stateSize += 8) - 8;
  }

  cellOf(scalar: Scalar): number {
    const key = keyOf(scalar);
    let number = this.#numbers.get(key);
    if (number === undefined) this.#numbers.set(key, (number = this.cells.push(this.#cell(scalar)) - 1));
    return number;
  }

  outputOf(scalar: Scalar): FormOutput | undefined {
    return scalar.kind === 'variable' ? this.outputs[this.#outputPlace(scalar.variable)] : undefined;
  }

  /** Returns its number among the segment's timers. */
  addTimer(scalar: Scalar, tap?: FormTimer['tap']): number {
    const local = scalar.kind === 'local' ? at(this.cells, this.cellOf(scalar)) : undefined;
    const target =
      local?.frame === undefined
        ? { output: this.#outputPlace(keyOf(scalar)) }
        : { frame: local.frame, discrete: local.discrete };
    return this.timers.push(tap ? { target, tap } : { target }) - 1;
  }

  isDiscrete(scalar: Scalar): boolean {
    const { variables } = this.section.body;
    return (
      (scalar.kind === 'variable' ? at(variables, scalar.variable) : at(this.segment.locals, scalar.local)).type === 'D'
    );
  }

  #cell(scalar: Scalar): FormCell {
    const key = keyOf(scalar);
    const { readFirst, assigned, certain, delayed } = this.usage;
    const [carried, isDelayed] = [readFirst.has(key), delayed.includes(key)];
    const isOutput = isDelayed || assigned.has(key);
    return {
      discrete: this.isDiscrete(scalar),
      link: key < 0 ? undefined : isOutput ? ~this.#outputPlace(key) : this.#inputPlace(key),
      frame: key < 0 && (carried || isDelayed) ? this.reserve() : undefined,
      output: isOutput ? { kept: isDelayed || carried || !certain.has(key), carried } : undefined,
    };
  }
}
