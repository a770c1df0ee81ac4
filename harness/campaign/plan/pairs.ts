// Puts each pair of modes in force together. A fault stays hidden longest where it equals the truth, as a shut valve
// that sticks shut does, so a pair that may act together is tried on both sides of each mode's range. A pair that
// acts closely together, as valves in series do, is also tried at the moments that matter to it.
import { amountKindOf } from '../../core/failures.ts';
import { remember } from '../../core/remember.ts';
import type { VariableId } from '../../model/check/variable.ts';
import type { FailureSpace } from '../space.ts';
import type { Fault, Scenario } from '../trial.ts';
import type { GridParts } from './grids.ts';
import type { Survey } from './survey.ts';

/** Up to this many pairs are all taken to act together. Their cells then fill half of the default budget. */
const FEW_PAIRS = 2500;

/** Two variables are close if their effects meet within this many assignments and readings, on both ways together. */
const MAX_STEPS_APART = 4;

/** A fault that was tried alone. */
interface Example {
  readonly fault: Fault;
  /** When it was detected or, if it never was, when the procedure ended. */
  readonly until: number;
  readonly passed: boolean;
  readonly isDetected: boolean;
}

/** Two faults, and the time at which both begin. With no time, each keeps its own as far as it can. */
type Combination = readonly [one: Example, other: Example, onset?: number];

/** The lower or the upper half of a mode's amounts. For a discrete these are its states. */
type Side = 'low' | 'high';

/** For each side of each mode, the fault that stayed in force undetected for longest, and so leaves most room for another. */
export type LatentFaults = Map<`${number} ${Side}`, Example>;

const hiddenFor = ({ fault, until }: Example) => Math.min(until - fault.onset, fault.duration ?? Infinity);

/** It is negative if the first is the better example. Of two that hide as long, that is the one farther to this side. */
function compareExamples(one: Example, other: Example, side: Side): number {
  const [a, b] = [one.fault, other.fault];
  return (
    Number(other.passed) - Number(one.passed) ||
    hiddenFor(other) - hiddenFor(one) ||
    b.onset - a.onset ||
    (side === 'low' ? a.amount - b.amount : b.amount - a.amount) ||
    (b.duration ?? 0) - (a.duration ?? 0)
  );
}

/** Takes a fault of the first order. The order in which they come does not change what is kept. */
export function noteLatent(latent: LatentFaults, space: FailureSpace, example: Example): void {
  const { fault } = example;
  const { low, high } = space.amounts(fault.mode);
  const side = fault.amount > (low + high) / 2 ? 'high' : 'low';
  const rival = latent.get(`${fault.mode} ${side}`);
  if (!rival || compareExamples(example, rival, side) < 0) latent.set(`${fault.mode} ${side}`, example);
}

/** Counts, for each mode, the later modes that can fail together with it. */
export function partnerCounts(space: FailureSpace): number[] {
  const later = new Map<number, number>();
  return space.modes
    .toReversed()
    .map((mode, after) => {
      const { variable } = space.mode(mode);
      later.set(variable, (later.get(variable) ?? 0) + 1);
      return after + 1 - later.get(variable)!;
    })
    .reverse();
}

export class Pairs {
  readonly #parts: GridParts;
  readonly #survey: Survey;
  readonly #surroundings = new Map<VariableId, ReadonlyMap<unknown, number>>();
  readonly #latent: LatentFaults;
  readonly #areFew: boolean;

  /** `survey` is that of the fault-free run. */
  constructor(parts: GridParts, survey: Survey, latent: LatentFaults) {
    this.#parts = parts;
    this.#survey = survey;
    this.#latent = latent;
    this.#areFew = partnerCounts(parts.space).reduce((sum, count) => sum + count, 0) <= FEW_PAIRS;
  }

  countOf(mode: number): number {
    return this.#combinationsOf(mode).flat().length;
  }

