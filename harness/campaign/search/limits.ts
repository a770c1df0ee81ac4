// Finds the limits of each variable, which are the values at which a comparison in the procedure or the plant changes
// its answer.
import { effectsOf } from '../../model/check/effects.ts';
import type { ArithmeticOperator, CheckedPlant, Comparison, ModelExpression } from '../../model/check/plant.ts';
import type { VariableId } from '../../model/check/variable.ts';
import { partsOf } from '../../model/check/walk.ts';
import type { Condition, Formula } from '../../goal/check/condition.ts';
import type { CheckedProgram, Statement } from '../../goal/check/program.ts';
import { idOfStep } from '../../goal/check/stand-ins.ts';
import { remember } from '../../core/remember.ts';
import { nodesIn, variablesIn } from '../walk.ts';

/** A local or a formula may have several values, as a parameter does. At most this many are tracked. */
const MAX_VALUES = 12;
const PASSES = 3;

type Term = Formula | ModelExpression;
type Locals = readonly (readonly number[] | undefined)[];

const OPERATIONS: Record<ArithmeticOperator, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '**': (a, b) => a ** b,
};

/** Gives the value that a variable is assumed to have while another is solved for. */
export type UsualValues = (variable: VariableId) => number;

export interface Limits {
  readonly all: Map<VariableId, Set<number>>;
  /** Those at which a variable is compared for equality, so that the limit is a band of its own. */
  readonly equalities: Map<VariableId, Set<number>>;
}

/** Finds the values of a variable at which two terms are equal. */
export function rootsOf(
  variable: VariableId,
  left: Term,
  right: Term,
  usual: UsualValues,
  locals: Locals = [],
): number[] {
  const gap = (value: number) => {
    const read = (id: VariableId) => (id === variable ? value : usual(id));
    return combine('-', valuesOf(left, locals, read), valuesOf(right, locals, read));
  };
  // The secant method is applied once on each side, so that both roots of an ABS are found.
  return [1, -1].flatMap((side) => {
    const step = side * (Math.abs(usual(variable)) + 1);
    const near = usual(variable) + step;
    const [first, second] = [gap(near), gap(near + step)];
    const roots = first.map((value, index) => near - (value * step) / (second[index]! - value));
    return roots.filter(Number.isFinite).map((root) => Number(root.toFixed(9)));
  });
}

export function limitsOf(program: CheckedProgram, plant: CheckedPlant, usual: UsualValues): Limits {
  const limits: Limits = { all: new Map(), equalities: new Map() };
  const solve = (left: Term, right: Term, locals: Locals, operator?: Comparison) => {
    const lists = operator === '=' || operator === '!=' ? [limits.all, limits.equalities] : [limits.all];
    for (const variable of variablesIn([left, right]).filter((id) => plant.variables[id]!.type !== 'D'))
      for (const root of rootsOf(variable, left, right, usual, locals))
        for (const list of lists) remember(list, variable, () => new Set()).add(root);
  };

  // If a procedure saves a variable in a local and compares the local later, that gives a limit of the variable.
  const locals = localsOf(program, usual);
  program.routines.forEach(({ body }, routine) => {
    const nodes = nodesIn<Condition | Statement>(body);
    const saved = nodes.flatMap(savedBy);
    for (const test of nodes) {
      if (test.kind !== 'order' && test.kind !== 'range') continue;
      const { subject } = test;
      const origins = saved
        .filter(({ local }) => subject.kind === 'local' && subject.local === local)
        .map(({ value }) => value);
      for (const limit of test.kind === 'order' ? [test.limit] : [test.low, test.high])
        for (const left of [subject, ...origins])
          solve(left, limit, locals[routine]!, test.kind === 'order' ? test.operator : undefined);
    }
  });
  // A wrong entry meets the limits of the variable that should have been entered.
  const { steps } = program.header.operator;
  for (const list of [limits.all, limits.equalities])
    for (const { name, sources } of steps)
      list.set(idOfStep(steps, name)!, new Set(sources.flatMap((source) => [...(list.get(source) ?? [])])));
  for (const { statements } of plant.segments) {
    for (const part of partsOf(statements.flatMap((statement) => effectsOf(statement).reads))) {
      if (part.kind === 'compare') solve(part.left, part.right, [], part.operator);
      else if (part.kind === 'inside') for (const limit of [part.low, part.high]) solve(part.x, limit, []);
    }
  }
  return limits;
}

/** An `ENTER` saves the variable that the operator reads, as a `LET` would. */
function savedBy(node: Condition | Statement): readonly { readonly local: number; readonly value: Formula }[] {
  if (node.kind === 'enter') return [{ local: node.set.local, value: node.source }];
  return node.kind === 'let' ? node.sets : [];
}

function localsOf({ routines }: CheckedProgram, usual: (variable: VariableId) => number): Locals[] {
  const locals = routines.map((): number[][] => []);
  const statements = routines.map(({ body }) => nodesIn<Statement>(body));
  for (let pass = 0; pass < PASSES; pass++) {
    statements.forEach((list, routine) => {
      const give = (owner: number, local: number, formula: Formula) => {
        const all = [...(locals[owner]![local] ?? []), ...valuesOf(formula, locals[routine]!, usual)];
        locals[owner]![local] = [...new Set(all)].slice(0, MAX_VALUES);
      };
      for (const statement of list) {
        for (const { local, value } of savedBy(statement)) give(routine, local, value);
        if (statement.kind === 'perform')
          statement.args.forEach((value, local) => give(statement.routine, local, value));
      }
    });
  }
  return locals;
}

/** Gives the values that a term may have. There are none if some part of it cannot be known before the run. */
function valuesOf(term: Term, locals: Locals, read: (variable: VariableId) => number): readonly number[] {
  const of = (part: Term) => valuesOf(part, locals, read);
  switch (term.kind) {
    case 'number':
      return [term.value];
    case 'variable':
      return [read(term.variable)];
    case 'local':
      return locals[term.local] ?? [];
    case 'negate':
      return of(term.operand).map((value) => -value);
    case 'abs':
      return of(term.operand).map(Math.abs);
    case 'call':
      if (term.name === 'ABS') return of(term.args[0]!).map(Math.abs);
      return ['MIN', 'MAX', 'CLAMP'].includes(term.name) ? term.args.flatMap(of).slice(0, MAX_VALUES) : [];
    case 'switch':
      return [...of(term.on), ...of(term.off)].slice(0, MAX_VALUES);
    case 'arithmetic':
      return combine(term.operator, of(term.left), of(term.right));
    case 'builtin':
    case 'element':
    case 'state':
    case 'not':
    case 'compare':
    case 'logic':
    case 'lookup':
    case 'inside':
    case 'bit':
      return [];
  }
}

function combine(operator: ArithmeticOperator, left: readonly number[], right: readonly number[]): number[] {
  return left.flatMap((a) => right.map((b) => OPERATIONS[operator](a, b))).slice(0, MAX_VALUES);
}
