// Says which segments a fast path can hold. A segment with any other step or value simply keeps to its general
// function.
import { isHostFunction } from '../../codegen/runtime/host.ts';
import type { SegmentIR, Step, Value } from '../../lower/ir.ts';
import { hasPart } from '../../lower/walk.ts';

/** A fast path has no branches, so it computes both sides of an `LFS` or a `DIF`. That is not worth it for these. */
const isCostly = (value: Value) =>
  (value.kind === 'call' && isHostFunction(value.name)) ||
  (value.kind === 'chain' && value.rest.some(([operator]) => operator === '**'));

/** Looks at the value itself, and not at its parts. */
function canTraceValue(value: Value): boolean {
  switch (value.kind) {
    case 'bit':
      return false;
    case 'element':
      return value.indexed === undefined;
    case 'call':
      return !['BAND', 'BOR', 'BXOR', 'NOISE'].includes(value.name);
    case 'switch':
      return !hasPart(value.on, isCostly) && !hasPart(value.off, isCostly);
    case 'cell':
    case 'number':
    case 'literal':
    case 'state':
    case 'clock':
    case 'negate':
    case 'not':
    case 'square':
    case 'likely':
    case 'conservative':
    case 'chain':
    case 'compare':
    case 'pseudoMin':
    case 'pseudoMax':
    case 'limit':
    case 'lookup':
    case 'inside':
      return true;
  }
}

/** The values that a fast path computes for a step, or undefined if it cannot take that step. */
export function valuesIn(step: Step): readonly Value[] | undefined {
  switch (step.kind) {
    case 'assign':
    case 'relay':
      return [step.value];
    case 'stayActive':
    case 'trap':
      return [];
    case 'sequence': {
      const parts = step.steps.map(valuesIn);
      return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
    }
    case 'if': {
      const inner = valuesIn(step.then);
      const values = inner && [step.test, ...inner];
      return values?.some((value) => hasPart(value, isCostly)) ? undefined : values;
    }
    case 'store':
    case 'update':
    case 'propagate':
    case 'sort':
    case 'flow':
    case 'jump':
    case 'label':
      return undefined;
    default:
      return step satisfies never;
  }
}

/** Says whether a run of the segment can be part of a fast path. */
export function canTrace({ oncePerCycle, prologue, statements, epilogue }: SegmentIR): boolean {
  const values = valuesIn({
    kind: 'sequence',
    steps: [...prologue.map(({ step }) => step), ...statements, ...epilogue],
  });
  return !oncePerCycle && !!values && !values.some((value) => hasPart(value, (part) => !canTraceValue(part)));
}
