// Caches the compiled functions of watches, so that conditions of the same structure share one.
import type { Condition } from '../../goal/check/condition.ts';
import type { CompiledPlant } from '../../model/compiled.ts';
import { compileWatch } from './watch/compile.ts';
import { lowerCondition, type Tracking, type WatchOperands, type WatchIR } from './watch/lower.ts';
import type { Values } from './values.ts';

/** The function that evaluates every watch with one IR. */
export interface WatchKernel {
  readonly index: number;
  readonly ir: WatchIR;
  readonly module: WebAssembly.Module;
}

/** All that is needed to open a watch on one condition. */
export interface PreparedWatch extends WatchOperands {
  readonly kernel: WatchKernel;
}

/** The kernels of one compiled plant. Each is compiled when it is first needed. */
export class WatchKernels {
  readonly all: WatchKernel[] = [];
  readonly #compiled: CompiledPlant;
  readonly #byIR = new Map<string, WatchKernel>();
  readonly #prepared = {
    none: new WeakMap<Condition, PreparedWatch>(),
    least: new WeakMap<Condition, PreparedWatch>(),
    greatest: new WeakMap<Condition, PreparedWatch>(),
  };

  constructor(compiled: CompiledPlant) {
    this.#compiled = compiled;
  }

  prepare(condition: Condition, track: Tracking, values: Values): PreparedWatch {
    const known = this.#prepared[track ?? 'none'];
    let prepared = known.get(condition);
    if (!prepared) {
      const { ir, numbers, variables } = lowerCondition(condition, track, (variable) => values.isDiscrete(variable));
      known.set(condition, (prepared = { kernel: this.#kernelOf(ir), numbers, variables }));
    }
    return prepared;
  }

  #kernelOf(ir: WatchIR): WatchKernel {
    const key = JSON.stringify(ir);
    let kernel = this.#byIR.get(key);
    if (!kernel) {
      kernel = {
        index: this.all.length,
        ir,
        module: new WebAssembly.Module(compileWatch(ir, this.#compiled)),
      };
      this.#byIR.set(key, kernel);
      this.all.push(kernel);
    }
    return kernel;
  }
}
