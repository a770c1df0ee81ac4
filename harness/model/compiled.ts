// What the compiler hands to the host, which is the JavaScript in `plant/wasm/` that runs a plant.
import type { GeneratedPlant } from './codegen/generate.ts';
import type { RuntimeExports } from './codegen/runtime/runtime.ts';
import type { OptimizerExports, OptimizerResult } from './optimize/optimizer.ts';
import type { BuildOptions } from './options.ts';

export { WRITER } from './codegen/tables.ts';
export { SITE } from './lower/section-ir.ts';
export type { PlacedGateBlock } from './optimize/gate-blocks/emit.ts';

/** A plant that is ready to run: its code, its first memory, and tables that describe them. It is plain data. */
export interface CompiledPlant extends BuildOptions, GeneratedPlant, OptimizerResult {}

/** The functions that a plant's module exports. */
export interface PlantExports extends RuntimeExports, OptimizerExports {}
