import type { ModelExpression, ModelStatement, Scalar } from '../../../checker/plant/plant.ts';
import { periodInCycles } from '../../../checker/plant/timing.ts';
import { at } from '../../../core/at.ts';
import { claimMemory } from '../../../core/memory.ts';
import { toCycles, toSeconds } from '../../../core/time.ts';
import { CellTable } from './cells.ts';
import type { Draft } from './draft.ts';
import type { PlannedWriter } from './inventory.ts';
import type { Integral, Limit, Operand, ShapedSegment, Step } from './shape.ts';
import type { Member, Unit } from './units.ts';
import { keyOf } from './usage.ts';
import { surelyFinite, ValueShaper } from './values.ts';

type StatementOf<Kind> = Extract<ModelStatement, { kind: Kind }>;

class StepShaper {
  readonly cells: CellTable;
  readonly #draft: Draft;
  readonly #member: Member;
  readonly #values: ValueShaper;
  readonly #writers: readonly PlannedWriter[];

  constructor(draft: Draft, member: Member, writers: readonly PlannedWriter[]) {
    this.#draft = draft;
    this.#member = member;
    this.#writers = writers;
    this.cells = new CellTable(draft, member);
    this.#values = new ValueShaper(draft, this.cells);
  }

  step(statement: ModelStatement): Step {
    const draft = this.#draft;
    const values = this.#values;
    switch (statement.kind) {
      case 'assign': {
        const { target } = statement;
        const value = values.value(statement.value);
        const risky = !surelyFinite(statement.value);
        if (target.kind === 'element') return { kind: 'store', target: values.element(target), value, risky };
        return { kind: 'assign', cell: this.cells.numberOf(target), value, risky };
      }
      case 'relay': {
        const timer = draft.inventory.timers.push({ variable: this.cells.idOf(statement.target) }) - 1;
        const [cell, value] = [this.cells.numberOf(statement.target), values.value(statement.value)];
        const [onDelay, offDelay] = [this.#delay(statement.onDelay), this.#delay(statement.offDelay)];
        return { kind: 'relay', cell, value, timer: draft.operand('count', timer), onDelay, offDelay };
      }
      case 'integrate':
        return this.#integral(statement);
      case 'update': {
        const active = draft.reserve();
        const writer = this.#writerOf(statement.target);
        if (writer) writer.keepsState = true;
        const [value, tolerance] = [values.value(statement.value), values.value(statement.tolerance)];
        return {
          kind: 'update',
          cell: this.cells.numberOf(statement.target),
          value,
          tolerance,
          active,
          allowed: active + 4,
        };
      }
      case 'propagate':
        return {
          kind: 'propagate',
          value: values.value(statement.value),
          discrete: values.isDiscrete(statement.value),
          line: this.#line(statement),
        };
      case 'sort': {
        const start = (array: number) => draft.operand('element', at(draft.inventory.arrayStarts, array));
        return {
          kind: 'sort',
          order: start(statement.order),
          values: start(statement.values),
          count: draft.operand('count', statement.count),
        };
      }
      case 'flow': {
        const { nodes, unknowns, conductances, heads, pressures, flows } = statement;
        const network = draft.inventory.flows.push({ nodes, unknowns, conductances, heads, pressures, flows }) - 1;
        return { kind: 'flow', network: draft.operand('count', network) };
      }
      case 'if':
        return { kind: 'if', test: values.value(statement.test), then: this.step(statement.then) };
      case 'jump':
      case 'label':
        return { kind: statement.kind, label: statement.label };
    }
  }

  #delay(seconds: number): Operand | undefined {
    return seconds > 0
      ? this.#draft.operand('count', toCycles(seconds, this.#draft.inventory.options.timebase))
      : undefined;
  }

  #writerOf(target: Scalar): PlannedWriter | undefined {
    return this.#writers.find(({ variable }) => variable === keyOf(target));
  }

  #isAssigned(target: Scalar): boolean {
    const assigns = (statement: ModelStatement): boolean =>
      statement.kind === 'if'
        ? assigns(statement.then)
        : statement.kind === 'assign' &&
          statement.target.kind !== 'element' &&
          keyOf(statement.target) === keyOf(target);
    return this.#member.segment.statements.some(assigns);
  }

  #integral({ target, rate, delta, low, high }: StatementOf<'integrate'>): Integral {
    const draft = this.#draft;
    const heldRate = draft.reserve();
    const writer = this.#writerOf(target);
    const lastValue =
      this.#member.contested.has(keyOf(target)) || this.#isAssigned(target) ? draft.reserve() : undefined;
    if (writer) [writer.rate, writer.lastValue, writer.keepsState] = [heldRate, lastValue ?? -1, true];
    const limit = (node: ModelExpression | undefined): Limit | undefined => {
      const value = node && this.#values.value(node);
      return value && { value, held: value.kind === 'number' ? undefined : draft.reserve() };
    };
    return {
      kind: 'integrate',
      cell: this.cells.numberOf(target),
      rate: this.#values.value(rate),
      heldRate,
      delta: delta && this.#values.value(delta),
      low: limit(low),
      high: limit(high),
      lastValue,
    };
  }

  #line({ taps }: StatementOf<'propagate'>): Operand {
    const { lines, timers, options } = this.#draft.inventory;
    const firstTap = timers.length;
    let longest = 0;
    for (const { target, delay: seconds } of taps) {
      const delay = toCycles(seconds, options.timebase);
      const insistent = !options.skipping || this.#member.contested.has(keyOf(target));
      const writer = this.#writerOf(target);
      if (writer) writer.tap = timers.length;
      timers.push({ variable: this.cells.idOf(target), tap: { line: lines.length, delay, insistent } });
      longest = Math.max(longest, delay);
    }
    // One change for each cycle of the delay, and the one that the last tap still shows.
    return this.#draft.operand('line', lines.push({ capacity: longest + 2, firstTap, taps: taps.length }) - 1);
  }
}

export function shapeSegment(draft: Draft, member: Member, unitKind: Unit['kind']): ShapedSegment {
  const { segment, bit, stirBit } = member;
  claimMemory(segment.at);
  const { timebase, skipping } = draft.inventory.options;
  const cycles = segment.kind === 'CMOD' ? periodInCycles(segment, timebase) : 0;
  const clock = cycles > 0 || segment.oncePerCycle ? draft.reserve() : undefined;
  const writers = segment.outputs.map((variable) => {
    return {
      variable,
      unit: draft.unit,
      bits: bit | stirBit,
      period: cycles,
      clock: clock ?? -1,
      loop: segment.loop ?? -1,
      rate: -1,
      lastValue: -1,
      tap: -1,
      keepsState: false,
    };
  });
  for (const writer of writers) draft.inventory.writers.push(writer);

  const shaper = new StepShaper(draft, member, writers);
  const site = draft.sites;
  const probe = draft.inventory.probes.get(segment);
  draft.sites += segment.statements.length;
  return {
    bit,
    stirBit,
    oncePerCycle: segment.oncePerCycle,
    restless: member.restless || !skipping,
    clock,
    runCount: unitKind === 'strand' ? draft.reserve() : undefined,
    period:
      cycles > 0
        ? { cycles: draft.operand('count', cycles), seconds: draft.operand('number', toSeconds(cycles, timebase)) }
        : undefined,
    site,
    probe: probe === undefined ? undefined : draft.operand('count', probe),
    statements: segment.statements.map((statement) => shaper.step(statement)),
    cells: shaper.cells.cells,
  };
}
