import type { ArrayPlace, Limit, Operand, Step, Value } from './shape.ts';

/** Moves a form's steps to where its operands and its state lie in a node. */
export class Relocation {
  readonly #firstOperand: number;
  readonly #firstState: number;

  constructor(firstOperand: number, firstState: number) {
    this.#firstOperand = firstOperand;
    this.#firstState = firstState;
  }

  operand(operand: Operand): Operand {
    return operand + this.#firstOperand;
  }

  state(offset: number): number {
    return offset + this.#firstState;
  }

  optionalState(offset: number | undefined): number | undefined {
    return offset === undefined ? undefined : this.state(offset);
  }

  step(step: Step): Step {
    switch (step.kind) {
      case 'assign':
        return { ...step, value: this.#value(step.value) };
      case 'store':
        return { ...step, target: this.#element(step.target), value: this.#value(step.value) };
      case 'relay':
        return {
          ...step,
          value: this.#value(step.value),
          timer: this.operand(step.timer),
          onDelay: step.onDelay === undefined ? undefined : this.operand(step.onDelay),
          offDelay: step.offDelay === undefined ? undefined : this.operand(step.offDelay),
        };
      case 'integrate':
        return {
          ...step,
          rate: this.#value(step.rate),
          heldRate: this.state(step.heldRate),
          delta: step.delta && this.#value(step.delta),
          low: step.low && this.#limit(step.low),
          high: step.high && this.#limit(step.high),
          lastValue: this.optionalState(step.lastValue),
        };
      case 'update':
        return {
          ...step,
          value: this.#value(step.value),
          tolerance: this.#value(step.tolerance),
          active: this.state(step.active),
          allowed: this.state(step.allowed),
        };
      case 'propagate':
        return { ...step, value: this.#value(step.value), line: this.operand(step.line) };
      case 'sort':
        return {
          ...step,
          order: this.operand(step.order),
          values: this.operand(step.values),
          count: this.operand(step.count),
        };
      case 'flow':
        return { ...step, network: this.operand(step.network) };
      case 'if':
        return { ...step, test: this.#value(step.test), then: this.step(step.then) };
      case 'jump':
      case 'label':
        return step;
    }
  }

  #limit({ value, held }: Limit): Limit {
    return { value: this.#value(value), held: this.optionalState(held) };
  }

  #element({ kind, address, indexed }: ArrayPlace): ArrayPlace {
    if (!indexed) return { kind, address: this.operand(address) };
    const indices = indexed.indices.map((index) => ({ ...index, value: this.#value(index.value) }));
    return { kind, address: this.operand(address), indexed: { array: this.operand(indexed.array), indices } };
  }

  #value(value: Value): Value {
    const moved = (part: Value) => this.#value(part);
    switch (value.kind) {
      case 'cell':
      case 'state':
        return value;
      case 'number':
        return { kind: value.kind, operand: this.operand(value.operand) };
      case 'element':
        return this.#element(value);
      case 'negate':
      case 'not':
      case 'square':
        return { kind: value.kind, operand: moved(value.operand) };
      case 'chain':
        return {
          ...value,
          first: moved(value.first),
          rest: value.rest.map(([operator, part]) => [operator, moved(part)]),
        };
      case 'compare':
        return { ...value, left: moved(value.left), right: moved(value.right) };
      case 'switch':
        return { ...value, test: moved(value.test), on: moved(value.on), off: moved(value.off) };
      case 'call':
        return { ...value, args: value.args.map(moved) };
      case 'quickMin':
      case 'quickMax':
        return { ...value, first: moved(value.first), others: value.others.map(moved) };
      case 'lookup':
        return { ...value, x: moved(value.x), table: this.operand(value.table) };
      case 'inside':
        return { ...value, x: moved(value.x), low: moved(value.low), high: moved(value.high) };
      case 'bit':
        return { ...value, bit: moved(value.bit), word: moved(value.word) };
    }
  }
}