  /** Gives the cells of a mode with each later one. Every pair has one cell before any has two. */
  cellsOf(mode: number): Scenario[] {
    return this.#combinationsOf(mode)
      .flatMap((combinations) => [...combinations.entries()])
      .sort(([a], [b]) => a - b)
      .map(([, combination]) => together(this.#parts.space, combination));
  }

  #combinationsOf(mode: number): Combination[][] {
    const { space } = this.#parts;
    const { variable } = space.mode(mode);
    const meeting = this.#meeting(variable);
    const own = this.#examplesOf(mode);
    return space.modes
      .slice(mode + 1)
      .filter((other) => space.mode(other).variable !== variable)
      .map((other) => {
        const theirs = this.#examplesOf(other);
        const all = own.flatMap((one) => theirs.map((each): Combination => [one, each]));
        if (!meeting.has(space.mode(other).variable)) return this.#areFew ? all : all.slice(0, 1);
        if (!this.#areClose(variable, space.mode(other).variable)) return all;
        const timed = all.flatMap(([one, each]) => {
          const onsets = new Set([one, each].flatMap((example) => this.#onsetsOf(example, meeting)));
          return Array.from(onsets, (onset): Combination => [one, each, onset]);
        });
        return [...all, ...timed];
      });
  }

  /**
   * A fault that lasts and is never noticed is in force at every moment. One that is noticed may come just after each
   * reading. One that is brief, or that freezes its variable, may come at any command or reading that it bears on.
   */
  #onsetsOf({ fault, isDetected }: Example, meeting: ReadonlySet<unknown>): number[] {
    const { space } = this.#parts;
    const { variable, failure, slip } = space.mode(fault.mode);
    const near = this.#surroundingsOf(variable);
    const read = this.#survey.readings
      .filter((reading) => near.has(reading))
      .flatMap(({ times }) => [...times.slice(0, 1), ...times.slice(-1)]);
    const afterReadings = isDetected ? read.map((time) => space.onCycle(time + space.cycle)) : [];
    if (slip) return slip.once ? read : [];
    if (fault.duration === null && amountKindOf(failure)) return afterReadings;
    const commands = this.#survey.settings.filter(({ variables }) => variables.some((id) => meeting.has(id)));
    return [...afterReadings, ...read, ...commands.flatMap(({ times }) => times)];
  }

  #areClose(one: VariableId, other: VariableId): boolean {
    const theirs = this.#surroundingsOf(other);
    return [...this.#surroundingsOf(one)].some(
      ([place, steps]) => steps + (theirs.get(place) ?? Infinity) <= MAX_STEPS_APART,
    );
  }

  /** Gives the variables and the readings that a variable soon reaches, each with the steps to it. */
  #surroundingsOf(variable: VariableId): ReadonlyMap<unknown, number> {
    return remember(this.#surroundings, variable, () => {
      const reach = this.#parts.influence.downstream(variable);
      const readings = this.#survey.readings.map(
        (reading) => [reading, 1 + Math.min(...reading.variables.map((id) => reach.get(id) ?? Infinity))] as const,
      );
      return new Map<unknown, number>([...reach, ...readings].filter(([, steps]) => steps <= MAX_STEPS_APART));
    });
  }

  /** Gives the variables whose effects meet those of this one, in the model or in one statement of the procedure. */
  #meeting(variable: VariableId): ReadonlySet<unknown> {
    const { influence } = this.#parts;
    const reach = influence.reachedThrough(variable, () => true);
    const readWith = this.#survey.readings.flatMap(({ variables }) =>
      variables.some((id) => reach.has(id)) ? variables : [],
    );
    return influence.upstream([...[...reach].filter((node) => typeof node === 'number'), ...readWith]);
  }

  /** Gives an example for each side that the mode has, the better first. */
  #examplesOf(mode: number): Example[] {
    const { space } = this.#parts;
    const range = space.amounts(mode);
    const sides: Side[] = range.low < range.high ? ['low', 'high'] : ['low'];
    const examples = sides.map((side) => {
      const known = this.#latent.get(`${mode} ${side}`);
      const fault = known?.fault ?? space.fitFault({ mode, amount: range[side], onset: 0, duration: null });
      return known ?? { fault, until: Infinity, passed: true, isDetected: false };
    });
    // The other failure may bring the step forward, so a lasting slip waits for it from the start.
    const isLasting = space.mode(mode).slip?.once === false;
    return examples
      .sort((one, other) => compareExamples(one, other, 'low'))
      .map((example) => (isLasting ? { ...example, fault: { ...example.fault, onset: 0 } } : example));
  }
}

/** Puts two faults in force together, as far as their `AT`s allow. */
function together(space: FailureSpace, [one, other, onset]: Combination): Scenario {
  if (onset !== undefined)
    return space.fit({ faults: [one, other].map(({ fault }) => ({ ...fault, onset })), values: [] });
  const [first, second] = one.fault.onset <= other.fault.onset ? [one, other] : [other, one];
  const lastChance = Math.min(
    first.until,
    first.fault.onset + Math.max(0, (first.fault.duration ?? Infinity) - space.cycle),
  );
  const later = space.fitFault({ ...second.fault, onset: Math.min(second.fault.onset, lastChance) });
  // If the second may not begin so early, the first waits for it.
  const earlier = later.onset > lastChance ? { ...first.fault, onset: later.onset } : first.fault;
  return space.fit({ faults: [earlier, later], values: [] });
}
