// The runtime is the part of a module that is the same for every plant: the queue, the timers, and assignments from
// outside. This module defines its functions, apart from the loop over cycles, which comes last.
import type { BuildOptions } from '../../options.ts';
import { HEADER, type Regions } from '../memory.ts';
import type { Callable, ModuleBuilder } from '../wasm/module.ts';
import { type HostName, importHost } from './host.ts';
import { header, headerDouble } from './places.ts';
import { defineQueue } from './queue.ts';
import { defineTimerFunctions, type TimerFunctions } from './timers.ts';
import { defineLookup, defineValueFunctions, type ValueFunctions } from './values.ts';

/** The functions that other code in the module can call. */
export interface Runtime extends ValueFunctions, TimerFunctions {
  readonly host: Record<HostName, Callable>;
  /** `()`: runs the first queued node until the queue is empty. */
  readonly settle: Callable;
  /** `(x, table)`: gives the value of a `LOOKUP`. */
  readonly lookup: Callable;
  /** `(kind, node, site, detail, value)`: notes a broken rule in the header. The caller then traps. */
  readonly noteTrap: Callable;
}

/** The functions of the runtime that the host calls. */
export interface RuntimeExports {
  /** Sets a variable's true value, and queues its readers if what they see changes. */
  assign(variable: number, value: number): void;
  enqueue(node: number, bits: number): void;
  /** Has the node look at its clocks in that cycle. */
  scheduleNode(node: number, due: number): void;
  setTimer(timer: number, due: number): void;
  /** Moves the drifts, fires the timers and queues the nodes that are due in the present cycle. */
  makeTimedChanges(): void;
  settle(): void;
  /** Evaluates the watches that may have changed, and says whether any did. */
  reviewWatches(valuesChanged: number): number;
  /** Runs the cycles after the present one, and gives an `ADVANCE_RESULT`. */
  advance(until: number, eachChange: number): number;
}

/** Nothing may be defined in the module before this, because imports come first. */
export function defineRuntime(module: ModuleBuilder, regions: Regions, options: BuildOptions): Runtime {
  const host = importHost(module);
  const values = defineValueFunctions(module, regions, options);
  const timers = defineTimerFunctions(module, regions, values.assign);
  const noteTrap = module.define('noteTrap', { params: ['i32', 'i32', 'i32', 'i32', 'f64'] }, (locals) =>
    [
      header(HEADER.trapKind),
      header(HEADER.trapNode),
      header(HEADER.trapSite),
      header(HEADER.trapDetail),
      headerDouble(HEADER.trapValue),
    ].map((field, index) => field.set(locals.parameter(index).get)),
  );
  return { host, ...values, ...timers, settle: defineQueue(module, regions), lookup: defineLookup(module), noteTrap };
}
