// Records all that the procedure and the rest of the plant read from a signal's cone in one run.
import type { Instruction } from '../../goal/bytecode/instruction.ts';
import type { Condition } from '../../goal/check/condition.ts';
import { memoize, remember } from '../../core/remember.ts';
import type { AwaitedCondition, ReadListener } from '../../executive/controls.ts';
import type { Outcome } from '../../executive/record.ts';
import type { Simulation } from '../../executive/simulation.ts';
import type { VariableId } from '../../model/check/variable.ts';
import { holds, RuleBroken } from '../../plant/conditions/evaluate.ts';
import type { Readings } from '../../plant/watches.ts';
import { toCycles, toMicroseconds } from '../../core/time.ts';
import { nodesIn, variablesIn } from '../walk.ts';
import type { Cone } from './cone.ts';
import type { ReadRecord, Reads, Span } from './read-record.ts';

export const readBy = memoize((tree: Instruction | Condition) => variablesIn(tree));

/** What a `PRINT` shows changes nothing, unless its arithmetic breaks a rule. */
export const readsNothing = memoize(
  (instruction: Instruction): boolean =>
    instruction.kind === 'print' && !nodesIn(instruction).some(({ kind }) => kind === 'arithmetic'),
);

/** A look that finds no change counts as 1. */
const EFFORT_OF_A_SPAN = 8;

const NOTHING: Reads = { conditions: [], values: [] };

export class ReadRecorder implements ReadListener {
  /** Set it before the run starts. */
  simulation: Simulation | undefined;
  readonly #cone: Cone;
  readonly #touches = memoize((tree: Instruction | Condition) => readBy(tree).some((id) => this.#cone.members.has(id)));
  readonly #spans: Span[] = [];
  /** Equal reads are one object, so that spans can be told to have the same. */
  readonly #reads = new Map<string, Reads>();
  readonly #conditionNumbers = new Map<Condition, number>();
  /** The span that lasts until something changes. */
  #open: Span | undefined;
  #effortLeft: number;
  #isUsable = true;
  #feedsAlways = false;
  #isUpstreamInAftermath = false;
  #isInAftermath = false;

  /** It gives up past `maxEffort`, since each look at the plant slows the run down and each span takes memory. */
  constructor(cone: Cone, maxEffort: number) {
    this.#cone = cone;
    this.#effortLeft = maxEffort;
  }

  get needsEachChange(): boolean {
    return this.#isUsable && this.#open !== undefined;
  }

