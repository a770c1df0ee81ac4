import type { ModelExpression, ModelStatement, Scalar } from '../check/plant.ts';
import { unguarded } from '../check/walk.ts';
import { at } from '../../core/at.ts';
import { toCycles } from '../../core/time.ts';
import type { Integral, Limit, Operand, Step } from '../schedule/shape.ts';
import type { FormDraft } from './draft.ts';
import { isAssignedTwice, keyOf } from './usage.ts';
import { surelyFinite, ValueShaper } from './values.ts';

type StatementOf<Kind> = Extract<ModelStatement, { kind: Kind }>;

export class StepShaper {
  readonly #draft: FormDraft;
  readonly #values: ValueShaper;
  #lines = 0;

  constructor(draft: FormDraft) {
    this.#draft = draft;
    this.#values = new ValueShaper(draft);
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
        return { kind: 'assign', cell: draft.cellOf(target), value, risky };
      }
      case 'relay': {
        const timer = draft.operand('timer', draft.addTimer(statement.target));
        const [cell, value] = [draft.cellOf(statement.target), values.value(statement.value)];
        const [onDelay, offDelay] = [this.#delay(statement.onDelay), this.#delay(statement.offDelay)];
        return { kind: 'relay', cell, value, timer, onDelay, offDelay };
      }
      case 'integrate':
        return this.#integral(statement);
      case 'update': {
        const active = draft.reserve();
        const output = draft.outputOf(statement.target);
        if (output) output.keepsState = true;
        const [value, tolerance] = [values.value(statement.value), values.value(statement.tolerance)];
        return { kind: 'update', cell: draft.cellOf(statement.target), value, tolerance, active, allowed: active + 4 };
      }
      case 'propagate':
        return {
          kind: 'propagate',
          value: values.value(statement.value),
          discrete: values.isDiscrete(statement.value),
          line: this.#line(statement),
        };
      case 'sort': {
        const start = (array: number) => draft.operand('element', at(draft.section.arrayStarts, array));
        return {
          kind: 'sort',
          order: start(statement.order),
          values: start(statement.values),
          count: draft.operand('count', statement.count),
        };
      }
      case 'flow': {
        const { nodes, unknowns, conductances, heads, pressures, flows } = statement;
        const network = draft.section.flows.push({ nodes, unknowns, conductances, heads, pressures, flows }) - 1;
        return { kind: 'flow', network: draft.operand('flow', network) };
      }
      case 'if':
        return { kind: 'if', test: values.value(statement.test), then: this.step(statement.then) };
      case 'jump':
      case 'label':
        return { kind: statement.kind, label: statement.label };
    }
  }

  #cycles(seconds: number): Operand {
    return this.#draft.operand('count', toCycles(seconds, this.#draft.section.timebase));
  }

  #delay(seconds: number): Operand | undefined {
    return seconds > 0 ? this.#cycles(seconds) : undefined;
  }

  /** Whether another statement of the segment assigns it. */
  #isDisturbed(target: Scalar): boolean {
    const { segment, usage } = this.#draft;
    const assigns = (statement: ModelStatement) =>
      statement.kind === 'assign' && statement.target.kind !== 'element' && keyOf(statement.target) === keyOf(target);
    return usage.delayed.includes(keyOf(target)) || segment.statements.some((each) => assigns(unguarded(each)));
  }

  #integral({ target, rate, delta, low, high }: StatementOf<'integrate'>): Integral {
    const draft = this.#draft;
    const heldRate = draft.reserve();
    const output = draft.outputOf(target);
    if (output) [output.rate, output.keepsState] = [heldRate, true];
    const limit = (node: ModelExpression | undefined): Limit | undefined => {
      const value = node && this.#values.value(node);
      return value && { value, held: value.kind === 'number' ? undefined : draft.reserve() };
    };
    return {
      kind: 'integrate',
      cell: draft.cellOf(target),
      rate: this.#values.value(rate),
      heldRate,
      delta: delta && this.#values.value(delta),
      low: limit(low),
      high: limit(high),
      lastValue: this.#isDisturbed(target) ? draft.reserve() : undefined,
    };
  }

  #line({ taps }: StatementOf<'propagate'>): Operand {
    const draft = this.#draft;
    const line = this.#lines++;
    for (const { target, delay } of taps) {
      const contested = isAssignedTwice(draft.usage, keyOf(target));
      const timer = draft.addTimer(target, { line, delay: this.#cycles(delay), contested });
      const output = draft.outputOf(target);
      if (output) output.tap = timer;
    }
    return draft.operand('line', line);
  }
}
