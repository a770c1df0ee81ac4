// A kernel is the description from which one function is generated, and each node is an instance of one. An instance
// has a frame: the block of memory that holds its variables, its state, and the operands that are not in the kernel's
// code.
import type { Assigned, Operand, SegmentIR } from '../lower/ir.ts';
import type { NodeKind } from './nodes.ts';

/** The number of an operand among those of a whole node. The IR of each segment counts from that segment's first. */
export type NodeOperand = number;

/** A byte offset into a node's frame. */
export type FrameOffset = number;

/**
 * A `number` is a double and a `count` an integer. The others are ids, which become addresses once memory is laid out.
 */
export type NodeOperandKind = 'number' | 'count' | 'variable' | 'element' | 'table' | 'line';

/** Where a value lies: in the node's own frame, or at the address that an operand gives. */
export type Storage = { readonly frame: FrameOffset } | { readonly address: NodeOperand };

/** A cell of the IR, once it is known where it lies and who reads it. */
export interface LinkedCell {
  readonly discrete: boolean;
  /** Undefined for a value that does not outlive its run. */
  readonly storage: Storage | undefined;
  /** Present if a run may assign it. */
  readonly output: Output | undefined;
}

/** What must happen when a run assigns a cell. */
export interface Output extends Assigned {
  /** Only a variable can be failed. */
  readonly canFail: boolean;
  /** The bits of the node's other segments that read it. */
  readonly innerReaders: number;
  /** Its readers in other nodes: each one, or the variable under which the table of readers lists them. */
  readonly outerReaders:
    readonly { readonly node: NodeOperand; readonly bits: NodeOperand }[] | { readonly variable: NodeOperand };
}

/** Says whether a change of the output must queue another node. */
export const hasOuterReaders = ({ outerReaders }: Output): boolean =>
  'variable' in outerReaders || outerReaders.length > 0;

/** What a segment's place in a node adds to its IR. */
export interface Placement {
  readonly firstOperand: NodeOperand;
  readonly firstState: FrameOffset;
  readonly bit: number;
  readonly inputBit: number;
  /** Something that queues nothing can change what its next run does. */
  readonly alwaysActive: boolean;
  /** It is a CMOD that runs at every `T`, even after a run that did not leave it active. */
  readonly runsEveryPeriod: boolean;
  /** Where a member of a feedback loop counts its runs, if it is a node by itself. */
  readonly runCount: FrameOffset | undefined;
  /** The number of its first probe, when profiling. */
  readonly probe: NodeOperand | undefined;
  /** One for each cell of the IR. */
  readonly cells: readonly LinkedCell[];
}

/** All that the code of a node depends on, with a number standing for each segment's IR. It is plain JSON. */
export interface KernelOutline {
  readonly kind: NodeKind;
  readonly operands: readonly NodeOperandKind[];
  /** The bytes at the start of the frame that hold variables and state. */
  readonly stateSize: number;
  /** For a member of a feedback loop, the earliest word of the queue that it can add to. */
  readonly rewind: NodeOperand | undefined;
  readonly segments: readonly { readonly ir: number; readonly placement: Placement }[];
}

/** One segment of a kernel. */
export interface KernelSegment extends Placement {
  readonly ir: SegmentIR;
  /** The number of its first statement among those of the node. */
  readonly firstSite: number;
  /** The clock and the period of the IR, in the node's numbering. */
  readonly clock: FrameOffset | undefined;
  readonly period: { readonly cycles: NodeOperand; readonly seconds: NodeOperand } | undefined;
}

/** Where the code finds an operand: in the frame of each instance, or in the code itself if all have the same value. */
export type OperandSource = { readonly frame: FrameOffset } | { readonly constant: number };

/** The function of a kernel is generated from this alone, so it is right for every instance. */
export interface Kernel extends Omit<KernelOutline, 'segments'> {
  readonly index: number;
  readonly segments: readonly KernelSegment[];
  /** One for each operand. */
  readonly sources: readonly OperandSource[];
  readonly frameSize: number;
}

/** What is particular to one node. */
export interface KernelInstance {
  readonly kernel: Kernel;
  readonly operands: readonly number[];
  /** The number of each segment's first timer. */
  readonly firstTimers: readonly number[];
}

/** Turns the number of an operand in a segment's IR into its number in the node. */
export const nodeOperand = ({ firstOperand }: Placement, operand: Operand): NodeOperand => firstOperand + operand;

/** The value of an operand, if it is in the kernel's code. */
export function constantOf({ sources }: Kernel, operand: NodeOperand): number | undefined {
  const source = sources[operand];
  return source && 'constant' in source ? source.constant : undefined;
}
