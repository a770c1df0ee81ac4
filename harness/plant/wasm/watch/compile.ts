// Compiles a watch's IR into a small WebAssembly module.
import type { CompiledPlant } from '../../../model/compiled.ts';
import { WATCH, WATCH_STATE } from '../../../model/codegen/memory.ts';
import { WATCH_SIGNATURE } from '../../../model/codegen/runtime/cycles.ts';
import { cycle } from '../../../model/codegen/runtime/places.ts';
import { block, type Code, when } from '../../../model/codegen/wasm/code.ts';
import { f64, i32 } from '../../../model/codegen/wasm/instructions.ts';
import { ModuleBuilder } from '../../../model/codegen/wasm/module.ts';
import type { WatchScope } from './formula.ts';
import { emitKeys } from './key.ts';
import { copyMeasure, emitMargin, measureAt, withMeasure } from './margin.ts';
import { MARGIN, type WatchIR } from './lower.ts';
import { emitTruth } from './truth.ts';

/**
 * Only the last evaluation in a cycle counts. So a margin is held as the latest, and is compared with the extreme in a
 * later cycle.
 */
function trackMargin(scope: WatchScope, ir: WatchIR): Code {
  const { record } = scope;
  const [latest, extreme] = [measureAt(record, ir.latest), measureAt(record, ir.extreme)];
  const [latestCycle, extremeCycle] = [
    i32.at(record, ir.latest + MARGIN.cycle),
    i32.at(record, ir.extreme + MARGIN.cycle),
  ];
  const noBetter = (ir.track === 'least' ? f64.ge : f64.le)(latest.margin.get, extreme.margin.get);
  return [
    when(
      i32.isZero(noBetter),
      when(i32.and(i32.ne(latestCycle.get, cycle.get), f64.eq(latest.margin.get, latest.margin.get)), [
        copyMeasure(extreme, latest),
        extremeCycle.set(latestCycle.get),
      ]),
    ),
    withMeasure(scope, (measure) => [emitMargin(scope, ir.root, measure), copyMeasure(latest, measure)]),
    latestCycle.set(cycle.get),
  ];
}

/** Builds a module that exports `evaluate`, which serves every watch with this IR on one plant. */
export function compileWatch(ir: WatchIR, { timebase, regions, profiling }: CompiledPlant): Uint8Array<ArrayBuffer> {
  const module = new ModuleBuilder({ leastBytes: regions.watches, shared: profiling });
  // `power` is imported only if needed, because the engine takes longer to compile an import's wrapper than the whole
  // module.
  const power = ir.hasPower ? module.import('power', { params: ['f64', 'f64'], result: 'f64' }) : undefined;
  module.export('evaluate', WATCH_SIGNATURE, (locals) => {
    const scope = { locals, record: locals.parameter(0).get, power, timebase, failures: regions.failures };
    const [state, stored] = [locals.add('i32'), i32.at(scope.record, WATCH.state)];
    return [
      state.set(i32.of(WATCH_STATE.broken)),
      block((broken) => state.set(emitTruth(scope, ir.root, broken))),
      ir.track ? trackMargin(scope, ir) : [],
      emitKeys(scope, ir.root),
      i32.ne(state.get, stored.get),
      stored.set(state.get),
    ];
  });
  return module.finish();
}
