// Copies the state of a compiled plant, leaving out what records only how the plant came to that state.
import { memoize, remember } from '../../core/remember.ts';
import { NEVER } from '../../core/time.ts';
import type { VariableId } from '../../model/check/variable.ts';
import { type CompiledPlant, WRITER } from '../../model/compiled.ts';
import { CLOCK, HEADER, NODE } from '../../model/codegen/memory.ts';
import type { Instance } from './instance.ts';

/** For each segment that keeps time: the address of its clock, and the period by which its last run still matters. */
type Clocks = ReadonlyMap<number, number>;

const clocksOf = memoize((compiled: CompiledPlant) =>
  memoize((written: ReadonlySet<VariableId>): Clocks => {
    const { starts, rows } = compiled.writers;
    const clocks = new Map<number, number>();
    for (let variable = 0; variable < starts.length - 1; variable++)
      for (let row = starts[variable]!; row < starts[variable + 1]!; row++) {
        const [clock, period] = [WRITER.clock, WRITER.period].map((field) => rows[row * WRITER.size + field]!);
        if (!clock) continue;
        remember(clocks, clock, () => 1);
        // A sleeping CMOD whose output is written wakes a whole number of periods after its last run.
        if (period && written.has(variable)) clocks.set(clock, period);
      }
    return clocks;
  }),
);

const scratchOf = memoize(({ regions }: CompiledPlant) => new Uint8Array(regions.stateSize));

/** The copy is overwritten by the next call. */
export function canonicalState({ compiled, memory }: Instance, written: ReadonlySet<VariableId>): Uint8Array {
  const { queue, nodes, watchedNodes, timers, stateSize } = compiled.regions;
  const bytes = scratchOf(compiled);
  const words = new Int32Array(bytes.buffer, 0, stateSize >>> 2);
  bytes.set(memory.bytes.subarray(0, stateSize));
  // Of the header only the noise seed is kept: the timing wheels follow from the clocks and the timers, and the rest
  // serves the watches.
  bytes.fill(0, 0, HEADER.size);
  words[HEADER.noiseSeed >>> 2] = memory.integer(HEADER.noiseSeed);
  bytes.fill(0, watchedNodes, watchedNodes + (timers - nodes) / NODE.size);
  for (const address of compiled.runCounts) bytes.fill(0, address, address + Float64Array.BYTES_PER_ELEMENT);
  for (const [clock, period] of clocksOf(compiled)(written)) {
    const lastRun = (clock + CLOCK.lastRun) >>> 2;
    // A sleeping segment holds no rates, so it does not matter how long it has slept.
    if (words[(clock + CLOCK.due) >>> 2]! >= NEVER && words[lastRun]! >= 0) words[lastRun]! %= period;
  }
  bytes.copyWithin(queue, nodes);
  return bytes.subarray(0, stateSize - (nodes - queue));
}
