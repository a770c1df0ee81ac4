// Writes the code that tells the profiler what is running. Unless the plant is compiled for profiling, there is none.
import type { KernelSegment } from '../../schedule/kernel.ts';
import { COUNTS, HEADER } from '../memory.ts';
import { header, headerDouble, tally } from '../runtime/places.ts';
import type { Code } from '../wasm/code.ts';
import { f64, i32, plus, times } from '../wasm/instructions.ts';
import type { NodeScope } from './scope.ts';

/** Says that this statement of the segment is now running or, with none given, its start or its end. */
export function markProbe(scope: NodeScope, { probe }: KernelSegment, statement = -1): Code {
  return probe === undefined ? [] : header(HEADER.probe).set(plus(scope.operand(probe), statement + 1));
}

/** Stores a result at once. The engine would put its arithmetic off, which would charge it to a later statement. */
export function pinValue(scope: NodeScope, value: Code, discrete: boolean): Code {
  return scope.target.options.profiling
    ? headerDouble(HEADER.probedValue).set(discrete ? f64.fromSigned(value) : value)
    : [];
}

/** Adds to one of the segment's `COUNTS`. */
export function count(
  scope: NodeScope,
  { probe }: KernelSegment,
  what: Exclude<keyof typeof COUNTS, 'size'>,
  howMany: Code = i32.of(1),
): Code {
  if (probe === undefined) return [];
  return tally(
    f64.at(times(scope.operand(probe), COUNTS.size), scope.target.layout.regions.counts + COUNTS[what]),
    howMany,
  );
}
