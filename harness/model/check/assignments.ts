// Finds what each segment assigns, and reports two segments that both assign or both integrate one variable.
import { assignedTwice, integratedTwice } from '../../core/diagnostics/models.ts';
import type { Location } from '../../core/location.ts';
import { scalarKey, skippable } from './dataflow.ts';
import { effectsOf, type Write } from './effects.ts';
import type { Instance } from './instance.ts';
import type { Scalar, Segment } from './plant.ts';
import type { SectionTable } from './section-table.ts';
import type { VariableId } from './variable.ts';
import { unguarded } from './walk.ts';

type Assigner = Pick<Segment, 'kind' | 'name' | 'system' | 'locals' | 'statements'>;

interface Claim {
  readonly segment: Assigner;
  readonly at: Location;
}

/** The assignments of one section. Adding a segment also sets the flags of the variables that it assigns. */
export class Assignments {
  readonly #table: SectionTable;
  readonly #unconditional = new Map<VariableId, Claim>();
  /** The first integral of each scalar, by `scalarKey`. The entry for a local counts only within its own segment. */
  readonly #integrals = new Map<number, Claim>();

  constructor(table: SectionTable) {
    this.#table = table;
  }

  /** Returns what the segment assigns, with repeats. A straight segment has no `DIF` and no jump. */
  add(segment: Assigner, instance: Instance, isStraight: boolean) {
    const assigned: VariableId[] = [];
    const immediate: VariableId[] = [];
    const integrated: VariableId[] = [];
    const mayBeSkipped = isStraight ? undefined : skippable(segment.statements);

    const assign = ({ target, timing }: Write, at: Location, index: number) => {
      if (target.kind === 'element') return;
      const isIntegral = timing === 'state';
      const isRepeat = isIntegral && !this.#claimIntegral(target, { segment, at }, instance);
      if (target.kind === 'local') return;
      const id = target.variable;
      const variable = this.#table.variables[id]!;
      variable.computed = true;
      variable.integrated ||= isIntegral;
      (isIntegral ? integrated : assigned).push(id);
      if (timing !== 'later') immediate.push(id);
      // A syntax error may have cost the segment a jump, or the header of the next.
      if (isRepeat || mayBeSkipped?.[index] || instance.blueprint.system.broken) return;

      variable.claimed = true;
      const first = this.#unconditional.get(id);
      if (!first) this.#unconditional.set(id, { segment, at });
      if (!first || first.segment === segment) return;
      instance.complain(assignedTwice(at, variable.name, describe(segment), describe(first.segment), first.at));
    };

    segment.statements.forEach((statement, index) => {
      for (const write of effectsOf(statement).writes) assign(write, unguarded(statement).at, index);
    });
    return { assigned, immediate, integrated };
  }

  #claimIntegral(target: Scalar, claim: Claim, instance: Instance): boolean {
    const { segment, at } = claim;
    const first = this.#integrals.get(scalarKey(target));
    if (!first || (target.kind === 'local' && first.segment !== segment)) {
      this.#integrals.set(scalarKey(target), claim);
      return true;
    }
    const { name } = (target.kind === 'local' ? segment.locals[target.local] : this.#table.variables[target.variable])!;
    instance.complain(integratedTwice(at, name, describe(segment), describe(first.segment), first.at));
    return false;
  }
}

function describe({ kind, name, system }: Assigner): string {
  const segment = name === undefined ? `a ${kind}` : `${kind} ${name}`;
  return `${kind === 'DMOD' ? 'a statement of ' : ''}${segment} of ${system}`;
}
