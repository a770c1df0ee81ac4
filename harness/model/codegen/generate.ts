// The code generation phase: it lays out a plant's memory, writes its WebAssembly module, and fills in the memory with
// which it starts.
import { at } from '../../core/at.ts';
import type { PlantArray } from '../check/plant.ts';
import type { FlowNetwork, SharedArray } from '../lower/section-ir.ts';
import type { BuildOptions } from '../options.ts';
import type { Schedule } from '../schedule/schedule.ts';
import { defineKernel } from './emit/kernel.ts';
import type { Extension } from './extension.ts';
import { buildImage } from './image.ts';
import { layOut } from './layout.ts';
import { placeOf, type Regions, VARIANT } from './memory.ts';
import { defineCycles } from './runtime/cycles.ts';
import { defineRuntime } from './runtime/runtime.ts';
import {
  type Sites,
  tabulateRunCounts,
  tabulateSharedArrays,
  tabulateSites,
  tabulateWriters,
  type Writers,
} from './tables.ts';
import { ModuleBuilder } from './wasm/module.ts';

/** An array and its place in memory. */
export interface PlacedArray extends PlantArray {
  /** In doubles from the start of memory. */
  readonly start: number;
}

/** The result of code generation. It is plain data. */
export interface GeneratedPlant {
  readonly code: Uint8Array<ArrayBuffer>;
  /** How many functions the module puts into its table. */
  readonly tableLength: number;
  /** The state at the start of cycle 0, followed by the constant tables. */
  readonly image: Uint8Array;
  readonly regions: Regions;
  readonly writers: Writers;
  readonly sites: Sites;
  readonly arrays: readonly PlacedArray[];
  /** A change to an array queues nothing, so the table of readers says nothing of these. */
  readonly sharedArrays: readonly SharedArray[];
  readonly flows: readonly FlowNetwork[];
  /** The addresses of the doubles that count the runs of segments in feedback loops. They mean nothing between cycles. */
  readonly runCounts: Int32Array;
}

/** Generates a plant, with the memory and the code that the extension adds. */
export function generate(schedule: Schedule, options: BuildOptions, extension: Extension): GeneratedPlant {
  const { plant, nodes, kernels, resources } = schedule;
  const layout = layOut(schedule, options, extension.memory);
  const { regions } = layout;
  const module = new ModuleBuilder({ leastBytes: regions.watches, shared: options.profiling });
  module.reserveTable(kernels.length * VARIANT.count);
  const runtime = defineRuntime(module, regions, options);
  const target = { module, runtime, layout, options };
  const hooks = extension.emit(target);
  for (const kernel of kernels) {
    const general = defineKernel(target, kernel);
    module.tabulate(hooks.nominalFunction(kernel, general), placeOf(kernel, VARIANT.nominal));
    module.tabulate(general, placeOf(kernel, VARIANT.faulted));
  }
  defineCycles(module, regions, options, runtime, hooks);
  const image = buildImage(layout, schedule);
  hooks.initialize(image);

  return {
    code: module.finish(),
    tableLength: module.tableLength,
    image: image.bytes,
    regions,
    writers: tabulateWriters(schedule, layout),
    sites: tabulateSites(nodes),
    arrays: plant.arrays.map(({ name, rows, columns }, array) => ({
      name,
      rows,
      columns,
      start: layout.arrays / 8 + at(resources.arrayStarts, array),
    })),
    sharedArrays: tabulateSharedArrays(nodes),
    flows: resources.flows,
    runCounts: tabulateRunCounts(schedule, layout),
  };
}
