import type { ModelStatement, Scalar } from '../../../harness/model/check/plant.ts';
import { toCycles, toSeconds } from '../../../harness/core/time.ts';
import { clamp } from './evaluate.ts';
import type { ReferenceSegment } from './segment.ts';

/** A statement that keeps time, and the moments at which its segment calls on it. */
export interface Timekeeper {
  execute(): void;
  beginCycle?(): void;
  beginRun?(): void;
  endRun?(): void;
  notice?(id: number): void;
}

type Of<Kind> = Extract<ModelStatement, { kind: Kind }>;

export const names = (place: Scalar, id: number) => place.kind === 'variable' && place.variable === id;

export function timekeeperFor(statement: ModelStatement, segment: ReferenceSegment): Timekeeper | undefined {
  if (statement.kind === 'relay') return relay(statement, segment);
  if (statement.kind === 'integrate') return integral(statement, segment);
  if (statement.kind === 'update') return update(statement, segment);
  return statement.kind === 'propagate' ? delayLine(statement, segment) : undefined;
}

function relay({ target, value, onDelay, offDelay }: Of<'relay'>, segment: ReferenceSegment): Timekeeper {
  const { plant } = segment;
  let pending: { wanted: number; due: number } | undefined;
  const fireIfDue = () => {
    if (pending?.due !== plant.cycle) return;
    segment.store(target, pending.wanted);
    pending = undefined;
  };
  return {
    beginCycle: fireIfDue,
    execute() {
      const wanted = segment.value(value);
      if (wanted === segment.trueValue(target)) pending = undefined;
      else if (pending?.wanted !== wanted) {
        pending = { wanted, due: plant.cycle + toCycles(wanted ? onDelay : offDelay, plant.timebase) };
        fireIfDue();
      }
    },
  };
}

function integral(statement: Of<'integrate'>, segment: ReferenceSegment): Timekeeper {
  const { plant } = segment;
  const { target } = statement;
  let [rate, low, high] = [0, -Infinity, Infinity];
  let since = 0;
  let commanded = false;
  let left = NaN;
  return {
    notice(id) {
      if (names(target, id) && !plant.running) commanded = true;
    },
    beginRun() {
      const advanced = segment.trueValue(target) + rate * toSeconds(plant.cycle - since, plant.timebase);
      // Other segments have changed it only if they leave it different.
      if (!commanded && segment.trueValue(target) === left) segment.store(target, clamp(advanced, low, high));
    },
    endRun() {
      [commanded, since, left] = [false, plant.cycle, segment.trueValue(target)];
    },
    execute() {
      rate = segment.finite(segment.value(statement.rate));
      if (statement.low) low = segment.finite(segment.value(statement.low));
      if (statement.high) high = segment.finite(segment.value(statement.high));
      if (low > high) segment.refuse('LOW is above HI');
      const delta = statement.delta ? segment.value(statement.delta) : 0;
      if (Math.abs(rate * toSeconds(segment.period, plant.timebase)) < delta) rate = 0;
      segment.store(target, clamp(segment.trueValue(target), low, high));
    },
  };
}

function update({ target, value, tolerance }: Of<'update'>, segment: ReferenceSegment): Timekeeper {
  const { plant } = segment;
  let active = true;
  let lastAssigned = -Infinity;
  const isDue = () => active && plant.cycle >= lastAssigned + segment.period;
  return {
    notice: () => void (active = true),
    beginCycle() {
      if (isDue()) segment.queued = true;
    },
    execute() {
      if (!isDue()) return;
      const before = segment.trueValue(target);
      const least = segment.value(tolerance);
      segment.store(target, segment.value(value));
      lastAssigned = plant.cycle;
      active = Math.abs(segment.trueValue(target) - before) > least;
    },
  };
}

function delayLine({ value, taps }: Of<'propagate'>, segment: ReferenceSegment): Timekeeper {
  const { plant } = segment;
  /** By cycle. */
  const history: number[] = [];
  return {
    execute() {
      history[plant.cycle] = segment.finite(segment.value(value));
    },
    beginCycle() {
      history[plant.cycle] = history[plant.cycle - 1];
      for (const { target, delay } of taps) {
        const then = plant.cycle - toCycles(delay, plant.timebase);
        if (then >= 0) segment.store(target, history[then]);
      }
    },
  };
}
