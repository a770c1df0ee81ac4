// Compares a run with the fault-free one: which path it took, where it left the fault-free path, and which point of
// that path it had reached when a failure began.
import { hash } from 'node:crypto';
import { toCycles, toSeconds, type Timebase } from '../../core/time.ts';
import type { StatementInfo } from '../../executive/record.ts';
import type { FirstCycles } from '../../executive/simulation.ts';
import { safingStatements } from '../coverage.ts';
import type { Departure, Fault, Scenario, TrialResult } from '../trial.ts';

/** The fault-free run, as the cycle in which it first reached and first tripped each statement. */
export class FaultFreePath {
  readonly #first: FirstCycles;
  readonly #statements: readonly StatementInfo[];
  readonly #timebase: Timebase;
  readonly #safing: ReadonlySet<number>;

  constructor(first: FirstCycles, statements: readonly StatementInfo[], timebase: Timebase) {
    this.#first = first;
    this.#statements = statements;
    this.#timebase = timebase;
    this.#safing = safingStatements(statements);
  }

  /** Adds to a run's result where it lies beside the fault-free run. */
  place(result: TrialResult, first: FirstCycles, { faults, values }: Scenario): TrialResult {
    const onsets = faults.map(({ onset }) => onset);
    return {
      ...result,
      path: this.nameOf(result),
      departure: this.departureOf(first, faults),
      // Until its first failure, a run with no dispersion keeps to the fault-free clock.
      filedAt: onsets.length + values.length > 1 ? onsets.map(this.clockFor(first)) : onsets,
    };
  }

  /** Names a path by how the run ended, and by what it reached and tripped that the fault-free run did not. */
  nameOf(result: TrialResult): string {
    const { coverage, others } = result;
    let name = [result, ...others]
      .map(({ verdict, location }) => `${verdict} ${location?.file}:${location?.line}`)
      .join();
    for (let id = 0; id < coverage.length; id++) {
      if (coverage[id] !== '0' && this.#first.reached[id]! < 0) name += ` ${id}`;
      if (coverage[id] === '2' && this.#first.tripped[id]! < 0) name += ` !${id}`;
    }
    return hash('sha1', name, 'base64').slice(0, 10);
  }

  /**
   * Gives the first statement that reacted once a fault had begun. A violated `ALWAYS` is no reaction of the procedure.
   * If none has yet, and the run has joined another, it is that run's, which is given as `later`.
   */
  departureOf(first: FirstCycles, faults: readonly Fault[], later: Departure | null = null): Departure | null {
    const { reached, tripped, during } = first;
    const slipTime = faults.length === 1 ? first.slipTime : undefined;
    const onset = slipTime ?? Math.min(...faults.map(({ onset }) => onset));
    const from = faults.length > 0 ? toCycles(onset, this.#timebase) : 0;
    let [statement, earliest] = [-1, Infinity];
    // Safing begins in the cycle of the statement that called for it, and that statement is the one that reacted.
    const isSooner = (id: number, cycle: number) =>
      cycle < earliest || (cycle === earliest && this.#safing.has(statement) && !this.#safing.has(id));
    const consider = (cycles: readonly number[], usual: readonly number[], blame: (id: number) => number) => {
      for (let id = 0; id < cycles.length; id++)
        if (usual[id]! < 0 && cycles[id]! >= from && isSooner(id, cycles[id]!) && !this.#judges(id))
          [statement, earliest] = [blame(id), cycles[id]!];
    };
    consider(tripped, this.#first.tripped, (id) => id);
    consider(reached, this.#first.reached, (id) => this.#causeOf(id, during));
    const departure = statement < 0 ? later : { statement, time: toSeconds(earliest, this.#timebase) };
    return departure && slipTime !== undefined ? { ...departure, slipTime } : departure;
  }

  /**
   * Gives a function from a time of a run to the time at which the fault-free run had come as far. The two differ once
   * a dispersion or an earlier failure has made a wait longer or shorter.
   */
  clockFor({ reached }: FirstCycles): (time: number) => number {
    const usual = this.#first.reached;
    const common = [...reached.keys()].filter((id) => reached[id]! >= 0 && usual[id]! >= 0);
    if (common.every((id) => reached[id] === usual[id]) && common.length === usual.filter((at) => at >= 0).length)
      return (time) => time;
    const usualCycles = [...new Set(usual)].sort((a, b) => a - b);
    return (time) => {
      const cycle = toCycles(time, this.#timebase);
      let [then, now] = [0, 0];
      for (const id of common) if (reached[id]! <= cycle && usual[id]! > then) [then, now] = [usual[id]!, reached[id]!];
      const next = usualCycles.find((at) => at > then) ?? Infinity;
      return toSeconds(Math.min(then + cycle - now, next - 1), this.#timebase);
    };
  }

  /** A concurrent task that gets further than usual was not released in time, because a check held the procedure up. */
  #causeOf(id: number, during: FirstCycles['during']): number {
    const parent = this.#statements[id]!.parent ?? id;
    return (this.#statements[parent]!.kind === 'concurrently' ? during.get(id) : undefined) ?? parent;
  }

  #judges(id: number): boolean {
    const { kind, parent } = this.#statements[id]!;
    return kind === 'always' || kind === 'finally' || (parent !== null && this.#judges(parent));
  }
}
