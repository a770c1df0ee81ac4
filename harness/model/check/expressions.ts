// Checks the names and types in an expression.
import {
  constantOutOfRange,
  emptyRange,
  indexOutOfBounds,
  tableNotRising,
  unknownFunction,
  wrongArguments,
  wrongIndexCount,
  wrongSegment,
} from '../../core/diagnostics/models.ts';
import { claimMemory } from '../../core/memory.ts';
import { placeOf } from '../../core/noise.ts';
import type { Element, Expression, Name, Reference } from '../syntax/tree.ts';
import { OFF, ON, requireNumber } from './constants.ts';
import type { SegmentContext } from './segment-context.ts';
import { countProblem, FUNCTIONS } from './functions.ts';
import { isDefinite } from './guess.ts';
import { joinLogic, type LogicLink } from './logic.ts';
import { reportMismatch, type Mismatch, type User } from './mismatch.ts';
import type { Element as CheckedElement, ModelExpression, ModelFunction } from './plant.ts';
import type { ValueType } from './variable.ts';
import { constantValue, isArithmetic } from './walk.ts';

type Binary = Extract<Expression, { kind: 'binary' }>;
type Call = Extract<Expression, { kind: 'function' }>;

/** Stands in for what is in error. It is no constant, so nothing more is concluded from it. */
const IN_ERROR: ModelExpression = { kind: 'call', name: 'ABS', args: [] };
const LOGIC = { '&': 'and', '+': 'or', '=': 'same', '!=': 'differs' } as const;

/** Turns a discrete into the number 1 or 0. */
export function asNumber(test: ModelExpression): ModelExpression {
  return { kind: 'switch', test, on: { kind: 'number', value: 1 }, off: { kind: 'number', value: 0 } };
}

/** Checks expressions from the outside in: the type that is needed settles what `+`, `-`, `1` and `0` mean. */
export class Expressions {
  readonly #context: SegmentContext;
  /** Only the first wrong type in an expression is reported, since the others mostly follow from it. */
  #mismatch: Mismatch | undefined;

  constructor(context: SegmentContext) {
    this.#context = context;
  }

  /** With no `type`, as when the target is in error, the expression may have either. */
  check(expression: Expression, type: ValueType | undefined, user: User): ModelExpression {
    const outer = this.#mismatch;
    this.#mismatch = undefined;
    const checked = this.#check(expression, type ?? this.#typeOf(expression), user);
    if (this.#mismatch) reportMismatch(expression, this.#mismatch, this.#context);
    this.#mismatch = outer;
    return checked;
  }

  element({ name, at, indices: stated }: Element): CheckedElement | undefined {
    const { scope, instance } = this.#context;
    const array = scope.array({ name, at });
    const indices = stated.map((index) => this.check(index, 'C', 'an index'));
    if (!array) return undefined;
    if (indices.length !== array.bounds.length) {
      return void instance.complain(wrongIndexCount(at, name, array.bounds.length, indices.length, array.at));
    }
    array.bounds.forEach((bound, i) => {
      const index = constantValue(indices[i]!) ?? 1;
      if (index >= 1 && index < bound + 1) return;
      instance.complain(indexOutOfBounds(stated[i]!.at, name, index, bound, array.at));
    });
    return { kind: 'element', array: array.id, indices };
  }

  refuseIfEmpty({ name, at }: Name, lowLimit: ModelExpression, highLimit: ModelExpression): void {
    const [low = NaN, high = NaN] = [constantValue(lowLimit), constantValue(highLimit)];
    if (low > high) this.#context.instance.complain(emptyRange(at, name, low, high));
  }

  #typeOf(expression: Expression, other?: Expression): ValueType {
    const guess = this.#context.guess(expression);
    return isDefinite(guess) ? guess : other ? this.#typeOf(other) : 'C';
  }

