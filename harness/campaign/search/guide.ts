// Chooses promising amounts, onsets and durations for a failure, from what is known of the procedure and the plant.
import { amountKindOf, neutralAmount } from '../../core/failures.ts';
import type { CheckedPlant } from '../../model/check/plant.ts';
import type { VariableId } from '../../model/check/variable.ts';
import type { Range } from '../../goal/check/header.ts';
import type { CheckedProgram, Statement } from '../../goal/check/program.ts';
import { compileProgram } from '../../goal/bytecode/compile.ts';
import type { Coverage } from '../coverage.ts';
import type { Rng } from '../rng.ts';
import { clamp, NOISE_SEEDS, type FailureSpace } from '../space.ts';
import type { TraceEvent, Fault, TrialResult } from '../trial.ts';
import { nodesIn, variablesIn } from '../walk.ts';
import type { Influence } from './influence.ts';
import { limitsOf } from './limits.ts';

export interface Knowledge {
  readonly space: FailureSpace;
  readonly program: CheckedProgram;
  readonly plant: CheckedPlant;
  readonly influence: Influence;
  readonly faultFree: TrialResult;
  readonly coverage: Coverage;
}

/** A candidate value. Each use lowers its chance, so that all candidates get tried and few are repeated. */
interface Choice {
  readonly value: number;
  readonly weight: number;
  uses: number;
}

const MAX_LIMITS = 16;
/**
 * This is the weight of a moment that has nothing to do with the variable. It is not zero, since a scrub at that moment
 * may still do harm.
 */
const UNRELATED = 0.004;
/** This is the distance from a limit at which its two sides are tried, as a share of the range. */
const BESIDE = 1e-4;

export class Guide {
  /** The variables that an `ALWAYS` or a `FINALLY` judges. */
  readonly #judged: readonly VariableId[];
  readonly #known: Knowledge;
  readonly #rng: Rng;
  readonly #limits: ReadonlyMap<VariableId, ReadonlySet<number>>;
  /** The values that the procedure read in the fault-free run. */
  readonly #seen = new Map<VariableId, number[]>();
  readonly #amounts: Choice[][] = [];
  readonly #moments: Choice[][] = [];
  readonly #values: Choice[][];
  /** The variables of each condition that reads more than one. */
  readonly #conditions: readonly (readonly VariableId[])[];
  readonly #bearings: ReadonlyMap<number, number>[] = [];
  readonly #weights: readonly number[];

