// Resolves the names in one segment, which are its locals and the names of its system or copy.
import { notAssignable, unassignedLocal, wrongTarget } from '../../core/diagnostics/models.ts';
import type { Expression, Name, Segment } from '../syntax/tree.ts';
import { isLocalName } from './blueprint.ts';
import { guessType, isDefinite, typeOf, type Guess } from './guess.ts';
import { UNKNOWN, type Instance } from './instance.ts';
import type { Scalar } from './plant.ts';
import type { Meaning, Scope } from './scope.ts';
import type { ValueType, VariableId } from './variable.ts';

/** What a message calls each type. */
export const TYPE_WORDS = { C: 'continuous', D: 'discrete' } as const;

/** An `XX` name of a segment. */
export interface Local {
  readonly node: Scalar;
  /** `either` is for a bit from `DECODE`: it is stored as a discrete, and reads as 1 or 0 where a number is needed. */
  type: Guess;
}

/** A segment's locals, by name. */
export type Locals = ReadonlyMap<string, Local>;

/** The segment that is being checked. */
export class SegmentContext {
  readonly kind: Segment['kind'];
  readonly scope: Scope;
  readonly instance: Instance;
  readonly locals: Locals;
  /** The variables that it has read so far, with repeats. */
  readonly reads: VariableId[] = [];

  constructor(kind: Segment['kind'], scope: Scope, locals: Locals) {
    this.kind = kind;
    this.scope = scope;
    this.instance = scope.instance;
    this.locals = locals;
  }

  guess(expression: Expression): Guess {
    return guessType(expression, this.scope, (name) => this.locals.get(name)?.type ?? 'unknown');
  }

  resolve(reference: Name): Meaning {
    const { name, at } = reference;
    if (!isLocalName(name) || this.instance.binding(name)) return this.scope.resolve(reference);
    const local = this.locals.get(name);
    if (!local && !this.instance.blueprint.system.broken) {
      const nearest = this.instance.report.nearest(name, this.locals);
      this.instance.complain(unassignedLocal(at, name, nearest, this.kind === 'DMOD'));
    }
    return local?.node ?? UNKNOWN;
  }

  typeOf({ name }: Name, meaning: Meaning): Guess {
    return meaning.kind === 'local' ? this.locals.get(name)!.type : typeOf(meaning, this.scope);
  }

  /**
   * Resolves what a statement assigns. If `user` can assign only one type, that is `needed`. Gives undefined after an
   * error.
   */
  target(reference: Name, needed?: ValueType, user = ''): { node: Scalar; type: ValueType } | undefined {
    const { name, at } = reference;
    const node = this.resolve(reference);
    if (node.kind === 'number' || node.kind === 'state') {
      const blamed = this.instance.blameArgument(reference, 'a variable that it can assign', 'a constant');
      if (!blamed) this.instance.complain(notAssignable(at, name));
      return undefined;
    }
    const guess = this.typeOf(reference, node);
    if (node.kind === 'unknown' || guess === 'unknown') return undefined;
    const type = isDefinite(guess) ? guess : 'D';
    if (!needed || type === needed) return { node, type };
    if (!this.instance.blameArgument(reference, `a ${TYPE_WORDS[needed]} variable`, TYPE_WORDS[type])) {
      this.instance.complain(wrongTarget(at, name, type, user));
    }
    return undefined;
  }
}
