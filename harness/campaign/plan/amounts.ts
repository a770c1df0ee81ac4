// Chooses the amounts of a mode: each state, or the ends of its range and one value in each band between the limits
// that its variable, or anything computed from it, is compared with.
import { amountKindOf } from '../../core/failures.ts';
import { remember } from '../../core/remember.ts';
import type { Range } from '../../goal/check/header.ts';
import type { CheckedProgram } from '../../goal/check/program.ts';
import { isStandIn, stepOf } from '../../goal/check/stand-ins.ts';
import { statementsIn } from '../../goal/check/walk.ts';
import type { CheckedPlant, ModelExpression, ModelStatement } from '../../model/check/plant.ts';
import type { VariableId } from '../../model/check/variable.ts';
import { partsOf } from '../../model/check/walk.ts';
import { Definitions } from '../search/definitions.ts';
import { limitsOf, type Limits } from '../search/limits.ts';
import { rootsOf, type Term } from '../search/roots.ts';
import type { FailureSpace } from '../space.ts';
import type { TrialResult } from '../trial.ts';
import { variablesIn } from '../walk.ts';

/** A limit is carried back through at most this many assignments. */
const MAX_STEPS = 5;
/** Of more limits than these, those are kept that the variable meets most directly. */
const MAX_LIMITS = 16;
const MAX_OFFSET_LIMITS = 4;
/** An end of the range stands for its own band, unless that is wider than this share of the range. */
const WIDE_BAND = 0.1;

interface Assignment {
  readonly target: VariableId;
  readonly value: Term;
}

export class Amounts {
  readonly #space: FailureSpace;
  readonly #limits: Limits;
  readonly #seen = new Map<VariableId, number>();
  readonly #read: ReadonlyMap<VariableId, readonly number[]>;
  readonly #readers = new Map<VariableId, Assignment[]>();
  readonly #amounts = new Map<number, number[]>();

