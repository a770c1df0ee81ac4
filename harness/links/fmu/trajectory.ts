// Follows one FMU through a run. Its state is taken to be the history of its inputs, so a snapshot asks nothing of the
// FMU, and an instance is brought to that state only when it must take a step.
//
// A call to the process costs far more than a small model's step. So while the inputs hold still, the instance runs
// ahead. If they then change, it goes back: by a restore that has been tested, or else by starting again.
import { createHash } from 'node:crypto';
import { LinkFault } from '../link.ts';
import type { Fmu, Leg, Reply, Stepping } from './fmu.ts';
import { Host, type Holder } from './host.ts';
import { lullOf, type Lull } from './lulls.ts';
import { binaryOf } from './platform.ts';

/** The instance runs ahead once the inputs have held for this many cycles, and by this many times as long as they have. */
const MIN_QUIET_CYCLES = 8;
const LOOKAHEAD_FACTOR = 4;
/** A lull is looked for only once the inputs have held for this many cycles. */
const MIN_LULL_CYCLES = 256;
/** About what a call to the process costs. */
const CALL_MILLISECONDS = 0.05;
const LEGS_IN_A_CALL = 1024;

/** The inputs from the cycle `from` on. The first stretch of a history has those of the initialisation. */
interface Stretch {
  readonly from: number;
  readonly inputs: readonly number[];
  readonly previous: Stretch | undefined;
  digest?: string;
  lull?: Lull;
}

export interface TrajectoryState {
  readonly start: readonly number[];
  readonly history: Stretch;
  readonly cycle: number;
  readonly outputs: Float64Array;
}

/** The outputs of the cycles after `from`, up to `to`, and the fault that comes next. */
interface Lookahead {
  readonly history: Stretch;
  readonly from: number;
  readonly to: number;
  readonly rows: Float64Array;
  readonly fault: string | undefined;
}

/** Where an instance stands. It can be rewound as far as `savedAt`, and `milliseconds` of work have brought it here. */
interface Position {
  readonly host: Host;
  history: Stretch;
  cycle: number;
  savedAt: number;
  milliseconds: number;
}

/** The FMUs whose restore has failed its test, or may have crashed. */
const distrusted = new WeakSet<Fmu>();

export class Trajectory implements Holder {
  readonly plant: object;
  readonly outputs: Float64Array;
  /** The inputs that it was initialised with. It is undefined until then. */
  start: readonly number[] | undefined;
  readonly #fmu: Fmu;
  readonly #stepping: Stepping;
  #history!: Stretch;
  #cycle = 0;
  #ahead: Lookahead | undefined;
  #position: Position | undefined;
  /** The process died somewhere before this cycle while it ran ahead, so up to there it takes one cycle at a time. */
  #cautiousUntil = 0;

  constructor(plant: object, fmu: Fmu, stepping: Stepping) {
    this.plant = plant;
    this.#fmu = fmu;
    this.#stepping = stepping;
    this.outputs = new Float64Array(fmu.outputs.length);
  }

  /** The inputs of the last step. */
  get inputs(): readonly number[] {
    return this.#history.inputs;
  }

  /** The last cycle that is known to have the present outputs, if the inputs hold. */
  get stillUntil(): number {
    return this.#history.lull?.endAfter(this.#cycle) ?? this.#cycle;
  }

  /** Moves to a cycle no later than `stillUntil`, and leaves the instance where it is. */
  skipTo(cycle: number): void {
    this.#cycle = cycle;
  }

