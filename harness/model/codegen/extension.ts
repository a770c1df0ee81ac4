// The places at which a caller can add memory and code to a plant. A plant is complete without any of it.
import type { Kernel } from '../schedule/kernel.ts';
import type { Image } from './image.ts';
import type { MemoryRequest } from './layout.ts';
import type { CycleHooks } from './runtime/cycles.ts';
import type { Target } from './target.ts';
import type { Callable } from './wasm/module.ts';

/** What is added to one plant. */
export interface Extension {
  /** The layout gives each of these an address. */
  readonly memory: readonly MemoryRequest[];
  /** Is called once, after the runtime's functions are defined and before those of the kernels. */
  emit(target: Target): Hooks;
}

/** The points at which the generated code uses the extension's. */
export interface Hooks extends CycleHooks {
  /** The function that an instance runs while none of its outputs is failed. The plain answer is `general` itself. */
  nominalFunction(kernel: Kernel, general: Callable): Callable;
  /** Is called last, to fill in the extension's memory and to change the function that a node starts with. */
  initialize(image: Image): void;
}
