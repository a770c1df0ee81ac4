// Declares the figures that tell how fast a run's controllers were.

/** How a run with outside controllers kept up with real time. Times are seconds of wall time. */
export interface Lockstep {
  /**
   * Wall time per simulated second, without start-up. Above 1 is slower than real time. It is null if no time passed.
   */
  readonly slowdown: number | null;
  readonly controllers: readonly ControllerPace[];
}

export interface ControllerPace {
  readonly name: string;
  /** How many times its fastest loop ran. */
  readonly loops: number;
  /** Those loops per second that it spent answering. It is null if it has no loop. */
  readonly loopRate: number | null;
  /** The loop rate that real time would need. It is null if it has no loop. */
  readonly realTimeRate: number | null;
  readonly startUp: number;
  readonly slowestAnswer: number;
}