  constructor(known: Knowledge, rng: Rng) {
    const { space, program, plant, faultFree } = known;
    this.#known = known;
    this.#rng = rng;
    for (const [variable, value] of faultFree.trace.flatMap(({ variables }) => variables))
      this.#seen.set(variable, [...new Set(this.#seen.get(variable)).add(value)].slice(-4));
    this.#limits = limitsOf(program, plant, (variable) => this.#usual(variable).at(-1)!).all;
    this.#judged = variablesIn(
      nodesIn<Statement>(program.routines).filter(({ kind }) => kind === 'always' || kind === 'finally'),
    );
    this.#conditions = compileProgram(program)
      .statements.map(({ condition }) => variablesIn(condition))
      .filter((read) => read.length > 1);
    this.#values = space.header.dispersions.map(({ variable, range }) => this.#choicesFor(variable, range, false));
    this.#weights = this.#weighModes();
  }

  /** Gives the mode's relative share of the search. */
  weight(mode: number): number {
    return this.#weights[mode]!;
  }

  /**
   * Tells whether the mode can reach a judged variable through the plant alone, without any command of the procedure.
   */
  acts(mode: number): boolean {
    const reach = this.#known.influence.downstream(this.#known.space.mode(mode).variable);
    return this.#judged.some((judged) => reach.has(judged));
  }

  /** Draws a failure that begins near an event of the fault-free run, or else at any time until `end`. */
  fault(mode: number, end = this.#known.space.horizon): Fault {
    const rng = this.#rng;
    const { low, high } = this.#known.space.onsets(mode, end);
    // A lasting slip from the start is sure to meet its step.
    if (this.#known.space.mode(mode).slip?.once === false && rng.chance(0.7))
      return { mode, amount: this.amount(mode), onset: low, duration: null };
    const moment = rng.chance(0.8) ? this.#choose(this.#momentsOf(mode)) : undefined;
    if (moment !== undefined) return this.faultAround(mode, moment);
    return {
      mode,
      amount: this.amount(mode),
      onset: rng.chance(0.3) ? low : rng.between(low, high),
      duration: this.duration(mode),
    };
  }

  /** Draws a failure that is in force at `time`, or begins just after it. */
  faultAround(mode: number, time: number): Fault {
    const rng = this.#rng;
    const { cycle, horizon } = this.#known.space;
    const duration = this.duration(mode);
    const way = rng.fraction();
    let offset = rng.integer(-1, 1) * cycle;
    if (way < 0.45) offset = -(duration === null ? rng.logUniform(cycle, time) : rng.between(0, duration));
    else if (way < 0.6)
      offset = rng.logUniform(cycle, rng.chance(0.6) ? Math.min(200 * cycle, horizon) : horizon - time);
    return { mode, amount: this.amount(mode), onset: time + offset, duration };
  }

  amount(mode: number): number {
    const rng = this.#rng;
    const { space } = this.#known;
    const range = space.amounts(mode);
    if (space.variable(mode).type === 'D') return rng.integer(range.low, range.high);
    if (rng.chance(0.8)) return this.#choose(this.#amountsOf(mode))!;
    // Small offsets and slow drifts are favoured, since those are the ones that go undetected.
    const isNeutralAtZero = { value: false, offset: true, rate: true, sigma: true }[
      amountKindOf(space.mode(mode).failure) ?? 'offset'
    ];
    const isSmall = isNeutralAtZero && rng.chance(0.5);
    return rng.between(range.low, range.high) * (isSmall ? rng.logUniform(0.01, 1) : 1);
  }

  /**
   * Gives the boundary values of a mode in rising order: the ends of its range, and both sides of each of the
   * variable's own limits.
   */
  tellingAmounts(mode: number): number[] {
    const { space } = this.#known;
    const { variable, failure } = space.mode(mode);
    const range = space.amounts(mode);
    const limits = amountKindOf(failure) === 'value' ? [...(this.#limits.get(variable) ?? [])] : [];
    const beside = limits.flatMap((limit) => [-1, 1].map((side) => limit + side * BESIDE * (range.high - range.low)));
    return [...new Set([range.low, range.high, ...beside.map((value) => clamp(value, range))])].sort((a, b) => a - b);
  }

  /** Gives the end of the range that is farthest from the variable's usual value. */
  worstAmount(mode: number): number {
    const { space } = this.#known;
    const { low, high } = space.amounts(mode);
    const usual = neutralAmount(space.mode(mode).failure, this.#usual(space.mode(mode).variable).at(-1)!);
    return usual - low === high - usual ? this.#rng.pick([low, high]) : usual - low > high - usual ? low : high;
  }

  /** Gives an amount that looks normal to the procedure, and so may mask another failure. */
  innocentAmount(mode: number): number {
    const { variable, failure } = this.#known.space.mode(mode);
    return amountKindOf(failure) === 'value' ? this.#rng.pick(this.#usual(variable)) : this.amount(mode);
  }

  duration(mode: number): number | null {
    const { space } = this.#known;
    const range = space.mode(mode).duration;
    if (!range) return null;
    const way = this.#rng.fraction();
    if (way < 0.6) return way < 0.5 ? range.high : range.low;
    return way < 0.8
      ? this.#rng.between(range.low, range.high)
      : this.#rng.logUniform(Math.max(range.low, space.cycle), range.high);
  }

  /** Draws a value for each `MAY VARY`. */
  values(): number[] {
    const { dispersions, hasNoise } = this.#known.space.header;
    const values = dispersions.map(({ range }, index) =>
      this.#rng.chance(0.6) ? this.#choose(this.#values[index]!)! : this.#rng.between(range.low, range.high),
    );
    return hasNoise ? [...values, this.#rng.integer(NOISE_SEEDS.min, NOISE_SEEDS.max)] : values;
  }

  /** Rates how closely a mode is related to an event, from 0 to 1. */
  relevance(mode: number, { kind, variables }: TraceEvent): number {
    const { influence, space } = this.#known;
    const { variable } = space.mode(mode);
    let most = 0;
    for (const [other] of variables)
      most = Math.max(
        most,
        kind === 'reading' ? influence.bearing(variable, other) : influence.closeness(variable, other),
      );
    return most;
  }

  /** Tells whether the mode affects a condition that also reads other variables, as a vote does. */
  hasPeers(mode: number): boolean {
    return this.#conditionsOf(this.#known.space.mode(mode).variable).size > 0;
  }

  /** Rates how directly both variables affect one condition of the procedure, from 0 to 1. */
  readTogether(one: VariableId, other: VariableId): number {
    const theirs = this.#conditionsOf(other);
    let most = 0;
    for (const [condition, bearing] of this.#conditionsOf(one))
      most = Math.max(most, bearing * (theirs.get(condition) ?? 0));
    return Math.sqrt(most) / 2;
  }

  #conditionsOf(variable: VariableId): ReadonlyMap<number, number> {
    const bearings = (read: readonly VariableId[]) => read.map((each) => this.#known.influence.bearing(variable, each));
    return (this.#bearings[variable] ??= new Map(
      this.#conditions
        .map((read, index) => [index, Math.max(...bearings(read))] as const)
        .filter(([, bearing]) => bearing > 0),
    ));
  }

  #usual(variable: VariableId): number[] {
    return [this.#known.space.variableOf(variable).initial, ...(this.#seen.get(variable) ?? [])];
  }

  #choose(choices: readonly Choice[]): number | undefined {
    const choice = this.#rng.weighted(choices, ({ weight, uses }) => weight / (1 + uses) ** 1.5);
    if (choice) choice.uses++;
    return choice?.value;
  }

  #momentsOf(mode: number): Choice[] {
    if (this.#moments[mode]) return this.#moments[mode];
    const { space, faultFree } = this.#known;
    const { low, high } = space.onsets(mode);
    const weights = new Map<number, number>();
    for (const event of faultFree.trace) {
      if (event.time < low || event.time > high + (space.mode(mode).duration?.high ?? 0)) continue;
      weights.set(
        event.time,
        Math.max(weights.get(event.time) ?? UNRELATED, Math.min(0.5, this.relevance(mode, event))),
      );
    }
    return (this.#moments[mode] = Array.from(weights, ([value, weight]) => ({ value, weight, uses: 0 })));
  }

  #amountsOf(mode: number): Choice[] {
    const { space } = this.#known;
    const { variable, failure } = space.mode(mode);
    const range = space.amounts(mode);
    const shares = () =>
      [1, 0.3, 0.1, 0.03].flatMap((share) =>
        [range.low, range.high].map((end) => ({ value: end * share, weight: Math.sqrt(share), uses: 0 })),
      );
    const choose = {
      value: () => this.#choicesFor(variable, range, false),
      offset: () => this.#choicesFor(variable, range, true),
      rate: shares,
      sigma: shares,
    }[amountKindOf(failure) ?? 'value'];
    return (this.#amounts[mode] ??= choose());
  }

  /**
   * The candidates are the ends of the range, the usual values, each limit and its two sides, and the middle of each
   * gap between limits.
   */
  #choicesFor(variable: VariableId, range: Range, isOffset: boolean): Choice[] {
    const { influence } = this.#known;
    const limits = new Map<number, number>();
    for (const [reached] of influence.downstream(variable)) {
      for (const limit of this.#limits.get(reached) ?? []) {
        for (const value of isOffset ? this.#usual(reached).map((usual) => limit - usual) : [limit])
          if (value === clamp(value, range) && !limits.has(value) && limits.size < MAX_LIMITS)
            limits.set(value, Math.sqrt(influence.bearing(variable, reached)));
      }
    }
    const weights = new Map<number, number>();
    const add = (value: number, weight: number) =>
      weights.set(clamp(value, range), Math.max(weight, weights.get(clamp(value, range)) ?? 0));
    const width = range.high - range.low;
    const sorted = [...limits].sort(([a], [b]) => a - b);
    sorted.forEach(([limit, weight], index) => {
      for (const side of [-1, 0, 1]) add(limit + side * BESIDE * width, weight * (side ? 0.6 : 0.3));
      const [next, nextWeight] = sorted[index + 1] ?? [];
      // A narrow gap gets more weight, since random draws would miss it.
      if (next !== undefined)
        add((limit + next) / 2, Math.min(weight, nextWeight!) * (next - limit < width / 50 ? 6 : 0.7));
    });
    if (!isOffset) for (const usual of this.#usual(variable)) add(usual, 0.5);
    for (const end of [range.low, range.high]) add(end, 1.5 + limits.size / 4);
    return Array.from(weights, ([value, weight]) => ({ value, weight, uses: 0 }));
  }

  /** Modes that are alike in every way share their weight, so that a long list of them does not crowd out the others. */
  #weighModes(): number[] {
    const { space, influence } = this.#known;
    const read = new Set(variablesIn(this.#known.program.routines));
    const traits = space.modes.map((mode) => {
      const { variable, failure, duration, slip } = space.mode(mode);
      const reach = influence.downstream(variable);
      const limits = [...reach.keys()].map((reached) => [...(this.#limits.get(reached) ?? [])].sort((a, b) => a - b));
      const hasSliver = limits.some((sorted) =>
        sorted.some((limit, at) => limit - (sorted[at - 1] ?? -Infinity) < Math.abs(limit) / 25),
      );
      const isRead = slip !== undefined || [...reach.keys()].some((reached) => read.has(reached));
      const isBrief = duration !== undefined && duration.high < 20 * space.cycle;
      const weight =
        Math.sqrt(4 + Math.min(MAX_LIMITS, 2 * limits.flat().length)) *
        (this.acts(mode) ? 2.5 : isRead ? 1 : 0.1) *
        (hasSliver ? 2.5 : 1) *
        (isBrief ? 2 : 1);
      return { weight, sort: `${failure} ${weight} ${reach.size} ${space.amounts(mode).high}` };
    });
    const alike = new Map<string, number>();
    for (const { sort } of traits) alike.set(sort, (alike.get(sort) ?? 0) + 1);
    return traits.map(({ weight, sort }) => weight / alike.get(sort)! ** 0.7);
  }
}
