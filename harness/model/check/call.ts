// Reads the arguments of a `CALL` for the routine that checks it.
import { wrongArguments } from '../../core/diagnostics/models.ts';
import type { Location } from '../../core/location.ts';
import type { Argument, Expression, Name } from '../syntax/tree.ts';
import { isExpression } from '../syntax/walk.ts';
import { requireNumber, type Range } from './constants.ts';
import type { Expressions } from './expressions.ts';
import type { SegmentContext } from './segment-context.ts';
import type { Signature } from './functions.ts';
import type { Guess } from './guess.ts';
import type { ModelExpression, ModelStatement } from './plant.ts';
import type { DeclaredArray } from './table.ts';
import type { ValueType } from './variable.ts';

/** An argument that a statement assigns, with its type or with the expression whose type it takes. */
export type Target = readonly [argument: Argument | undefined, type: Guess | Expression];

/** Something that a model can `CALL`. */
export interface Routine extends Signature {
  /** It needs a `T`, so it can only stand in a CMOD. */
  readonly needsPeriod: boolean;
  /** The scalars that it assigns. This types `XX` locals before anything is checked, so the arguments may be wrong. */
  readonly targets: (args: readonly Argument[]) => readonly Target[];
  /** Is called once the number of arguments is known to be right. It gives undefined after an error. */
  readonly check: (call: Call) => ModelStatement | undefined;
}

/**
 * The arguments of one `CALL`. Each method that reads one reports an argument of the wrong kind, and then gives
 * undefined.
 */
export class Call {
  readonly at: Location;
  readonly routine: Name;
  readonly args: readonly Argument[];
  readonly context: SegmentContext;
  readonly expressions: Expressions;
  readonly #synopsis: string;

  constructor(
    { at, routine, args }: Pick<Call, 'at' | 'routine' | 'args'>,
    { synopsis }: Signature,
    context: SegmentContext,
    expressions: Expressions,
  ) {
    this.at = at;
    this.routine = routine;
    this.args = args;
    this.context = context;
    this.expressions = expressions;
    this.#synopsis = synopsis;
  }

  refuse(at: Location, problem: string): undefined {
    this.context.instance.complain(wrongArguments(at, this.routine.name, problem, this.#synopsis));
  }

  expression(index: number): Expression | undefined {
    const argument = this.args[index]!;
    return isExpression(argument) ? argument : this.#needs(index, 'a value');
  }

  value(index: number, type: ValueType = 'C'): ModelExpression | undefined {
    const expression = this.expression(index);
    return expression && this.expressions.check(expression, type, this.routine.name);
  }

  number(index: number, what: string, range: Range): number | undefined {
    const expression = this.expression(index);
    return expression && requireNumber(expression, this.context.instance, what, range);
  }

  target(index: number, type?: ValueType): ReturnType<SegmentContext['target']> {
    const argument = this.args[index]!;
    if (argument.kind !== 'name') return this.#needs(index, 'a variable to assign');
    return this.context.target(argument, type, this.routine.name);
  }

  array(index: number): DeclaredArray | undefined {
    const argument = this.args[index]!;
    return argument.kind === 'array' ? this.context.scope.array(argument) : this.#needs(index, 'an array, such as .A,');
  }

  #needs(index: number, what: string): undefined {
    return this.refuse(this.args[index]!.at, `needs ${what} as its argument ${index + 1}`);
  }
}
