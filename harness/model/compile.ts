// Compiles a checked plant to a WebAssembly module and its first memory. The phases make a correct plant by themselves.
// They ask the optimiser wherever they have a choice, and this is the only module that joins the two.
import type { WiredPlant } from './check/wired.ts';
import { generate } from './codegen/generate.ts';
import type { CompiledPlant } from './compiled.ts';
import { lowerPlant } from './lower/lower.ts';
import type { Optimization } from './optimize/optimizations.ts';
import { Optimizer } from './optimize/optimizer.ts';
import type { BuildOptions } from './options.ts';
import { scheduleSegments } from './schedule/schedule.ts';

/** All that decides the compiled form of a plant, besides its sources. */
export interface CompileOptions extends BuildOptions {
  /** Optimisations to switch off, for tests and benchmarks. No value of any variable depends on this. */
  readonly without?: readonly Optimization[] | undefined;
}

/** The plant must have no errors, and `checkTiming` must have found none for the timebase. */
export function compilePlant(plant: WiredPlant, { without = [], ...options }: CompileOptions): CompiledPlant {
  const optimizer = new Optimizer(options, without);
  const segments = lowerPlant(plant, options.timebase);
  const schedule = scheduleSegments(plant, segments, options, optimizer);
  const generated = generate(schedule, options, optimizer.extensionFor(schedule));
  return { ...options, ...generated, ...optimizer.result() };
}
