// Follows values through the statements of one segment.
import { effectsOf } from './effects.ts';
import { forEachComponent, graphOf } from './graph.ts';
import type { Element, ModelExpression, ModelStatement, Scalar, Segment } from './plant.ts';
import type { VariableId } from './variable.ts';
import { forEachRead, unguarded } from './walk.ts';

/** One number for each variable and each local of a segment. */
export function scalarKey(scalar: Scalar): number {
  return scalar.kind === 'variable' ? scalar.variable : -1 - scalar.local;
}

/** Says for each statement whether a `DIF` or a jump can skip it. */
export function skippable(statements: readonly ModelStatement[]): boolean[] {
  const awaited = new Set<number>();
  return statements.map((statement) => {
    if (statement.kind === 'label') awaited.delete(statement.label);
    const skipped = awaited.size > 0 || statement.kind === 'if';
    const inner = unguarded(statement);
    if (inner.kind === 'jump') awaited.add(inner.label);
    return skipped;
  });
}

/** What a statement assigns and from which expression, apart from physical state, which is meant to read itself. */
function assignmentsOf(statement: ModelStatement): { target: Scalar | Element; value: ModelExpression }[] {
  return effectsOf(statement).writes.flatMap(({ target, value, timing }) =>
    value && timing !== 'state' ? { target, value } : [],
  );
}

/** Finds the variables whose assignment reads them, directly or through the segment's locals. */
export function selfReadingIn({ statements, locals }: Pick<Segment, 'statements' | 'locals'>): VariableId[] {
  const found = locals.length && mayFeedBack(statements) ? fedBackThroughLocals(statements) : [];
  for (const { target, value } of statements.flatMap(assignmentsOf)) {
    if (target.kind !== 'variable') continue;
    forEachRead(value, (read) => {
      if (read.kind === 'variable' && read.variable === target.variable) found.push(target.variable);
    });
  }
  return found;
}

/** A quick first look, which says whether some variable is both read into a local and assigned from one. */
function mayFeedBack(statements: readonly ModelStatement[]): boolean {
  const [intoLocals, fromLocals] = [new Set<VariableId>(), [] as VariableId[]];
  for (const { target, value } of statements.flatMap(assignmentsOf))
    forEachRead(value, (read) => {
      if (target.kind === 'local' && read.kind === 'variable') intoLocals.add(read.variable);
      if (target.kind === 'variable' && read.kind === 'local') fromLocals.push(target.variable);
    });
  return fromLocals.some((variable) => intoLocals.has(variable));
}

function fedBackThroughLocals(statements: readonly ModelStatement[]): VariableId[] {
  const mayBeSkipped = skippable(statements);
  const assignments = statements.map(assignmentsOf);

  // The graph's nodes are the statements, then the variables. An edge leads to where a value came from.
  const edges: number[] = [];
  const variables: VariableId[] = [];
  const nodes = new Map<VariableId, number>();
  const nodeOf = (variable: VariableId): number => {
    if (!nodes.has(variable)) nodes.set(variable, statements.length + variables.push(variable) - 1);
    return nodes.get(variable)!;
  };

  // Before its first assignment, a local still has the value that the last run left in it.
  const latest: number[] = [];
  assignments.forEach((own, index) => {
    for (const { target } of own) if (target.kind === 'local') latest[target.local] = index;
  });
  const fromLocal = (index: number, local: number) => local in latest && edges.push(index, latest[local]!);

  assignments.forEach((own, index) => {
    const setsLocal = own.some(({ target }) => target.kind === 'local');
    for (const { value } of own)
      forEachRead(value, (read) => {
        if (read.kind === 'local') fromLocal(index, read.local);
        else if (read.kind === 'variable' && setsLocal) edges.push(index, nodeOf(read.variable));
      });
    for (const { target } of own) {
      if (target.kind === 'variable') edges.push(nodeOf(target.variable), index);
      if (target.kind !== 'local') continue;
      if (mayBeSkipped[index]) fromLocal(index, target.local);
      latest[target.local] = index;
    }
  });

  const found: VariableId[] = [];
  forEachComponent(graphOf(statements.length + variables.length, edges), (members, from, to) => {
    if (to - from === 1) return;
    for (const node of members.subarray(from, to)) {
      if (node >= statements.length) found.push(variables[node - statements.length]!);
    }
  });
  return found;
}

/**
 * Finds each `UPDATE` whose expression reads an integral of its own segment, directly or through earlier assignments.
 */
export function updatesOfOwnIntegrals({
  statements,
}: Pick<Segment, 'statements'>): { update: ModelStatement; integral: Scalar }[] {
  const integrals = new Map<number, Scalar>();
  for (const statement of statements) {
    if (statement.kind === 'integrate') integrals.set(scalarKey(statement.target), statement.target);
  }
  const mayBeSkipped = skippable(statements);
  const derived = new Map<number, Scalar | undefined>();
  const found: { update: ModelStatement; integral: Scalar }[] = [];

  statements.map(unguarded).forEach((statement, index) => {
    for (const { target, value, timing } of effectsOf(statement).writes) {
      if (!value || target.kind === 'element') continue;
      let integral: Scalar | undefined;
      forEachRead(value, (read) => {
        if (read.kind !== 'element') integral ??= integrals.get(scalarKey(read)) ?? derived.get(scalarKey(read));
      });
      if (statement.kind === 'update' && integral) found.push({ update: statement, integral });
      if (timing === 'now' && (integral || !mayBeSkipped[index])) derived.set(scalarKey(target), integral);
    }
  });
  return found;
}