  /** Begins at cycle 0. @throws LinkFault */
  initialize(inputs: readonly number[]): void {
    const history = { from: 0, inputs, previous: undefined };
    this.outputs.set(this.#startInstance(history).values);
    [this.start, this.#history, this.#cycle, this.#cautiousUntil] = [inputs, history, 0, 0];
  }

  /** The inputs hold from the present cycle on. */
  setInputs(inputs: readonly number[]): void {
    this.#history = { from: this.#cycle, inputs, previous: this.#history };
  }

  /** Moves to the next cycle. The inputs are likely to hold until the cycle `until`. @throws LinkFault */
  step(until: number): void {
    if (this.stillUntil > this.#cycle) return this.skipTo(this.#cycle + 1);
    const { outputs } = this;
    let ahead = this.#ahead;
    while (ahead?.history !== this.#history || this.#cycle < ahead.from || this.#cycle >= ahead.to) {
      if (ahead?.history === this.#history && this.#cycle === ahead.to && ahead.fault !== undefined)
        throw new LinkFault(ahead.fault);
      ahead = this.#ahead = this.#runAhead(until);
      if (ahead) this.#noteLull(ahead);
    }
    const offset = (this.#cycle++ - ahead.from) * outputs.length;
    for (let index = 0; index < outputs.length; index++) outputs[index] = ahead.rows[offset + index]!;
  }

  /** Gives all the values that the FMU publishes, or undefined if it refuses. @throws LinkFault */
  inspect(): Float64Array | undefined {
    const { values, fault } = this.#catchUp().host.call({ kind: 'inspect' }, this.#fmu.timeout);
    return fault === undefined ? values : undefined;
  }

  save(): TrajectoryState | undefined {
    const { start } = this;
    return start && { start, history: this.#history, cycle: this.#cycle, outputs: this.outputs.slice() };
  }

  restore(state: TrajectoryState | undefined): void {
    this.start = state?.start;
    if (!state) return;
    [this.#history, this.#cycle] = [state.history, state.cycle];
    this.outputs.set(state.outputs);
  }

  /** Equal outputs may hide unequal states. Only FMUs that have had the same inputs throughout go on alike. */
  fingerprint(): string {
    const missing: Stretch[] = [];
    for (let each: Stretch | undefined = this.#history; each && !each.digest; each = each.previous) missing.push(each);
    for (const each of missing.reverse())
      each.digest = createHash('sha1')
        .update(`${each.previous?.digest} ${each.from} ${each.inputs.join()}`)
        .digest('base64');
    return this.#history.digest!;
  }

  /** Lets another run have the process. */
  release(): void {
    this.#host?.giveBack(this.#fmu.timeout);
    this.#position = this.#ahead = undefined;
  }

  get #host(): Host | undefined {
    const host = this.#position?.host;
    return host?.isHeldBy(this) ? host : undefined;
  }

  #noteLull({ history, from, to, rows }: Lookahead): void {
    if (from - history.from < MIN_LULL_CYCLES) return;
    const { outputs } = this;
    history.lull ??= lullOf(this.#stepping, this.fingerprint());
    if (rows.every((value, index) => Object.is(value, outputs[index % outputs.length]))) history.lull.note(from, to);
  }

  /** Gives undefined if it must be asked again. */
  #runAhead(until: number): Lookahead | undefined {
    const [history, from] = [this.#history, this.#cycle];
    const position = this.#catchUp();
    const mayRestore = this.#fmu.mayRestore && !distrusted.has(this.#fmu);
    const quiet = from - history.from;
    // With no restore, a wrong guess costs the whole run so far, which single steps must first have cost too.
    const isWorthIt = quiet >= MIN_QUIET_CYCLES && (mayRestore || quiet * CALL_MILLISECONDS > position.milliseconds);
    const to = isWorthIt && from >= this.#cautiousUntil ? Math.min(until, from + LOOKAHEAD_FACTOR * quiet) : from + 1;
    const saves = mayRestore && to > from + 1;
    try {
      const { cycle, values, fault } = this.#advance(position, [{ inputs: history.inputs, until: to }], history, saves);
      if (!saves || fault === undefined || cycle > from) return { history, from, to: cycle, rows: values, fault };
    } catch (error) {
      // The FMU may have died in a cycle that the run will never reach with these inputs.
      if (!(error instanceof LinkFault) || to === from + 1) throw error;
      this.#cautiousUntil = to;
    }
    if (saves) distrusted.add(this.#fmu);
    return undefined;
  }

  /** Brings an instance to the present cycle of the history. */
  #catchUp(): Position {
    const cycle = this.#cycle;
    const position = this.#position;
    // If the rows ahead were still used, the instance would be left behind.
    this.#ahead = undefined;
    // A stretch that begins in this cycle has had no effect yet.
    let past = this.#history;
    while (past.previous && past.from === cycle) past = past.previous;
    if (position?.history === past && this.#host) {
      if (position.cycle === cycle) return position;
      if (position.cycle < cycle) return this.#replay(past, position);
      if (position.savedAt <= cycle && this.#rewind(position)) return position;
    }
    return this.#replay(past);
  }

  #rewind(position: Position): boolean {
    try {
      const { cycle, fault } = position.host.call({ kind: 'rewind', cycle: this.#cycle }, this.#fmu.timeout);
      [position.cycle, position.savedAt] = [cycle, Infinity];
      if (fault === undefined) return true;
    } catch (error) {
      if (!(error instanceof LinkFault)) throw error;
    }
    distrusted.add(this.#fmu);
    return false;
  }

  /** Gives the past inputs to a new instance, or the rest of them to one that is `behind`. */
  #replay(past: Stretch, behind?: Position): Position {
    const legs: Leg[] = [];
    let [first, until] = [past, this.#cycle];
    for (let each: Stretch | undefined = past; each; each = each.previous) {
      if (each.from < until) legs.push({ inputs: each.inputs, until });
      [first, until] = [each, each.from];
    }
    legs.reverse();

    let values = behind ? this.outputs : this.#startInstance(first).values;
    const position = this.#position!;
    for (let next = 0; position.cycle < this.#cycle;) {
      while (legs[next]!.until <= position.cycle) next++;
      const reply = this.#advance(position, legs.slice(next, next + LEGS_IN_A_CALL), past, false);
      if (reply.fault !== undefined) throw new LinkFault(reply.fault);
      values = reply.values;
    }
    const offset = values.length - this.outputs.length;
    const differing = this.outputs.findIndex((value, index) => value !== values[offset + index]);
    if (differing < 0) return position;
    position.host.close();
    throw new LinkFault(
      `gave another value of ${this.#fmu.outputs[differing]!.name} when it was run again with the same inputs. Export it with a fixed seed, and with no use of the wall clock`,
    );
  }

  #startInstance(history: Stretch): Reply {
    // This refuses an FMU for another machine before a process is started for it.
    binaryOf(this.#fmu);
    const host = this.#host ?? Host.take(this);
    const reply = host.start(this.#fmu, this.#stepping, history.inputs);
    if (reply.fault !== undefined) throw new LinkFault(reply.fault);
    this.#position = { host, history, cycle: 0, savedAt: Infinity, milliseconds: reply.milliseconds };
    return reply;
  }

  #advance(position: Position, legs: readonly Leg[], history: Stretch, saves: boolean): Reply {
    const reply = position.host.call({ kind: 'advance', legs, saves }, this.#fmu.timeout);
    position.history = history;
    position.savedAt = saves ? position.cycle : Infinity;
    position.cycle = reply.cycle;
    position.milliseconds += reply.milliseconds;
    return reply;
  }
}
