// Instantiates a compiled plant's WebAssembly module, and gives it the functions that it imports.
import type { CompiledPlant, PlantExports } from '../../model/compiled.ts';
import { FLOW_RESULT, type HostName } from '../../model/codegen/runtime/host.ts';
import { HOST } from '../../model/codegen/wasm/module.ts';
import { HOST_MATH } from '../../core/arithmetic.ts';
import { at } from '../../core/at.ts';
import { normalAt } from '../../core/noise.ts';
import { HEADER } from '../../model/codegen/memory.ts';
import { solveFlow } from '../solvers/flow/solve.ts';
import { Memory } from './memory.ts';

/** Instances of one compiled plant share a module, and with it the code that the engine has optimised. */
const modules = new WeakMap<CompiledPlant, WebAssembly.Module>();

/** Implements `ASRT`, and tells whether the order changed. The sort is stable, so ties keep their order. */
function sort(cells: Float64Array, order: number, values: number, count: number): boolean {
  const indices = Array.from({ length: count }, (_, index) => index);
  indices.sort((left, right) => at(cells, values + left) - at(cells, values + right));
  let changed = false;
  indices.forEach((index, place) => {
    changed ||= cells[order + place] !== index + 1;
    cells[order + place] = index + 1;
  });
  return changed;
}

/** A plant's module, joined to a memory of its own and to the functions that it imports. */
export class Instance {
  readonly compiled: CompiledPlant;
  readonly memory: Memory;
  readonly table: WebAssembly.Table;
  readonly exports: PlantExports;
  /** Why the last `FLOW` failed. */
  flowProblem = '';
  readonly #imports: WebAssembly.Imports;

  constructor(compiled: CompiledPlant) {
    this.compiled = compiled;
    this.memory = new Memory(compiled.regions.watches, compiled.profiling);
    this.memory.bytes.set(compiled.image);
    this.table = new WebAssembly.Table({ element: 'anyfunc', initial: compiled.tableLength });
    this.#imports = { [HOST]: { ...this.#hostFunctions(), memory: this.memory.wasm, table: this.table } };

    const module = modules.get(compiled) ?? new WebAssembly.Module(compiled.code);
    modules.set(compiled, module);
    this.exports = this.link(module) as unknown as PlantExports;
  }

  link(module: WebAssembly.Module): WebAssembly.Exports {
    return new WebAssembly.Instance(module, this.#imports).exports;
  }

  #hostFunctions(): Record<HostName, (...args: number[]) => number> {
    const { memory } = this;
    const { arrays, flows } = this.compiled;
    const networks = flows.map((network) => ({
      nodes: network.nodes,
      unknowns: network.unknowns,
      conductances: at(arrays, network.conductances),
      heads: at(arrays, network.heads),
      pressures: at(arrays, network.pressures),
      flows: at(arrays, network.flows),
    }));
    return {
      ...HOST_MATH,
      power: Math.pow,
      NOISE: (sigma, place, cycles) =>
        sigma * normalAt(memory.integer(HEADER.noiseSeed), place, Math.floor(memory.integer(HEADER.cycle) / cycles)),
      sort: (order, values, count) => Number(sort(memory.doubles, order / 8, values / 8, count)),
      flow: (network) => {
        const result = solveFlow(memory.doubles, at(networks, network));
        if (typeof result === 'string') return FLOW_RESULT[result];
        this.flowProblem = result.problem;
        return FLOW_RESULT.failed;
      },
    };
  }
}
