// The records in a plant's linear memory, as byte offsets. The generated code and the host both go by these.
// The memory holds, in order: the state (which a checkpoint copies), constant tables, failure records, scratch space,
// and the watches.

/** The record at address 0. */
export const HEADER = {
  cycle: 0,
  /** Whether anything has run in this cycle. */
  busy: 4,
  /** How often one segment may run while the plant settles once. */
  runLimit: 8,
  /** How many variables are drifting or noisy. */
  drifts: 12,
  /** A double that rises each time the plant settles, so that the counts of runs need no clearing. */
  settling: 16,
  /** What the code noted before it trapped: a double, a `TRAP`, the node, the statement in it, and an array. */
  trapValue: 24,
  trapKind: 32,
  trapNode: 36,
  trapSite: 40,
  trapDetail: 44,
  /** The countdown's reading in microseconds (a double) at the cycle `countdownSince`. */
  countdownBase: 48,
  countdownSince: 56,
  countdownState: 60,
  /** The heads of the lists of watches that read no clock, and that read one. */
  plainWatches: 64,
  clockWatches: 68,
  /** The next cycle in which a watch on a clock may change. */
  watchesDue: 72,
  noiseSeed: 76,
  /** When profiling, the probe of what is running, or an `ACTIVITY`. */
  probe: 80,
  /**
   * When profiling, each statement stores its result in this double, so that the engine cannot put its arithmetic off.
   */
  probedValue: 88,
  /** Two bytes for each spoke, which say whether anything is on it in the wheel of nodes and in the wheel of timers. */
  occupied: 128,
  size: 256,
} as const;

/** The probes for time that is spent in no segment. */
export const ACTIVITY = { queue: -1, watches: -2, procedures: -3, idle: -4 } as const;

/**
 * When profiling, these doubles count a segment's runs: all, those that its clock caused, and those that left it
 * inactive.
 */
export const COUNTS = { runs: 0, byClock: 8, inactive: 16, size: 24 } as const;

/** The values of `HEADER.countdownState`. */
export const COUNTDOWN = { unstarted: 0, running: 1, held: 2 } as const;

/**
 * A timing wheel (Varghese and Lauck) has a spoke for each of the next cycles, and a spoke is the bit set of what is
 * due in its cycle. What is due later goes on the last spoke, and is put back on the wheel when that one comes.
 */
export const SPOKES = 64;

/** The record of a node. */
export const NODE = {
  /** Which of its segments are queued. Its function ignores any bit that stands for no segment. */
  mask: 0,
  /** The place in the table of the function that it now runs. */
  code: 4,
  /** The address of its frame. */
  frame: 8,
  /** The place in the table of its kernel's first `VARIANT`. */
  nominalCode: 12,
  size: 16,
} as const;

/** Each kernel has two places in the table. A node runs the faulted function while one of its outputs is failed. */
export const VARIANT = { nominal: 0, faulted: 1, count: 2 } as const;

/** The place in the table of one variant of a kernel. */
export const placeOf = (kernel: { readonly index: number }, variant: number): number =>
  kernel.index * VARIANT.count + variant;

/**
 * The cycles of a segment's last run and of its next, if it keeps time. Before the first run they are -1 and `NEVER`.
 */
export const CLOCK = { lastRun: 0, due: 4, size: 8 } as const;

/** A relay's pending assignment, or one tap of a `PROP`. */
export const TIMER = {
  due: 0,
  variable: 4,
  /** The address of a tap's delay line, or 0 for a relay. */
  line: 8,
  /** The value that a relay is waiting to assign. */
  value: 12,
  delay: 16,
  /** How many of the line's entries a tap has passed. */
  cursor: 20,
  /** Whether a tap assigns in every cycle, and not only when its value changes. */
  everyCycle: 24,
  size: 32,
} as const;

/** The delay line of a `PROP`, which is a ring buffer of changes. Its taps are consecutive timers. */
export const LINE = { count: 0, capacity: 4, firstTap: 8, taps: 12, entries: 16 } as const;

/** One change in a delay line. */
export const ENTRY = { value: 0, cycle: 8, size: 16 } as const;

/**
 * The constant record of a variable. A discrete is an `i32` followed by four bytes that stay 0, and any other a double.
 */
export const VARIABLE = { address: 0, discrete: 4, firstReader: 8, readersEnd: 12, size: 16 } as const;

/** One entry of the table of readers. */
export const READER = { node: 0, bits: 4, size: 8 } as const;

/**
 * A variable's failure lies at `failures + address * spread`, so code that has the address of a value needs no second
 * one.
 */
export const FAILURE = { truth: 0, amount: 8, mode: 16, spread: 3 } as const;

/** The values of `FAILURE.mode`. */
export const FAILURE_MODE = {
  none: 0,
  /** Readers see the amount. */
  fixed: 1,
  /** Readers see the true value plus the amount. */
  offset: 2,
  /** Physical state is stuck, so nothing moves the true value either. */
  held: 3,
} as const;

/** One entry of the list of drifting and noisy variables. For a noisy one, `place` is not 0 and `rate` is its sigma. */
export const DRIFT = { variable: 0, since: 4, rate: 8, place: 16, size: 24 } as const;

/** The record of a watch. `key` is the first of a chain of keys. */
export const WATCH = { next: 0, previous: 4, code: 8, state: 12, key: 16, operands: 32 } as const;

/** A watch needs no evaluating while the 64 bits at the `address` of each of its keys are still that key's `value`. */
export const KEY = { value: 0, address: 8, next: 12, size: 16 } as const;

/** The values of `WATCH.state`. */
export const WATCH_STATE = { false: 0, true: 1, broken: 2 } as const;

/** The rules of the model language that the code checks as it runs. It notes which one is broken, and then traps. */
export const TRAP = {
  none: 0,
  notFinite: 1,
  rateNotFinite: 2,
  index: 3,
  limits: 4,
  bit: 5,
  flow: 6,
  runaway: 7,
} as const;

/** The addresses of the tables of one plant. */
export interface Regions {
  /** The size of a set of nodes in 64-bit words. It is even, so that a set can be taken 128 bits at a time. */
  readonly nodeWords: number;
  readonly timerWords: number;
  /** The bit set of the nodes that must run in this cycle. */
  readonly queue: number;
  readonly nodeWheel: number;
  readonly timerWheel: number;
  readonly nodes: number;
  readonly timers: number;
  /** A byte for each node, which says whether a watch has ever read one of its outputs. */
  readonly watchedNodes: number;
  /** All below this address is state. */
  readonly stateSize: number;
  readonly variables: number;
  readonly failures: number;
  readonly drifts: number;
  /** The values that the pieces of a long segment share during one run. */
  readonly scratch: number;
  /** When profiling, the `COUNTS` by probe. */
  readonly counts: number;
  /** When profiling, how often each value changed, as a double at `changes + address`. */
  readonly changes: number;
  /** The watches come last, because their number has no bound. */
  readonly watches: number;
}
