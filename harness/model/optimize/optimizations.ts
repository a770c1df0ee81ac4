// Lists the optimisations, and what each reports. `docs/performance.md` has what each gains.

/** What each optimisation did to one plant. All of its counts are 0 if it was off, or found nothing to do. */
export interface OptimizationReport {
  /** The CMODs that may sleep, and the `PROP` taps that assign only when their value changes. */
  readonly sleep: { readonly cmods: number; readonly taps: number };
  /** The feedback loops that became one node each, and their segments. */
  readonly fusedLoops: { readonly loops: number; readonly segments: number };
  /** The kernels that have several instances, and those instances. */
  readonly sharedKernels: { readonly kernels: number; readonly nodes: number };
  /** The operands that went into the code of a kernel. */
  readonly constantOperands: { readonly operands: number };
  /** The fast paths, the kernels that have any, and the instances of those. */
  readonly speculation: { readonly fastPaths: number; readonly kernels: number; readonly nodes: number };
  /** The groups of nodes that take their fast paths two at a time, and those nodes. */
  readonly simdBatches: { readonly groups: number; readonly nodes: number };
  /** The fast paths that have a structure-of-arrays loop, and the nodes that may join one. */
  readonly soaLoops: { readonly loops: number; readonly nodes: number };
  /** The blocks, the gates in them that assign at once, and the relays in them. */
  readonly gateBlocks: { readonly blocks: number; readonly gates: number; readonly relays: number };
}

/** The name of an optimisation. */
export type Optimization = keyof OptimizationReport;

/** For each optimisation, the one that it builds on and that it is switched off with. */
export const BUILDS_ON: Readonly<Record<Optimization, Optimization | undefined>> = {
  sleep: undefined,
  fusedLoops: undefined,
  sharedKernels: undefined,
  constantOperands: undefined,
  speculation: undefined,
  simdBatches: 'speculation',
  soaLoops: 'simdBatches',
  gateBlocks: undefined,
};

/** All of them. */
export const OPTIMIZATIONS = Object.keys(BUILDS_ON) as readonly Optimization[];
