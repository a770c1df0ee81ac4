// Lays out the frame of one node, and splits the node into the outline of its kernel and the values of its operands.
import { claimMemory } from '../../core/memory.ts';
import type { WiredPlant } from '../check/wired.ts';
import type { Assigned, Cell, OperandKind, SegmentIR } from '../lower/ir.ts';
import { operandOf, variableOf } from '../lower/lower.ts';
import type {
  FrameOffset,
  KernelOutline,
  LinkedCell,
  NodeOperand,
  NodeOperandKind,
  Output,
  Placement,
} from './kernel.ts';
import type { Member, Node, NodeKind } from './nodes.ts';
import type { SchedulePolicy } from './policy.ts';
import { countReaders, type Readers } from './readers.ts';
import type { Resources } from './resources.ts';

/** What linking needs to know about the whole plant. */
export interface LinkContext {
  readonly plant: WiredPlant;
  readonly readers: Readers;
  readonly resources: Resources;
  readonly policy: SchedulePolicy;
}

/** With more readers than this, a loop over the table of readers takes the place of code for each. */
const MAX_INLINE_READERS = 16;

const KINDS: Record<OperandKind, NodeOperandKind> = {
  number: 'number',
  count: 'count',
  timer: 'count',
  array: 'count',
  flow: 'count',
  element: 'element',
  table: 'table',
  line: 'line',
};

const NO_READERS: Output['outerReaders'] = [];

/** Use it for one node only. The nodes must be built in the order of the queue. */
export class NodeBuilder {
  /** The value of each operand. */
  readonly operands: number[] = [];
  /** The number of each member's first timer. */
  readonly firstTimers: number[] = [];
  readonly #kinds: NodeOperandKind[] = [];
  readonly #context: LinkContext;
  readonly #node: number;
  #stateSize = 0;
  /** The earliest node that this one can queue. */
  #earliestReader: number;

  constructor(context: LinkContext, node: number) {
    this.#context = context;
    this.#node = this.#earliestReader = node;
  }

  /** `numberOf` gives equal IR the same number. */
  outline({ kind, members }: Node, numberOf: (ir: SegmentIR) => number): KernelOutline {
    for (const member of members) this.#claimVariables(member);
    const segments = members.map((member) => ({
      ir: numberOf(member.segment.ir),
      placement: this.#place(member, kind),
    }));
    const rewind = kind === 'loopMember' ? this.#operand('count', this.#earliestReader >>> 6) : undefined;
    return { kind, stateSize: this.#stateSize, segments, operands: this.#kinds, rewind };
  }

  #operand(kind: NodeOperandKind, value: number): NodeOperand {
    this.#kinds.push(kind);
    return this.operands.push(value) - 1;
  }

  #reserve(bytes = 8): FrameOffset {
    return (this.#stateSize += bytes) - bytes;
  }

  /** The frame holds each variable that this node is the first to assign, and each command that it alone reads. */
  #claimVariables({ segment: { wired } }: Member): void {
    const { readers, plant } = this.#context;
    for (const output of wired.outputs) this.#claim(output);
    for (const input of wired.inputs)
      if (countReaders(readers, input) === 1 && !plant.variables[input]!.computed) this.#claim(input);
  }

  #claim(variable: number): void {
    const { owners, adjacent } = this.#context.resources;
    if (owners.nodes[variable] !== -1 || adjacent.has(variable)) return;
    owners.nodes[variable] = this.#node;
    owners.offsets[variable] = this.#reserve();
  }

  #place(member: Member, nodeKind: NodeKind): Placement {
    const { segment, bit, inputBit } = member;
    const { ir } = segment;
    claimMemory(undefined, ir.cells.length);
    const { resources, policy } = this.#context;
    const [firstOperand, firstState] = [this.operands.length, this.#reserve(ir.stateSize)];
    const starts = resources.addTimers(segment, this.#node, firstState, policy);
    this.firstTimers.push(starts.firstTimer);
    ir.operands.forEach((kind, operand) =>
      this.#operand(KINDS[kind], resources.resolve(segment, kind, operandOf(segment, operand), starts)),
    );
    const probe = resources.probes.get(segment);
    return {
      firstOperand,
      firstState,
      bit,
      inputBit,
      alwaysActive: segment.alwaysActive,
      runsEveryPeriod: ir.period !== undefined && policy.runsEveryPeriod(segment),
      runCount: nodeKind === 'loopMember' ? this.#reserve() : undefined,
      probe: probe === undefined ? undefined : this.#operand('count', probe),
      cells: ir.cells.map((cell) => this.#cell(member, cell, firstState)),
    };
  }

  #cell(member: Member, { discrete, port, state, assigned }: Cell, firstState: FrameOffset): LinkedCell {
    if (port === undefined) {
      const storage = state === undefined ? undefined : { frame: firstState + state };
      return { discrete, storage, output: assigned && outputOf(assigned, false, 0, NO_READERS) };
    }
    const variable = variableOf(member.segment, port);
    const { nodes, offsets } = this.#context.resources.owners;
    const storage =
      nodes[variable] === this.#node ? { frame: offsets[variable]! } : { address: this.#operand('variable', variable) };
    return { discrete, storage, output: assigned && this.#output(member, variable, assigned) };
  }

  #output({ bit, inputBit }: Member, variable: number, assigned: Assigned): Output {
    const { starts, nodes, bits } = this.#context.readers;
    const [first, end] = [starts[variable]!, starts[variable + 1]!];
    let [inner, outer] = [0, 0];
    for (let reader = first; reader < end; reader++)
      if (nodes[reader] === this.#node) inner = bits[reader]! & ~(bit | inputBit);
      else outer++;
    if (first < end) this.#earliestReader = Math.min(this.#earliestReader, nodes[first]!);
    return outputOf(assigned, true, inner, outer === 0 ? NO_READERS : this.#outerReaders(variable, outer));
  }

  #outerReaders(variable: number, count: number): Output['outerReaders'] {
    if (count > MAX_INLINE_READERS) return { variable: this.#operand('count', variable) };
    const { starts, nodes, bits } = this.#context.readers;
    const readers = [];
    for (let reader = starts[variable]!; reader < starts[variable + 1]!; reader++)
      if (nodes[reader] !== this.#node)
        readers.push({ node: this.#operand('count', nodes[reader]!), bits: this.#operand('count', bits[reader]!) });
    return readers;
  }
}

function outputOf(
  { needsOld, keepsActive }: Assigned,
  canFail: boolean,
  innerReaders: number,
  outerReaders: Output['outerReaders'],
): Output {
  return { needsOld, keepsActive, canFail, innerReaders, outerReaders };
}
