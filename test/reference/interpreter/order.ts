import type { ModelStatement, Segment } from '../../../harness/model/check/plant.ts';

/** The variables that a segment reads, and the `X` of its `INTGRL` and `UPDATE` calls. */
export function inputsOf(segment: Segment): Set<number> {
  const inputs = new Set<number>();
  const visit = (node: unknown) => {
    if (typeof node !== 'object' || node === null) return;
    const { kind, variable, target, ...parts } = node as { kind?: string; variable: number; target?: { kind: string } };
    if (kind === 'variable') inputs.add(variable);
    if (kind === 'integrate' || kind === 'update' || target?.kind === 'element') visit(target);
    Object.values(parts).forEach(visit);
  };
  visit(segment.statements);
  return inputs;
}

function assignedAtOnce(statement: ModelStatement): number[] {
  if (statement.kind === 'if') return assignedAtOnce(statement.then);
  if (statement.kind === 'relay' && statement.onDelay > 0 && statement.offDelay > 0) return [];
  return 'target' in statement && statement.target.kind === 'variable' ? [statement.target.variable] : [];
}

/** The order of the queue, worked out again from the statements, with no trust in the checker's levels. */
export function inQueueOrder(segments: readonly Segment[]): { segment: Segment; level: number }[] {
  const assigned = new Map(segments.map((segment) => [segment, segment.statements.flatMap(assignedAtOnce)]));
  const feeders = new Map(
    segments.map((segment) => {
      const inputs = inputsOf(segment);
      return [segment, segments.filter((other) => assigned.get(other)!.some((id) => inputs.has(id)))];
    }),
  );
  const upstream = new Map(
    segments.map((segment) => {
      const found = new Set([segment]);
      for (const member of found) for (const feeder of feeders.get(member)!) found.add(feeder);
      return [segment, found];
    }),
  );
  const levels = new Map<Segment, number>();
  const levelOf = (segment: Segment): number => {
    if (!levels.has(segment)) {
      const beforeItsLoop = [...upstream.get(segment)!].filter((other) => !upstream.get(other)!.has(segment));
      levels.set(segment, Math.max(-1, ...beforeItsLoop.map(levelOf)) + 1);
    }
    return levels.get(segment)!;
  };
  const bySystem = (a: Segment, b: Segment) => Number(a.system > b.system) - Number(a.system < b.system);
  return segments
    .toSorted((a, b) => levelOf(a) - levelOf(b) || bySystem(a, b) || a.at.line - b.at.line)
    .map((segment) => ({ segment, level: levelOf(segment) }));
}
