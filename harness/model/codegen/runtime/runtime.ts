import type { Callable, ModuleBuilder } from '../wasm/module.ts';
import { HEADER, type Regions } from '../memory.ts';
import type { CompileOptions } from '../options.ts';
import { type CycleParts, defineCycles } from './cycles.ts';
import type { HostName } from './host.ts';
import { header, headerDouble } from './places.ts';
import { defineQueue } from './queue.ts';
import { defineTimerFunctions, type TimerFunctions } from './timers.ts';
import { defineLookup, defineValueFunctions, type ValueFunctions } from './values.ts';

/** The functions of a module that segments call. */
export interface Runtime extends ValueFunctions, TimerFunctions {
  readonly host: Record<HostName, Callable>;
  readonly lookup: Callable;
  /** `(kind, node, site, detail, value)`: notes a broken rule. The caller then traps. */
  readonly noteTrap: Callable;
}

/** The functions of a module that the machine calls. */
export interface RuntimeExports {
  assign(variable: number, value: number): void;
  enqueue(node: number, bits: number): void;
  /** Has the node look at its clocks in that cycle. */
  scheduleNode(node: number, due: number): void;
  setTimer(timer: number, due: number): void;
  makeTimedChanges(): void;
  settle(): void;
  reviewWatches(valuesChanged: number): number;
  /** Gives an `ADVANCE_RESULT`. */
  advance(until: number, eachChange: number): number;
  /** Takes 0 or, after a fault, the first node past its level. */
  breakUpPacks(trapEnd: number): void;
}

/** The part of the executive that runs inside the module: the queue, the timers and the loop over cycles. */
export function defineRuntime(
  module: ModuleBuilder,
  regions: Regions,
  options: CompileOptions,
  host: Runtime['host'],
  { fireBanks, packs }: Pick<CycleParts, 'fireBanks' | 'packs'>,
): Runtime {
  const values = defineValueFunctions(module, regions, options);
  const timers = defineTimerFunctions(module, regions, values.assign);
  const settle = defineQueue(module, regions);
  defineCycles(module, regions, options, {
    settle,
    assign: values.assign,
    visitTimer: timers.visitTimer,
    fireBanks,
    packs,
  });

  const noteTrap = module.define('noteTrap', { params: ['i32', 'i32', 'i32', 'i32', 'f64'] }, (locals) =>
    [
      header(HEADER.trapKind),
      header(HEADER.trapNode),
      header(HEADER.trapSite),
      header(HEADER.trapDetail),
      headerDouble(HEADER.trapValue),
    ].map((field, index) => field.set(locals.parameter(index).get)),
  );
  return { host, ...values, ...timers, lookup: defineLookup(module), noteTrap };
}
