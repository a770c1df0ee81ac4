// V8's flags hold for the whole process, so they are touched only by a program that owns it: the `goal` command.
import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import type { CompiledPlant } from '../model/codegen/compiled.ts';

let isOurs = false;

export function takeOverEngine(): void {
  isOurs = !('Deno' in globalThis);
  if (!isOurs) return;
  const spareCores = availableParallelism() - 1;
  // By default V8 optimises WebAssembly, and marks what a load left on the heap, on every core, the run's own included.
  setFlagsFromString(`--wasm-num-compilation-tasks=${Math.max(1, spareCores)}`);
  if (spareCores < 2) setFlagsFromString('--no-concurrent-marking');
}

/**
 * V8 optimises a function after a few hundred calls. For the long straight code of a gate block, that costs more than a
 * whole run and gains little. With this budget, a function that is really hot still gets there in milliseconds.
 */
export function tuneEngineFor({ gateBlocks }: CompiledPlant): void {
  if (isOurs && gateBlocks.length > 0) setFlagsFromString('--wasm-tiering-budget=50000000');
}
