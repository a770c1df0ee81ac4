// Multiplies the rate of an integral out into terms, so that two integrals that exchange a quantity can be found.
import { scalarKey } from './dataflow.ts';
import type { Element, ModelExpression, Scalar } from './plant.ts';
import { constantValue, operandsOf } from './walk.ts';

/** One summand of a rate: a constant times factors, each named by a text that is equal for equal expressions. */
export interface Term {
  readonly coefficient: number;
  readonly factors: readonly string[];
}

/** What is known of a name that the segment has assigned before. */
export interface Definition {
  /** Names a local's value; a variable's has the same name in every segment. */
  readonly factor: string;
  readonly terms: readonly Term[];
}

const MAX_TERMS = 64;
const MAX_NODES = 400;

/** Multiplies an expression out. It serves only a warning, so it gives up on what is very large. */
export function termsOf(
  expression: ModelExpression,
  definitions: ReadonlyMap<number, Definition>,
  nameOf: (read: Scalar | Element) => string,
): Term[] {
  if (!isSmall(expression)) return [];

  const factorOf = (scalar: Scalar) => definitions.get(scalarKey(scalar))?.factor ?? nameOf(scalar);
  const describe = (node: ModelExpression): string => {
    if (node.kind === 'variable' || node.kind === 'local') return factorOf(node);
    const details =
      node.kind === 'element' ? [nameOf(node)] : Object.values(node).filter((detail) => typeof detail !== 'object');
    return `${details.join(' ')}(${operandsOf(node).map(describe).join()})`;
  };

  const expand = (node: ModelExpression): Term[] => {
    const value = constantValue(node);
    if (value !== undefined) return value === 0 ? [] : [{ coefficient: value, factors: [] }];
    if (node.kind === 'negate') return scaled(expand(node.operand), -1);
    if (node.kind === 'switch') return [...expand(node.on), ...expand(node.off)];
    const whole = (): Term[] => [{ coefficient: 1, factors: [describe(node)] }];
    if (node.kind === 'variable' || node.kind === 'local') {
      return [...whole(), ...(definitions.get(scalarKey(node))?.terms ?? [])];
    }
    if (node.kind !== 'arithmetic' || node.operator === '**') return whole();

    const left = expand(node.left);
    // A divisor that varies is a capacity, such as a tank's area, and each side of an exchange has its own.
    if (node.operator === '/') return scaled(left, 1 / (constantValue(node.right) ?? 1));
    const right = expand(node.right);
    if (node.operator !== '*') return [...left, ...scaled(right, node.operator === '-' ? -1 : 1)];
    if (left.length * right.length > MAX_TERMS) return whole();
    return left.flatMap((a) => right.map((b) => product(a, b)));
  };
  return expand(expression)
    .filter(({ factors }) => factors.length <= MAX_TERMS)
    .slice(0, MAX_TERMS);
}

function scaled(terms: readonly Term[], by: number): Term[] {
  return terms.map(({ coefficient, factors }) => ({ coefficient: coefficient * by, factors }));
}

function product(a: Term, b: Term): Term {
  return { coefficient: a.coefficient * b.coefficient, factors: [...a.factors, ...b.factors].sort() };
}

function isSmall(expression: ModelExpression): boolean {
  const nodes = [expression];
  for (const node of nodes) {
    if (nodes.length + operandsOf(node).length > MAX_NODES) return false;
    nodes.push(...operandsOf(node));
  }
  return true;
}
