// What all the code that is generated for one plant can refer to.
import type { BuildOptions } from '../options.ts';
import type { Layout } from './layout.ts';
import type { Runtime } from './runtime/runtime.ts';
import type { ModuleBuilder } from './wasm/module.ts';

/** The module that is being written, the functions that it has already, and the addresses in its memory. */
export interface Target {
  readonly module: ModuleBuilder;
  readonly runtime: Runtime;
  readonly layout: Layout;
  readonly options: BuildOptions;
}
