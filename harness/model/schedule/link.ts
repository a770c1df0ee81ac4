// Makes each node an instance of a kernel, and decides where each kernel finds its operands.
import { at } from '../../core/at.ts';
import type { SegmentIR } from '../lower/ir.ts';
import {
  type Kernel,
  type KernelInstance,
  type KernelOutline,
  type KernelSegment,
  nodeOperand,
  type OperandSource,
} from './kernel.ts';
import { type LinkContext, NodeBuilder } from './node-builder.ts';
import type { Node } from './nodes.ts';

/** The first node of a kernel and its outline, and the operands of all its instances. */
interface Group {
  readonly node: Node;
  readonly outline: KernelOutline;
  readonly instances: (readonly number[])[];
}

function segmentsOf({ node, outline }: Group): KernelSegment[] {
  let statements = 0;
  return outline.segments.map(({ placement }, index) => {
    const { ir } = at(node.members, index).segment;
    const { clock, period } = ir;
    return {
      ...placement,
      ir,
      firstSite: (statements += ir.statements.length) - ir.statements.length,
      clock: clock === undefined ? undefined : placement.firstState + clock,
      period: period && {
        cycles: nodeOperand(placement, period.cycles),
        seconds: nodeOperand(placement, period.seconds),
      },
    };
  });
}

function kernelOf(group: Group, index: number, inCode: readonly boolean[]): Kernel {
  const { outline, instances } = group;
  const sources = at(instances, 0).map((constant): OperandSource => ({ constant }));
  let size = outline.stateSize;
  // Doubles go first, to keep them aligned.
  for (const width of [8, 4])
    outline.operands.forEach((kind, operand) => {
      if (!inCode[operand] && (kind === 'number' ? 8 : 4) === width)
        sources[operand] = { frame: (size += width) - width };
    });
  return { ...outline, index, segments: segmentsOf(group), sources, frameSize: Math.ceil(size / 8) * 8 };
}

/** Gives the kernels, and an instance for each node. It adds what the nodes need to the context's resources. */
export function linkNodes(
  nodes: readonly Node[],
  context: LinkContext,
): { kernels: Kernel[]; instances: KernelInstance[] } {
  const { policy } = context;
  const irNumbers = new Map<SegmentIR, number>();
  const numberOf = (ir: SegmentIR) => irNumbers.get(ir) ?? irNumbers.set(ir, irNumbers.size).size - 1;
  const groups: Group[] = [];
  const linked = nodes.map((node, number) => {
    const builder = new NodeBuilder(context, number);
    const outline = builder.outline(node, numberOf);
    const { operands, firstTimers } = builder;
    const kernel = policy.kernelOf(outline);
    (groups[kernel] ??= { node, outline, instances: [] }).instances.push(operands);
    return { kernel, operands, firstTimers };
  });
  const kernels = groups.map((group, index) => kernelOf(group, index, policy.operandsInCode(group.instances)));
  const instances = linked.map(({ kernel, operands, firstTimers }) => ({
    kernel: at(kernels, kernel),
    operands,
    firstTimers,
  }));
  return { kernels, instances };
}
