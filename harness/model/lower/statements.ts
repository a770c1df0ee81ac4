// Lowers each kind of checked statement to a step of the IR.
import { at } from '../../core/at.ts';
import { toCycles } from '../../core/time.ts';
import type { ModelExpression, ModelStatement, StatementOf } from '../check/plant.ts';
import { ExpressionLowering } from './expressions.ts';
import { surelyFinite } from './finite.ts';
import type { Operand, Step } from './ir.ts';
import type { Integral } from './section-ir.ts';
import type { SegmentBuilder } from './segment-builder.ts';
import { isAssignedTwice, keyOf } from './usage.ts';

/** Lowers the statements of one segment, which must be given in their order. */
export class StatementLowering {
  readonly #builder: SegmentBuilder;
  readonly #expressions: ExpressionLowering;
  #lines = 0;

  constructor(builder: SegmentBuilder) {
    this.#builder = builder;
    this.#expressions = new ExpressionLowering(builder);
  }

  lower(statement: ModelStatement): Step | Integral {
    const builder = this.#builder;
    const expressions = this.#expressions;
    switch (statement.kind) {
      case 'assign': {
        const { target } = statement;
        const value = expressions.lower(statement.value);
        const isFinite = surelyFinite(statement.value);
        if (target.kind === 'element')
          return { kind: 'store', target: expressions.element(target), value, surelyFinite: isFinite };
        return { kind: 'assign', cell: builder.cellOf(target), value, trap: isFinite ? undefined : 'notFinite' };
      }
      case 'relay': {
        const timer = builder.operand('timer', builder.addTimer(statement.target));
        const [cell, value] = [builder.cellOf(statement.target), expressions.lower(statement.value)];
        const [onDelay, offDelay] = [this.#delay(statement.onDelay), this.#delay(statement.offDelay)];
        return { kind: 'relay', cell, value, timer, onDelay, offDelay };
      }
      case 'integrate':
        return this.#integral(statement);
      case 'update':
        return this.#update(statement);
      case 'propagate':
        return {
          kind: 'propagate',
          value: expressions.lower(statement.value),
          discrete: expressions.isDiscrete(statement.value),
          line: this.#delayLine(statement),
        };
      case 'sort': {
        const start = (array: number) => builder.operand('element', at(builder.section.arrayStarts, array));
        return {
          kind: 'sort',
          order: start(statement.order),
          values: start(statement.values),
          count: builder.operand('count', statement.count),
        };
      }
      case 'flow': {
        const { nodes, unknowns, conductances, heads, pressures, flows } = statement;
        const network = builder.section.flows.push({ nodes, unknowns, conductances, heads, pressures, flows }) - 1;
        return { kind: 'flow', network: builder.operand('flow', network) };
      }
      case 'if': {
        const [test, then] = [expressions.lower(statement.test), this.lower(statement.then)];
        if (then.kind === 'integrate') throw new Error('the checker let an INTGRL stand under DIF');
        return { kind: 'if', test, then };
      }
      case 'jump':
      case 'label':
        return { kind: statement.kind, label: statement.label };
    }
  }

  #cycles(seconds: number): Operand {
    return this.#builder.operand('count', toCycles(seconds, this.#builder.section.timebase));
  }

  #delay(seconds: number): Operand | undefined {
    return seconds > 0 ? this.#cycles(seconds) : undefined;
  }

  #integral({ target, rate, delta, low, high }: StatementOf<'integrate'>): Integral {
    const builder = this.#builder;
    const output = builder.outputOf(target);
    if (output) output.keepsState = true;
    const optional = (part: ModelExpression | undefined) => part && this.#expressions.lower(part);
    const { delayed, plainlyAssigned } = builder.usage;
    return {
      kind: 'integrate',
      cell: builder.cellOf(target),
      rate: this.#expressions.lower(rate),
      rateIsFinite: surelyFinite(rate),
      delta: optional(delta),
      low: optional(low),
      high: optional(high),
      contested: delayed.includes(keyOf(target)) || plainlyAssigned.has(keyOf(target)),
    };
  }

  #update(statement: StatementOf<'update'>): Step {
    const builder = this.#builder;
    const output = builder.outputOf(statement.target);
    if (output) output.keepsState = true;
    const active = builder.reserveState();
    const state = { active, allowed: active + 4 };
    builder.updates.push(state);
    const [value, tolerance] = [this.#expressions.lower(statement.value), this.#expressions.lower(statement.tolerance)];
    return { kind: 'update', cell: builder.cellOf(statement.target), value, tolerance, ...state };
  }

  #delayLine({ taps }: StatementOf<'propagate'>): Operand {
    const builder = this.#builder;
    const line = this.#lines++;
    for (const { target, delay } of taps) {
      const contested = isAssignedTwice(builder.usage, keyOf(target));
      const timer = builder.addTimer(target, { line, delay: this.#cycles(delay), contested });
      const output = builder.outputOf(target);
      if (output) output.tap = timer;
    }
    return builder.operand('line', line);
  }
}
