// Tunes V8 for the `goal` executable. Its flags hold for the whole process, so no library code may set them.
import { subscribe } from 'node:diagnostics_channel';
import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import type { CompiledPlant } from '../model/compiled.ts';
import { PLANT_COMPILED } from '../project/channels.ts';

export function setV8Flags(): void {
  // This gives the heap's gauge a quick way to tell garbage from live data.
  setFlagsFromString('--expose-gc');
  if ('Deno' in globalThis) return;

  // By default V8 optimises WebAssembly and marks the heap on every core, including the one that the run needs.
  const spareCores = availableParallelism() - 1;
  setFlagsFromString(`--wasm-num-compilation-tasks=${Math.max(1, spareCores)}`);
  if (spareCores < 2) setFlagsFromString('--no-concurrent-marking');

  // V8 optimises a function after a few hundred calls. For the long straight code of a gate block, that costs more than a
  // whole run and gains little. With this budget, a function that is really hot is still optimised within milliseconds.
  subscribe(PLANT_COMPILED, (plant) => {
    if ((plant as CompiledPlant).gateBlocks.length > 0) setFlagsFromString('--wasm-tiering-budget=50000000');
  });
}
