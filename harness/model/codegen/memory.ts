/**
 * The records in a plant's linear memory, as byte offsets. The generated code and the machine both go by these.
 * The memory holds, in order: the state (which a checkpoint copies), constant tables, failure records, and the watches.
 */

/** At address 0. */
export const HEADER = {
  cycle: 0,
  /** Whether anything has run in this cycle. */
  busy: 4,
  /** How often one segment may run in one settling. */
  runLimit: 8,
  drifts: 12,
  /** Rises with each settling, so that the counts of runs need no clearing. A double. */
  settling: 16,
  trapValue: 24,
  trapKind: 32,
  trapNode: 36,
  trapSite: 40,
  trapDetail: 44,
  /** The countdown's reading in microseconds (a double) at the cycle `countdownSince`. */
  countdownBase: 48,
  countdownSince: 56,
  countdownState: 60,
  /** The heads of the two lists of watches. */
  plainWatches: 64,
  clockWatches: 68,
  /** The next cycle in which a watch on a clock may change. */
  watchesDue: 72,
  /** Whether a command has replaced the value of a banked gate, which a needless run would put back too soon. */
  gateOverridden: 76,
  /** When profiling: the probe of what is running, or an `ACTIVITY`; and a double that keeps each statement's arithmetic in its place. */
  probe: 80,
  probedValue: 88,
  /** Written and never read. */
  sink: 96,
  /** The first cycle in which nodes may join packs. */
  packFrom: 100,
  /** Two bytes for each spoke: whether anything is on it in the wheel of nodes, and in that of timers. */
  occupied: 128,
  size: 256,
} as const;

/** Each segment has a probe for its start and end, followed by one for each statement. The time of no segment goes to these. */
export const ACTIVITY = { queue: -1, watches: -2, procedures: -3, idle: -4 } as const;

/** Doubles, for the first probe of each segment. */
export const COUNTS = { runs: 0, byClock: 8, sleeps: 16, size: 24 } as const;

export const COUNTDOWN = { unstarted: 0, running: 1, held: 2 } as const;

/** A timing wheel has a bit set for each of the next cycles. What is due later goes on the last one, and is put back when that comes. */
export const SPOKES = 64;

/** A node is what the queue holds: one segment, or several that are compiled together. */
export const NODE = {
  /** Which of its segments are queued. */
  mask: 0,
  /** The place in the table of the function that it now runs. */
  code: 4,
  frame: 8,
  /** The place of its family's first `VARIANT`. */
  nominalCode: 12,
  size: 16,
} as const;

/** A family's places in the table. The faulted function allows for failed outputs. */
export const VARIANT = { nominal: 0, faulted: 1, packed: 2, count: 3 } as const;

/** `latest` is the offset of the newer set of values. After the header come the pairs of members, which are rows of fields. */
export const PACK = { count: 0, lastRun: 4, latest: 8, pairs: 16, field: 16 } as const;
/** A member's lane of the first field: its node, and the cycle in which it joined. */
export const MEMBER = { node: 0, joined: 4 } as const;

/** A bit of a node's mask that is above those of the largest loop's segments, and says that no foreseen course is to be tried. */
export const UNFORESEEN = 1 << 30;

/** The nodes that are about to take one course, two at a time. A batch ends with the word of the queue that makes it `enough`, so it needs room for 64 more. */
export const BATCH = { enough: 48, capacity: 128 } as const;

/** In the frame of each segment that keeps time. */
export const CLOCK = { lastRun: 0, due: 4, size: 8 } as const;

/** A relay's pending assignment, or one tap of a `PROP`. */
export const TIMER = {
  due: 0,
  variable: 4,
  /** A tap's delay line; 0 for a relay. */
  line: 8,
  /** A relay's value. */
  value: 12,
  delay: 16,
  /** How many of the line's entries a tap has passed. */
  cursor: 20,
  /** Whether a tap must assign in every cycle, because something else assigns its variable too. */
  insistent: 24,
  size: 32,
} as const;

/** A `PROP`'s ring of changes. Its taps are consecutive timers. */
export const LINE = { count: 0, capacity: 4, firstTap: 8, taps: 12, entries: 16 } as const;
export const ENTRY = { value: 0, cycle: 8, size: 16 } as const;

/** Constant. A discrete is an `i32` at its address, followed by four bytes that stay 0, and any other value a double. */
export const VARIABLE = { address: 0, discrete: 4, firstReader: 8, readersEnd: 12, size: 16 } as const;
export const READER = { node: 0, bits: 4, size: 8 } as const;

/** Lies at `failures + address * FAILURE.spread`, so code that knows a value's address needs no second one. */
export const FAILURE = { truth: 0, amount: 8, mode: 16, spread: 3 } as const;

export const FAILURE_MODE = {
  none: 0,
  /** Readers see the amount. */
  fixed: 1,
  /** Readers see the true value plus the amount. */
  offset: 2,
  /** Physical state that is stuck: nothing moves the true value either. */
  held: 3,
} as const;

export const DRIFT = { variable: 0, since: 4, rate: 8, size: 16 } as const;

/** `key` is the first of a chain. The watch needs no evaluating while the 64 bits at each key's `address` are still its `value`. */
export const WATCH = { next: 0, previous: 4, code: 8, state: 12, key: 16, operands: 32 } as const;
export const KEY = { value: 0, address: 8, next: 12, size: 16 } as const;
export const WATCH_STATE = { false: 0, true: 1, broken: 2 } as const;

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

/** Where the tables of one plant lie. */
export interface Regions {
  /** In 64-bit words. The first is even, so that the queue can be taken 128 bits at a time. */
  readonly nodeWords: number;
  readonly timerWords: number;
  readonly queue: number;
  readonly nodeWheel: number;
  readonly timerWheel: number;
  readonly nodes: number;
  readonly timers: number;
  /** A byte for each node: whether a watch has ever read one of its outputs. */
  readonly watchedNodes: number;
  readonly stateSize: number;
  readonly variables: number;
  readonly failures: number;
  readonly drifts: number;
  /** What a long segment's pieces share during one run. */
  readonly scratch: number;
  /** When profiling: the `COUNTS` by probe, and how often each value changed, as a double at `changes + address`. */
  readonly counts: number;
  readonly changes: number;
  readonly watches: number;
}
