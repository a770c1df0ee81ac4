// Checks the labels and jumps of a segment.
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
import { STATEMENT_KINDS } from './statement-kinds.ts';
import { unguarded } from './walk.ts';

/** A jump must go forward, to a label of its segment, and nothing may skip a statement that keeps time. */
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
    const { timekeeper } = STATEMENT_KINDS[inner.kind];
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