  #expect(node: Expression, found: ValueType, needed: ValueType, user: User): void {
    if (found !== needed) this.#mismatch ??= { node, found, user };
  }

  #check(node: Expression, type: ValueType, user: User): ModelExpression {
    claimMemory(node.at);
    switch (node.kind) {
      case 'name':
        return this.#name(node, type, user);
      case 'number':
        return this.#number(node, node.value, type, user);
      case 'binary':
        return this.#chain(node, type, user);
      case 'function':
        return this.#call(node, type, user);
      case 'element':
        this.#expect(node, 'C', type, user);
        return this.element(node) ?? IN_ERROR;
      case 'negate': {
        const operand = this.#check(node.operand, type, user);
        if (type === 'D') return { kind: 'not', operand };
        return operand.kind === 'number' ? { kind: 'number', value: -operand.value } : { kind: 'negate', operand };
      }
    }
  }

  #number(node: Expression, value: number, type: ValueType, user: User): ModelExpression {
    if (type === 'C') return { kind: 'number', value };
    if (value !== 1 && !Object.is(value, 0)) this.#expect(node, 'C', type, user);
    return value ? ON : OFF;
  }

  #name(node: Reference, type: ValueType, user: User): ModelExpression {
    const meaning = this.#context.resolve(node);
    if (meaning.kind === 'unknown') return IN_ERROR;
    if (meaning.kind === 'number') return this.#number(node, meaning.value, type, user);
    if (meaning.kind === 'variable') this.#context.reads.push(meaning.variable);
    const found = this.#context.typeOf(node, meaning);
    if (isDefinite(found)) this.#expect(node, found, type, user);
    return found === 'either' && type === 'C' ? asNumber(meaning) : meaning;
  }

  /** Goes down the left side of `a + b + c + ...` in a loop, since a chain may be thousands long. */
  #chain(top: Binary, type: ValueType, user: User): ModelExpression {
    const links: { node: Binary; type: ValueType; user: User }[] = [];
    let node: Expression = top;
    for (; node.kind === 'binary'; node = node.left) {
      const { operator } = node;
      if (operator !== '+') {
        this.#expect(node, isArithmetic(operator) ? 'C' : 'D', type, user);
        const isEquality = operator === '=' || operator === '!=';
        type = isEquality ? this.#typeOf(node.left, node.right) : operator === '&' ? 'D' : 'C';
        user = node;
      }
      links.push({ node, type, user });
    }

    let left = this.#check(node, type, user);
    let logic: LogicLink[] = [];
    for (let link = links.pop(); link; link = links.pop()) {
      const { operator } = link.node;
      const right = this.#check(link.node.right, link.type, link.user);
      if (link.type === 'D') logic.push({ operator: LOGIC[operator as keyof typeof LOGIC], right });
      else {
        if (logic.length) [left, logic] = [joinLogic(left, logic), []];
        if (isArithmetic(operator)) left = { kind: 'arithmetic', operator, left, right };
        else if (operator !== '&') left = { kind: 'compare', operator, left, right };
      }
    }
    return logic.length ? joinLogic(left, logic) : left;
  }

  #call(node: Call, type: ValueType, user: User): ModelExpression {
    const { name, at, args } = node;
    const { instance, scope } = this.#context;
    const signature = FUNCTIONS.get(name);
    const isUnpaired = name === 'LOOKUP' && args.length % 2 === 0;
    const problem = isUnpaired
      ? 'needs a y for each x of its table'
      : signature && countProblem(signature, args.length);
    if (!signature || problem) {
      if (signature && problem) instance.complain(wrongArguments(at, name, problem, signature.synopsis));
      else {
        const nearest = scope.arrays.has(`.${name}`) ? `.${name}` : instance.report.nearest(name, FUNCTIONS);
        instance.complain(unknownFunction(at, name, nearest, [...FUNCTIONS.keys()]));
      }
      for (const argument of args) this.check(argument, undefined, node);
      return IN_ERROR;
    }

    if (name === 'LFS') {
      const test = this.#check(args[0]!, 'D', 'the test of LFS');
      return { kind: 'switch', test, on: this.#check(args[1]!, type, user), off: this.#check(args[2]!, type, user) };
    }
    this.#expect(node, 'C', type, user);
    if (name === 'LOOKUP') return { kind: 'lookup', x: this.#check(args[0]!, 'C', node), points: this.#points(args) };
    const checked = args.map((argument) => this.#check(argument, 'C', node));
    if (name === 'NOISE') return this.#noise(node, checked[0]!);
    if (name === 'CLAMP') this.refuseIfEmpty(node, checked[1]!, checked[2]!);
    return { kind: 'call', name: name as ModelFunction, args: checked };
  }

  /** Its place is its rank in its own system or copy, so that an edit elsewhere leaves the noise of a replay as it was. */
  #noise({ at }: Call, sigma: ModelExpression): ModelExpression {
    const { kind, instance, scope } = this.#context;
    const constant = constantValue(sigma) ?? NaN;
    if (kind !== 'CMOD') instance.complain(wrongSegment(at, 'NOISE', kind, 'a CMOD'));
    if (constant < 0)
      instance.complain(constantOutOfRange(at, 'The sigma of NOISE', constant, '0 or more', 'Noise goes both ways.'));
    if (constant === 0) return { kind: 'number', value: 0 };
    const place = placeOf(`${instance.prefix}${instance.blueprint.system.name} ${scope.noises++}`);
    return { kind: 'call', name: 'NOISE', args: [sigma, { kind: 'number', value: place }] };
  }

  #points(args: readonly Expression[]): [x: number, y: number][] {
    const { instance } = this.#context;
    const entry = (i: number) => requireNumber(args[i]!, instance, "An entry of LOOKUP's table") ?? NaN;
    const points: [x: number, y: number][] = [];
    let rising = true;
    for (let i = 1; i < args.length; i += 2) {
      const [x, previous] = [entry(i), points.at(-1)?.[0] ?? NaN];
      if (rising && x <= previous) {
        instance.complain(tableNotRising(args[i]!.at, x, previous));
        rising = false;
      }
      points.push([x, entry(i + 1)]);
    }
    return points;
  }
}