  beforeStatement(instruction: Instruction, locals: readonly number[], isSettled: boolean): void {
    if (!this.#isUsable || !this.simulation || !this.#touches(instruction)) return;
    if (readsNothing(instruction)) return;
    this.#isUsable &&= isSettled;
    const condition = conditionOf(instruction);
    const others = condition ? variablesIn({ ...instruction, condition: null, until: null }) : readBy(instruction);
    const conditions = condition ? [{ condition, locals, isAlways: false }] : [];
    const span = this.#spanOf(conditions, others);
    if (!span) return;
    this.#add(span);
    // The spans must stand in the order of time, so the open one cannot reach past this.
    this.#open = undefined;
  }

  afterChange(): void {
    const { simulation } = this;
    if (!this.#isUsable || !simulation || this.#isInAftermath) return;
    const { cycle, aftermathVariables } = simulation;
    if (aftermathVariables) {
      [this.#isInAftermath, this.#open] = [true, undefined];
      this.#isUpstreamInAftermath = aftermathVariables.some((id) => this.#cone.members.has(id));
      return;
    }
    if (this.#open) {
      this.#open.to = Math.max(this.#open.to, cycle - 1);
      this.#isUsable = this.#effortLeft-- > 0;
    }
    const awaited = simulation.awaited(this.#touches);
    // An `ALWAYS` also measures its margin, so it needs the very values.
    const measured = awaited.flatMap(({ condition, isAlways }) => (isAlways ? readBy(condition) : []));
    this.#feedsAlways = measured.length > 0;
    const span = this.#spanOf(awaited, [...this.#cone.outlets, ...measured]);
    if (span && this.#open && continues(this.#open, span)) this.#open.to = cycle;
    else if ((this.#open = span)) this.#add(this.#open);
  }

  /** It is undefined if the run was too long to record, or read the cone in a way that a record cannot hold. */
  finish({ verdict, aftermath, cycle }: Outcome): ReadRecord | undefined {
    if (!this.#isUsable || !this.simulation || verdict === 'error') return undefined;
    const isExposed = this.#feedsAlways || this.#cone.outlets.length > 0 || this.#cone.mayBreak;
    return {
      cone: this.#cone,
      spans: this.#spans,
      end: aftermath ? toCycles(aftermath.from, this.simulation.timebase) : cycle,
      aftermath: aftermath && isExposed ? 'exposed' : this.#isUpstreamInAftermath ? 'upstream' : 'apart',
    };
  }

  /** Ends the record in a cycle after which nothing can read the cone. */
  finishEarly(cycle: number): ReadRecord | undefined {
    return this.#isUsable ? { cone: this.#cone, spans: this.#spans, end: cycle, aftermath: 'apart' } : undefined;
  }

  #add(span: Span): void {
    this.#spans.push(span);
    this.#isUsable &&= (this.#effortLeft -= EFFORT_OF_A_SPAN) > 0;
  }

  #spanOf(awaited: readonly AwaitedCondition[], exactly: readonly VariableId[]): Span | undefined {
    const simulation = this.simulation!;
    const { signal, members, inputs, mayBreak } = this.#cone;
    const values = exactly.filter((id) => members.has(id));
    if (awaited.length === 0 && values.length === 0 && !mayBreak) return undefined;
    const reads = this.#readsOf(awaited, values);
    const { cycle, countdown, countdownState } = simulation;
    const passed = countdownState === 'running' ? cycle * simulation.timebase.cycleMicroseconds : 0;
    const countdownOrigin = toMicroseconds(countdown ?? 0) - passed;
    const ranges = new Map<number, readonly [number, number]>();
    const note = (key: number, value: number) => ranges.set(key, [value, value]);
    note(~signal, simulation.readActual(signal));
    for (const id of inputs) note(id, simulation.read(id));
    for (const { condition } of reads.conditions)
      for (const id of readBy(condition)) {
        if (members.has(id)) continue;
        note(id, simulation.read(id));
        note(~id, simulation.readActual(id));
      }
    const seen = reads.values.map((id) => simulation.read(id));
    return { from: cycle, to: cycle, reads, ranges, seen, countdownOrigin, countdownState };
  }

  #readsOf(awaited: readonly AwaitedCondition[], values: readonly VariableId[]): Reads {
    const simulation = this.simulation!;
    const readings: Readings = {
      timebase: simulation.timebase,
      cycle: simulation.cycle,
      countdownTime: simulation.countdown ?? 0,
      countdownState: simulation.countdownState,
      read: (id) => simulation.read(id),
      readActual: (id) => simulation.readActual(id),
    };
    try {
      const truths = awaited.map(({ condition, locals }) => Number(holds(condition, locals, readings)));
      const numberOf = (condition: Condition) =>
        remember(this.#conditionNumbers, condition, () => this.#conditionNumbers.size);
      const key = awaited.map(
        ({ condition, locals }, index) => `${numberOf(condition)} ${truths[index]} ${locals.join()}`,
      );
      return remember(this.#reads, `${key.join(';')}|${values.join()}`, () => ({
        conditions: awaited.map(({ condition, locals }, index) => ({
          condition,
          locals: [...locals],
          truth: truths[index]!,
        })),
        values: [...new Set(values)],
      }));
    } catch (error) {
      if (!(error instanceof RuleBroken)) throw error;
      this.#isUsable = false;
      return NOTHING;
    }
  }
}

function conditionOf(instruction: Instruction): Condition | undefined {
  return 'condition' in instruction ? instruction.condition : 'until' in instruction ? instruction.until : undefined;
}

/** Whether nothing but time has changed since the span began. */
function continues(earlier: Span, later: Span): boolean {
  if (earlier.reads !== later.reads || earlier.countdownState !== later.countdownState) return false;
  if (earlier.seen.some((value, index) => value !== later.seen[index])) return false;
  for (const [key, [value]] of later.ranges) if (earlier.ranges.get(key)?.[0] !== value) return false;
  return earlier.countdownOrigin === later.countdownOrigin;
}
