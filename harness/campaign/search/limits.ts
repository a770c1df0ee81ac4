// Finds the limits of each variable, which are the values at which a comparison in the procedure or the plant changes
// its answer.
import { remember } from '../../core/remember.ts';
import type { Condition } from '../../goal/check/condition.ts';
import type { CheckedProgram } from '../../goal/check/program.ts';
import { idOfStep } from '../../goal/check/stand-ins.ts';
import { effectsOf } from '../../model/check/effects.ts';
import type { CheckedPlant, Comparison } from '../../model/check/plant.ts';
import type { VariableId } from '../../model/check/variable.ts';
import { partsOf } from '../../model/check/walk.ts';
import { nodesIn, variablesIn } from '../walk.ts';
import { Definitions } from './definitions.ts';
import { rootsOf, type Term, type UsualValues } from './roots.ts';

export interface Limits {
  readonly all: Map<VariableId, Set<number>>;
  /** Those at which a variable is compared for equality, so that the limit is a band of its own. */
  readonly equalities: Map<VariableId, Set<number>>;
}

/** `readings` has values that the procedure read. Where it compares two variables, each of those gives a limit. */
export function limitsOf(
  program: CheckedProgram,
  plant: CheckedPlant,
  usual: UsualValues,
  readings: ReadonlyMap<VariableId, readonly number[]> = new Map(),
): Limits {
  const limits: Limits = { all: new Map(), equalities: new Map() };
  const solve = (left: Term, right: Term, others: UsualValues, operator?: Comparison) => {
    const lists = operator === '=' || operator === '!=' ? [limits.all, limits.equalities] : [limits.all];
    for (const variable of variablesIn([left, right]).filter((id) => plant.variables[id]!.type !== 'D'))
      for (const root of rootsOf(variable, left, right, others))
        for (const list of lists) remember(list, variable, () => new Set()).add(root);
  };

  for (const { left, right, operator } of comparisonsIn(program)) {
    const variables = variablesIn([left, right]);
    const rounds = variables.length > 1 ? Math.max(1, ...variables.map((id) => readings.get(id)?.length ?? 0)) : 1;
    for (let round = 0; round < rounds; round++)
      solve(left, right, (id) => readings.get(id)?.[round] ?? usual(id), operator);
  }
  for (const { statements } of plant.segments) {
    for (const part of partsOf(statements.flatMap((statement) => effectsOf(statement).reads))) {
      if (part.kind === 'compare') solve(part.left, part.right, usual, part.operator);
      else if (part.kind === 'inside') for (const limit of [part.low, part.high]) solve(part.x, limit, usual);
    }
  }

  // A wrong entry meets the limits of the variable that should have been entered.
  const { steps } = program.header.operator;
  for (const list of [limits.all, limits.equalities])
    for (const { name, sources } of steps)
      list.set(idOfStep(steps, name)!, new Set(sources.flatMap((source) => [...(list.get(source) ?? [])])));
  return limits;
}

/** Lists what a procedure compares, with each local replaced by what it may hold. */
function comparisonsIn(program: CheckedProgram): { left: Term; right: Term; operator: Comparison | undefined }[] {
  const definitions = new Definitions(program);
  return program.routines.flatMap(({ body }, routine) =>
    nodesIn<Condition>(body).flatMap((test) => {
      if (test.kind !== 'order' && test.kind !== 'range') return [];
      const [limits, operator] = test.kind === 'order' ? [[test.limit], test.operator] : [[test.low, test.high]];
      const rights = limits.flatMap((limit) => definitions.expand(limit, routine));
      return definitions
        .expand(test.subject, routine)
        .flatMap((left) => rights.map((right) => ({ left, right, operator })));
    }),
  );
}
