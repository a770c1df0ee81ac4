// The one door to the optimisations. It answers the scheduler's questions, extends the generated code, and reports what
// was done. With every optimisation off, it gives the plain answers and adds nothing that runs.
import type { Extension, Hooks } from '../codegen/extension.ts';
import type { Target } from '../codegen/target.ts';
import type { LoweredSegment } from '../lower/lower.ts';
import type { BuildOptions } from '../options.ts';
import type { KernelOutline } from '../schedule/kernel.ts';
import type { Node } from '../schedule/nodes.ts';
import type { SchedulePolicy } from '../schedule/policy.ts';
import type { Readers } from '../schedule/readers.ts';
import type { Schedule } from '../schedule/schedule.ts';
import { agreedOperands, reportConstantOperands } from './constant-operands.ts';
import { canFuse, reportFusedLoops } from './fused-loops.ts';
import { GateBlockCode, gateBlockMemory, type PlacedGateBlocks } from './gate-blocks/emit.ts';
import { findGateBlocks, type GateBlock, outputsOf, reportGateBlocks } from './gate-blocks/find.ts';
import { BUILDS_ON, type Optimization, type OptimizationReport } from './optimizations.ts';
import { KernelSharing, reportSharedKernels } from './shared-kernels.ts';
import { SimdBatchCode, simdBatchMemory } from './simd-batches/emit.ts';
import { findSimdGroups, reportSimdBatches } from './simd-batches/find.ts';
import { defineNextBusyCycle, maySleep, reportSleep, tapMaySleep } from './sleep.ts';
import { type PlacedSoaLoops, SoaLoopCode, type SoaLoopExports, soaLoopMemory } from './soa-loops/emit.ts';
import { planSoaLoops, reportSoaLoops } from './soa-loops/plan.ts';
import { defineSpeculation, reportSpeculation, takeAlone, worthSpeculating } from './speculation/entry.ts';
import { predictKernels } from './speculation/predict.ts';

/** What the optimiser adds to a compiled plant. The host needs the first two, to keep those optimisations safe. */
export interface OptimizerResult extends PlacedGateBlocks {
  readonly soaLoops: PlacedSoaLoops;
  readonly optimizations: OptimizationReport;
}

/** The functions that the optimiser exports from a plant's module. */
export type OptimizerExports = SoaLoopExports;

/** These run segments without passing their probes. */
const HIDDEN_FROM_PROFILER: readonly Optimization[] = ['speculation', 'gateBlocks'];

/**
 * Use it for one plant: as the scheduler's policy, then for `extensionFor`, and once the code is generated for
 * `result`.
 */
export class Optimizer implements SchedulePolicy {
  readonly #options: BuildOptions;
  readonly #off: readonly Optimization[];
  readonly #sharing = new KernelSharing();
  #unsharedKernels = 0;
  #gateBlocks: readonly GateBlock[] = [];
  #result: OptimizerResult | undefined;

  constructor(options: BuildOptions, without: readonly Optimization[]) {
    this.#options = options;
    this.#off = options.profiling ? [...without, ...HIDDEN_FROM_PROFILER] : without;
  }

  runsEveryPeriod(segment: LoweredSegment): boolean {
    return !(this.#isOn('sleep') && maySleep(segment));
  }

  assignsEveryCycle(tap: { readonly hasOtherWriter: boolean }): boolean {
    return !(this.#isOn('sleep') && tapMaySleep(tap));
  }

  isOneNode(loop: readonly LoweredSegment[]): boolean {
    return this.#isOn('fusedLoops') && canFuse(loop);
  }

  adjacentVariables(nodes: readonly Node[], readers: Readers): Iterable<number> {
    if (this.#isOn('gateBlocks')) this.#gateBlocks = findGateBlocks(nodes, readers);
    return outputsOf(this.#gateBlocks);
  }

  kernelOf(outline: KernelOutline): number {
    return this.#isOn('sharedKernels') ? this.#sharing.kernelOf(outline) : this.#unsharedKernels++;
  }

  operandsInCode(instances: readonly (readonly number[])[]): readonly boolean[] {
    return this.#isOn('constantOperands') ? agreedOperands(instances) : [];
  }

  /** Plans the optimisations that add code of their own. */
  extensionFor(schedule: Schedule): Extension {
    const predicted = this.#isOn('speculation') ? predictKernels(schedule, this.#options.timebase) : [];
    const batched = this.#isOn('simdBatches') ? findSimdGroups(predicted, schedule.nodes) : [];
    const looped = this.#isOn('soaLoops') ? planSoaLoops(batched) : [];
    const isBatched = new Set(batched.map(({ kernel }) => kernel));
    const speculated = predicted.filter(({ kernel }) => isBatched.has(kernel) || worthSpeculating(kernel));
    const optimizations: OptimizationReport = {
      sleep: reportSleep(schedule),
      fusedLoops: reportFusedLoops(schedule),
      sharedKernels: reportSharedKernels(schedule),
      constantOperands: reportConstantOperands(schedule),
      speculation: reportSpeculation(speculated),
      simdBatches: reportSimdBatches(batched),
      soaLoops: reportSoaLoops(looped),
      gateBlocks: reportGateBlocks(this.#gateBlocks),
    };
    const memory = {
      gates: gateBlockMemory(),
      batches: simdBatchMemory(batched, schedule),
      loops: soaLoopMemory(looped, schedule),
    };

    const emit = (target: Target): Hooks => {
      const gates = new GateBlockCode(target, memory.gates, this.#gateBlocks, schedule);
      const loops = new SoaLoopCode(target, memory.loops, looped, schedule);
      const batches = new SimdBatchCode(target, memory.batches, batched, (path, scope) => loops.join(path, scope));
      const speculationOf = new Map(speculated.map((each) => [each.kernel, each]));
      this.#result = { ...gates.placed, soaLoops: loops.placed, optimizations };
      return {
        nextCycle: this.#isOn('sleep') ? defineNextBusyCycle(target) : undefined,
        beforeTimers: gates.fireRelays,
        beforeSettling: loops.step,
        afterSettling: loops.writeBackWatched,
        nominalFunction(kernel, general) {
          const speculation = speculationOf.get(kernel);
          if (!speculation) return general;
          const take = isBatched.has(kernel) ? batches.takeTogether(speculation) : takeAlone(target, speculation);
          return defineSpeculation(target, kernel, general, take);
        },
        initialize(image) {
          for (const part of [gates, batches, loops]) part.initialize(image);
        },
      };
    };
    return { memory: [memory.gates, memory.batches, memory.loops].flatMap((each) => Object.values(each)), emit };
  }

  result(): OptimizerResult {
    if (!this.#result) throw new Error('the code has not been generated yet');
    return this.#result;
  }

  #isOn(optimization: Optimization): boolean {
    const base = BUILDS_ON[optimization];
    return !this.#off.includes(optimization) && (base === undefined || this.#isOn(base));
  }
}
