import {
  duplicateLabel,
  guardedLabel,
  jumpBackward,
  timekeeperSkipped,
  unknownLabel,
} from '../../core/diagnostics/models.ts';
import type { Location } from '../../core/location.ts';
import type { Instance } from './instance.ts';
import type { ModelStatement } from './plant.ts';
import { unguarded } from './walk.ts';

const TIMEKEEPERS: Partial<Record<ModelStatement['kind'], string>> = {
  integrate: 'INTGRL',
  update: 'UPDATE',
  propagate: 'PROP',
  relay: 'A delayed assignment',
};

/** Jumps go forward, to a label of their segment, and nothing skips a statement that keeps time. */
export function checkJumps(statements: readonly ModelStatement[], instance: Instance): void {
  const labels = new Map<number, { index: number; at: Location }>();
  statements.forEach((statement, index) => {
    const inner = unguarded(statement);
    if (inner.kind !== 'label') return;
    const { label, at } = inner;
    const first = labels.get(label);
    if (inner !== statement) instance.complain(guardedLabel(at, label));
    else if (first) instance.complain(duplicateLabel(at, label, first.at));
    labels.set(label, { index, at });
  });

  let furthest: { label: number; at: Location; index: number } | undefined;
  statements.forEach((statement, index) => {
    const inner = unguarded(statement);
    const timekeeper = TIMEKEEPERS[inner.kind];
    if (timekeeper && inner !== statement) instance.complain(timekeeperSkipped(inner.at, timekeeper, undefined));
    else if (timekeeper && furthest && index < furthest.index) {
      instance.complain(timekeeperSkipped(inner.at, timekeeper, furthest));
    }
    if (inner.kind !== 'jump') return;

    const { label, at } = inner;
    const target = labels.get(label);
    if (!target) {
      if (!instance.blueprint.system.broken) instance.complain(unknownLabel(at, label));
    } else if (target.index < index) instance.complain(jumpBackward(at, label, target.at));
    else if (target.index > (furthest?.index ?? 0)) furthest = { label, at, index: target.index };
  });
}
