// Solves a comparison for one of its variables, with the others at their usual values.
import { calculate } from '../../core/arithmetic.ts';
import type { Formula } from '../../goal/check/condition.ts';
import type { ModelExpression } from '../../model/check/plant.ts';
import type { VariableId } from '../../model/check/variable.ts';
import { evaluate } from '../../model/evaluate.ts';
import { nodesIn, variablesIn } from '../walk.ts';

/** A term may have several values, as a `MIN` has one for each argument. At most this many are tracked. */
export const MAX_VALUES = 12;

/** These functions give one of their arguments, or its opposite. */
const CHOOSING = ['ABS', 'MIN', 'MAX', 'CLAMP'];

/** A curve is searched for crossings between these values: four to a decade, on both sides of 0. */
const POWERS = Array.from({ length: 61 }, (_, index) => 10 ** (index / 4 - 6));
const PROBES = [...POWERS.map((power) => -power).reverse(), 0, ...POWERS];
const BISECTIONS = 50;
const DECIMALS = 9;

export type Term = Formula | ModelExpression;

/** Gives the value that a variable is assumed to have while another is solved for. */
export type UsualValues = (variable: VariableId) => number;

/** Finds the values of a variable at which two terms are equal. */
export function rootsOf(variable: VariableId, left: Term, right: Term, usual: UsualValues): number[] {
  const gap = (value: number) => {
    const read = (id: VariableId) => (id === variable ? value : usual(id));
    return combine(valuesOf(left, read), valuesOf(right, read), (a, b) => a - b);
  };
  const roots = isCurved([left, right], variable) ? crossingsOf(gap) : zerosOfLines(gap, usual(variable));
  return roots.filter(Number.isFinite).map((root) => Number(root.toFixed(DECIMALS)));
}

function isCurved(terms: readonly Term[], variable: VariableId): boolean {
  const varies = (tree: unknown) => variablesIn(tree).includes(variable);
  return nodesIn<Term>(terms).some((node) => {
    if (node.kind === 'lookup' || (node.kind === 'call' && !CHOOSING.includes(node.name))) return varies(node);
    if (node.kind !== 'arithmetic') return false;
    if (node.operator === '*') return varies(node.left) && varies(node.right);
    return node.operator === '/' ? varies(node.right) : node.operator === '**' && varies(node);
  });
}

/** Two points give each of the lines, and so its zero. */
function zerosOfLines(gap: (value: number) => readonly number[], start: number): number[] {
  const step = Math.abs(start) + 1;
  const [first, second] = [gap(start + step), gap(start + 2 * step)];
  return first.map((value, index) => start + step - (value * step) / (second[index]! - value));
}

function crossingsOf(gap: (value: number) => readonly number[]): number[] {
  const gaps = PROBES.map(gap);
  return PROBES.slice(1).flatMap((top, probe) =>
    gaps[probe]!.flatMap((below, index) => {
      const above = gaps[probe + 1]![index]!;
      if (Number.isNaN(below + above) || below < 0 === above < 0) return [];
      let [low, high] = [PROBES[probe]!, top];
      for (let round = 0; round < BISECTIONS; round++) {
        const middle = (low + high) / 2;
        if (gap(middle)[index]! < 0 === below < 0) low = middle;
        else high = middle;
      }
      return high;
    }),
  );
}

/** Gives the values that a term may have. There are none if some part of it cannot be known before the run. */
function valuesOf(term: Term, read: UsualValues): readonly number[] {
  const of = (part: Term) => valuesOf(part, read);
  const withOpposites = (part: Term) => of(part).flatMap((value) => [value, -value]);
  switch (term.kind) {
    case 'number':
      return [term.value];
    case 'variable':
      return [read(term.variable)];
    case 'negate':
      return of(term.operand).map((value) => -value);
    case 'abs':
      return withOpposites(term.operand);
    case 'lookup':
      return of(term.x).map((x) => evaluate(term, [x]));
    case 'call': {
      if (term.name === 'ABS') return withOpposites(term.args[0]!);
      if (CHOOSING.includes(term.name)) return term.args.flatMap(of).slice(0, MAX_VALUES);
      // Noise is taken at its mean.
      if (term.name === 'NOISE') return [0];
      const [first = [], second = [NaN]] = term.args.map(of);
      return combine(first, second, (a, b) => evaluate(term, [a, b]));
    }
    case 'switch':
      return [...of(term.on), ...of(term.off)].slice(0, MAX_VALUES);
    case 'arithmetic':
      return combine(of(term.left), of(term.right), (a, b) => calculate(term.operator, a, b));
    case 'local':
    case 'builtin':
    case 'element':
    case 'state':
    case 'not':
    case 'compare':
    case 'logic':
    case 'inside':
    case 'bit':
      return [];
  }
}

function combine(left: readonly number[], right: readonly number[], operate: (a: number, b: number) => number) {
  return left.flatMap((a) => right.map((b) => operate(a, b))).slice(0, MAX_VALUES);
}
