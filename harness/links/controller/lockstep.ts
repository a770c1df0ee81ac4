/** How a run with outside controllers kept up. Times are seconds of wall time. */
export interface Lockstep {
  /** Wall time for each simulated second, start-up aside: above 1 is slower than real time. Null if no time passed. */
  readonly slowdown: number | null;
  readonly controllers: readonly ControllerPace[];
}

export interface ControllerPace {
  readonly name: string;
  /** Turns of its quickest loop. */
  readonly loops: number;
  /** Those turns for each second that it took over all its answers. Null with no loop. */
  readonly loopRate: number | null;
  /** The rate that real time asks of it. Null with no loop. */
  readonly realTimeRate: number | null;
  readonly startUp: number;
  readonly slowestAnswer: number;
}