  constructor(space: FailureSpace, program: CheckedProgram, plant: CheckedPlant, faultFree: TrialResult) {
    this.#space = space;
    for (const [variable, value] of faultFree.trace.flatMap(({ variables }) => variables))
      this.#seen.set(variable, value);
    this.#read = new Map(faultFree.survey?.values);
    this.#limits = limitsOf(program, plant, this.#usual, this.#read);
    const assignments = plant.segments.flatMap(({ statements }) => assignmentsOf(statements));
    for (const assignment of [...assignments, ...appliedIn(program)])
      for (const input of variablesIn(assignment.value)) remember(this.#readers, input, () => []).push(assignment);
  }

  /** They ascend. */
  of(mode: number): readonly number[] {
    return remember(this.#amounts, mode, () => {
      const fit = (amount: number) => this.#space.fitFault({ mode, amount, onset: 0, duration: null }).amount;
      return [...new Set(this.#choose(mode).map(fit))].sort((a, b) => a - b);
    });
  }

  readonly #usual = (variable: VariableId) =>
    this.#seen.get(variable) ?? this.#read.get(variable)?.at(-1) ?? this.#space.variableOf(variable).initial;

  #choose(mode: number): number[] {
    const { variable: own, failure } = this.#space.mode(mode);
    // A wrong entry goes wherever the variable that should have been entered would.
    const variable = isStandIn(own) ? (stepOf(this.#space.header.operator, own).sources[0] ?? own) : own;
    const range = this.#space.amounts(mode);
    const kind = amountKindOf(failure);
    if (!kind || this.#space.variable(mode).type === 'D' || range.low === range.high) return [range.low, range.high];
    const inside = (values: number[]) =>
      [...new Set(values)].filter((value) => value > range.low && value < range.high);
    switch (kind) {
      case 'value':
        return [
          ...bandsOf(range, inside(this.#carriedBack(variable, this.#limits.all)).slice(0, MAX_LIMITS)),
          ...inside(this.#carriedBack(variable, this.#limits.equalities)).slice(0, MAX_LIMITS),
        ];
      case 'offset': {
        const truths = this.#truthsOf(variable);
        const limits = this.#carriedBack(variable, this.#limits.all);
        const offsets = truths.flatMap((truth) => limits.map((limit) => limit - truth));
        return bandsOf(range, inside([0, ...offsets]).slice(0, 1 + MAX_OFFSET_LIMITS));
      }
      case 'rate':
        // A drift meets every limit sooner or later, so only its direction makes a band.
        return bandsOf(range, inside([0]));
      case 'sigma':
        return bandsOf(range, []);
    }
  }

  /** Gives values that the variable had when it was read. If only what is computed from it is read, they are worked back. */
  #truthsOf(variable: VariableId): readonly number[] {
    const read = this.#read.get(variable) ?? this.#carriedBack(variable, this.#read);
    return read.length > 0 ? read : [this.#usual(variable)];
  }

  /** Gives the variable's own limits, and then the values of it at which what is computed from it meets a limit. */
  #carriedBack(
    variable: VariableId,
    limits: ReadonlyMap<VariableId, Iterable<number>>,
    known = new Map<VariableId, number[]>(),
    steps = 0,
  ): number[] {
    const own = [...(limits.get(variable) ?? [])];
    if (known.has(variable) || steps === MAX_STEPS) return known.get(variable) ?? own;
    known.set(variable, own);
    const carried = (this.#readers.get(variable) ?? []).flatMap(({ target, value }) =>
      this.#carriedBack(target, limits, known, steps + 1).flatMap((limit) =>
        rootsOf(variable, value, { kind: 'number', value: limit }, this.#usual),
      ),
    );
    const all = [...new Set([...own, ...carried])].slice(0, 2 * MAX_LIMITS);
    known.set(variable, all);
    return all;
  }
}

/** Gives what a procedure applies to variables, with each local replaced by what it may hold. */
function appliedIn(program: CheckedProgram): Assignment[] {
  const definitions = new Definitions(program);
  return program.routines.flatMap((own, routine) =>
    statementsIn(own)
      .flatMap((statement) => (statement.kind === 'command' ? statement.sets : []))
      .flatMap(({ variable, value }) =>
        definitions.expand(value, routine).map((each) => ({ target: variable, value: each })),
      ),
  );
}

function bandsOf({ low, high }: Range, limits: readonly number[]): number[] {
  const edges = [low, ...limits.toSorted((a, b) => a - b), high];
  const middles = edges.slice(1).flatMap((top, index) => {
    const bottom = edges[index]!;
    const isAtAnEnd = bottom === low || top === high;
    return isAtAnEnd && top - bottom <= WIDE_BAND * (high - low) ? [] : (bottom + top) / 2;
  });
  return [low, ...middles, high];
}

/** Gives what a segment assigns to variables, with each local replaced by what was last assigned to it. */
function assignmentsOf(statements: readonly ModelStatement[]): Assignment[] {
  const locals = new Map<number, ModelExpression>();
  const expand = (node: ModelExpression): ModelExpression => {
    if (node.kind === 'local') return locals.get(node.local) ?? { kind: 'number', value: NaN };
    if (node.kind === 'arithmetic') return { ...node, left: expand(node.left), right: expand(node.right) };
    if (node.kind === 'negate') return { ...node, operand: expand(node.operand) };
    if (node.kind === 'lookup') return { ...node, x: expand(node.x) };
    if (node.kind === 'switch') return { ...node, on: expand(node.on), off: expand(node.off) };
    return node.kind === 'call' ? { ...node, args: node.args.map(expand) } : node;
  };
  return statements.flatMap((outer) => {
    const statement = outer.kind === 'if' ? outer.then : outer;
    if (statement.kind !== 'assign' && statement.kind !== 'update') return [];
    const [{ target }, value] = [statement, expand(statement.value)];
    // Locals that are built on each other could double in size at each step.
    if (target.kind === 'local')
      locals.set(target.local, partsOf([value]).length < 100 ? value : { kind: 'number', value: NaN });
    return target.kind === 'variable' ? { target: target.variable, value } : [];
  });
}
