// Keeps the past values of a simulation's variables for strip charts. Older values are thinned, but never a peak.
import type { Simulation } from '../../../executive/simulation.ts';
import { chartWorth } from '../alarm-limits.ts';
import { refusal } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { CountStretch, History, Series } from '../protocol.ts';
import { Scanner } from './scanner.ts';

const MAX_POINTS = 4096;
const MAX_STRETCHES = 1000;
/**
 * Thinning keeps three points of each bucket. A bucket is this fraction of its age wide, which is a few pixels of any
 * chart that reaches back to it.
 */
const BUCKET = { fraction: 1 / 64, youngestSeconds: 5 };

/** The changes of one variable. */
class Trace {
  #times: number[] = [];
  #values: number[] = [];

  add(time: number, value: number): void {
    if (value === this.#values.at(-1)) return;
    const at = this.#times.length - Number(this.#times.at(-1) === time);
    this.#times[at] = time;
    this.#values[at] = value;
    if (at >= MAX_POINTS) this.#thin(time);
  }

  /** It starts with the value that was in force at `from`. */
  since(from: number): Series {
    const first = Math.max(0, this.#countUpTo(from) - 1);
    return { times: this.#times.slice(first), values: this.#values.slice(first) };
  }

  dropAfter(time: number): void {
    this.#times.length = this.#values.length = this.#countUpTo(time);
  }

  #countUpTo(time: number): number {
    return this.#times.findLastIndex((earlier) => earlier <= time) + 1;
  }

  /** Keeps the least, the greatest and the last value of each bucket. */
  #thin(now: number): void {
    const [times, values] = [this.#times, this.#values];
    [this.#times, this.#values] = [[], []];
    for (let next = 0; next < times.length;) {
      const end = times[next]! + (now - times[next]! + BUCKET.youngestSeconds) * BUCKET.fraction;
      let [least, greatest] = [next, next];
      for (; next < times.length && times[next]! < end; next++) {
        if (values[next]! < values[least]!) least = next;
        if (values[next]! > values[greatest]!) greatest = next;
      }
      for (const kept of new Set([Math.min(least, greatest), Math.max(least, greatest), next - 1])) {
        this.#times.push(times[kept]!);
        this.#values.push(values[kept]!);
      }
    }
  }
}

export class Recorder {
  readonly #simulation: Simulation;
  /** The trace that was least recently asked for comes first, and is the one to give way to a new one. */
  readonly #traces = new Map<number, Trace>();
  #scanner: Scanner;
  #count: CountStretch[] = [];

  constructor(simulation: Simulation) {
    this.#simulation = simulation;
    const worths = simulation.names.variables.map(chartWorth);
    const best = [...worths.keys()].sort((a, b) => worths[b]! - worths[a]!).slice(0, LIMITS.histories);
    for (const id of best.reverse()) this.#traces.set(id, new Trace());
    this.#scanner = new Scanner(simulation, best);
  }

  sample(): void {
    const { time, countdown, holding } = this.#simulation;
    this.#scanner.scan((id, value) => this.#traces.get(id)!.add(time, value));
    const last = this.#count.at(-1);
    const expected = last?.holding === holding ? last.countdown + (holding ? 0 : time - last.time) : Infinity;
    if (countdown === null || Math.abs(countdown - expected) < 1e-6) return;
    const earlier = this.#count.filter((stretch) => stretch.time < time).slice(-MAX_STRETCHES);
    this.#count = [...earlier, { time, countdown, holding }];
  }

  /** Call it once the simulation has gone back. */
  rewind(): void {
    const { time } = this.#simulation;
    for (const trace of this.#traces.values()) trace.dropAfter(time);
    this.#scanner.forget();
    this.#count = this.#count.filter((stretch) => stretch.time < time);
  }

  /** A variable that has no trace gets one from now on. */
  history(names: readonly string[], from: number): History {
    const series = Object.fromEntries(names.map((name) => [name, this.#traceOf(name).since(from)]));
    return { time: this.#simulation.time, series, count: this.#count };
  }

  #traceOf(name: string): Trace {
    const id = this.#simulation.names.ids.get(name);
    if (id === undefined) throw refusal('notFound', `${name} has no history.`, "The result's count gives the clock's.");
    const known = this.#traces.get(id);
    const trace = known ?? new Trace();
    this.#traces.delete(id);
    this.#traces.set(id, trace);
    if (known) return trace;
    if (this.#traces.size > LIMITS.histories) this.#traces.delete(this.#traces.keys().next().value!);
    this.#scanner = new Scanner(this.#simulation, [...this.#traces.keys()]);
    this.sample();
    return trace;
  }
}
