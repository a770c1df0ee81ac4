import { at } from '../../core/at.ts';
import { claimMemory } from '../../core/memory.ts';
import type { Form, FormCell, FormOperandKind } from '../lower/form.ts';
import type { Inventory } from './inventory.ts';
import { type FormedSegment, isRestless, operandOf, variableOf } from './segments.ts';
import type { Cell, Operand, OperandKind, Output, ShapedSegment } from './shape.ts';
import type { Node } from './nodes.ts';

/** With more readers than this, a loop over a table is smaller and no slower than code for each. */
const MAX_INLINE_READERS = 4;

const KINDS: Record<FormOperandKind, OperandKind> = {
  number: 'number',
  count: 'count',
  timer: 'count',
  array: 'count',
  flow: 'count',
  element: 'element',
  table: 'table',
  line: 'line',
};

const NO_READERS: Output['outside'] = [];
const NO_LAST_VALUES: PlacedSegment['lastValues'] = [];

/** A segment in its node: all that its shape adds to its form. */
export interface PlacedSegment extends Pick<
  ShapedSegment,
  'bit' | 'stirBit' | 'restless' | 'runCount' | 'probe' | 'cells'
> {
  readonly form: number;
  readonly firstOperand: Operand;
  readonly firstState: number;
  /** For each cell that it integrates and another segment assigns, the place of its value at the end of the last run. */
  readonly lastValues: readonly (readonly [cell: number, offset: number])[];
}

/** One node while it is being shaped: its operands and the state in its frame. */
export class Draft {
  readonly kinds: OperandKind[] = [];
  readonly operands: number[] = [];
  /** For each member. */
  readonly firstTimers: number[] = [];
  stateSize = 0;
  /** The earliest node that it can queue. */
  earliestReader: number;
  readonly #inventory: Inventory;
  readonly #node: number;

  constructor(inventory: Inventory, node: number) {
    this.#inventory = inventory;
    this.#node = this.earliestReader = node;
  }

  operand(kind: OperandKind, value: number): Operand {
    this.kinds.push(kind);
    return this.operands.push(value) - 1;
  }

  /** Gives a place in the frame to each variable that the node is the first to assign, and to each plain input that it alone reads. */
  adoptVariables({ members }: Node): void {
    const { readers, plant } = this.#inventory;
    for (const { wired } of members) {
      for (const output of wired.outputs) this.#adopt(output);
      for (const input of wired.inputs)
        if (readers.starts[input + 1]! - readers.starts[input]! === 1 && !plant.variables[input]!.computed)
          this.#adopt(input);
    }
  }

  place(segment: FormedSegment, form: number, nodeKind: Node['kind']): PlacedSegment {
    claimMemory(undefined, segment.form.cells.length);
    const inventory = this.#inventory;
    const { bit, stirBit, shared } = segment;
    const [firstOperand, firstState] = [this.operands.length, this.#reserve(segment.form.stateSize)];
    const timekeeping = inventory.addTimers(segment, this.#node, firstState);
    this.firstTimers.push(timekeeping.firstTimer);
    segment.form.operands.forEach((kind, operand) =>
      this.operand(KINDS[kind], inventory.resolve(segment, kind, operandOf(segment, operand), timekeeping)),
    );
    const probe = inventory.options.profiling ? inventory.probes.get(segment) : undefined;
    return {
      form,
      firstOperand,
      firstState,
      bit,
      stirBit,
      restless: isRestless(segment) || !inventory.options.skipping,
      runCount: nodeKind === 'strand' ? this.#reserve() : undefined,
      probe: probe === undefined ? undefined : this.operand('count', probe),
      lastValues: shared.length > 0 ? this.#lastValues(segment.form, shared) : NO_LAST_VALUES,
      cells: segment.form.cells.map((cell) => this.#cell(segment, cell, firstState)),
    };
  }

  /** Bytes of the frame, 0 at first. */
  #reserve(bytes = 8): number {
    return (this.stateSize += bytes) - bytes;
  }

  #adopt(variable: number): void {
    const { homes, together } = this.#inventory;
    if (homes.nodes[variable] !== -1 || together.has(variable)) return;
    homes.nodes[variable] = this.#node;
    homes.offsets[variable] = this.#reserve();
  }

  #lastValues({ statements, cells }: Form, shared: readonly number[]): PlacedSegment['lastValues'] {
    return statements.flatMap((step) => {
      if (step.kind !== 'integrate' || step.lastValue !== undefined) return [];
      const { link } = at(cells, step.cell);
      return link !== undefined && shared.includes(~link) ? [[step.cell, this.#reserve()] as const] : [];
    });
  }

  #cell(segment: FormedSegment, { discrete, link, frame, output }: FormCell, firstState: number): Cell {
    if (link === undefined) {
      const home = frame === undefined ? undefined : { frame: firstState + frame };
      return {
        discrete,
        home,
        output: output && {
          kept: output.kept,
          carried: output.carried,
          canFail: false,
          inside: 0,
          outside: NO_READERS,
        },
      };
    }
    const variable = variableOf(segment.wired, link);
    const { nodes, offsets } = this.#inventory.homes;
    const home =
      nodes[variable] === this.#node ? { frame: offsets[variable]! } : { address: this.operand('variable', variable) };
    return { discrete, home, output: output && this.#output(segment, variable, output) };
  }

  #output(
    { bit, stirBit }: FormedSegment,
    variable: number,
    { kept, carried }: NonNullable<FormCell['output']>,
  ): Output {
    const { starts, nodes, bits } = this.#inventory.readers;
    const [first, end] = [starts[variable]!, starts[variable + 1]!];
    let [inside, others] = [0, 0];
    for (let reader = first; reader < end; reader++)
      if (nodes[reader] === this.#node) inside = bits[reader]! & ~(bit | stirBit);
      else others++;
    if (first < end) this.earliestReader = Math.min(this.earliestReader, nodes[first]!);
    return {
      kept,
      carried,
      canFail: true,
      inside,
      outside: others === 0 ? NO_READERS : this.#outside(variable, others),
    };
  }

  #outside(variable: number, count: number): Output['outside'] {
    if (count > MAX_INLINE_READERS) return { variable: this.operand('count', variable) };
    const { starts, nodes, bits } = this.#inventory.readers;
    const outside = [];
    for (let reader = starts[variable]!; reader < starts[variable + 1]!; reader++)
      if (nodes[reader] !== this.#node)
        outside.push({ node: this.operand('count', nodes[reader]!), bits: this.operand('count', bits[reader]!) });
    return outside;
  }
}
