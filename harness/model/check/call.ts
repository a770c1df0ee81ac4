import { wrongArguments } from '../../core/diagnostics/models.ts';
import type { Location } from '../../core/location.ts';
import type { Argument, Expression, Name } from '../syntax/tree.ts';
import { requireNumber, type Range } from './constants.ts';
import type { Expressions } from './expressions.ts';
import type { SegmentContext } from './frame.ts';
import type { Signature } from './functions.ts';
import { isExpression } from './locals.ts';
import type { ModelExpression, ModelStatement } from './plant.ts';
import type { DeclaredArray } from './table.ts';
import type { ValueType } from './variable.ts';

export interface Routine extends Signature {
  /** The number of arguments is right. Gives undefined after an error. */
  readonly check: (call: Call) => ModelStatement | undefined;
}

/** The arguments of one `CALL`. Each reader reports an argument of the wrong kind, and then gives undefined. */
export class Call {
  readonly at: Location;
  readonly routine: Name;
  readonly args: readonly Argument[];
  readonly frame: SegmentContext;
  readonly expressions: Expressions;
  readonly #form: string;

  constructor(
    { at, routine, args }: Pick<Call, 'at' | 'routine' | 'args'>,
    { form }: Signature,
    frame: SegmentContext,
    expressions: Expressions,
  ) {
    this.at = at;
    this.routine = routine;
    this.args = args;
    this.frame = frame;
    this.expressions = expressions;
    this.#form = form;
  }

  refuse(at: Location, problem: string): undefined {
    this.frame.instance.complain(wrongArguments(at, this.routine.name, problem, this.#form));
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
    return expression && requireNumber(expression, this.frame.instance, what, range);
  }

  target(index: number, type?: ValueType): ReturnType<SegmentContext['target']> {
    const argument = this.args[index]!;
    if (argument.kind !== 'name') return this.#needs(index, 'a variable to assign');
    return this.frame.target(argument, type, this.routine.name);
  }

  array(index: number): DeclaredArray | undefined {
    const argument = this.args[index]!;
    return argument.kind === 'array' ? this.frame.scope.array(argument) : this.#needs(index, 'an array, such as .A,');
  }

  #needs(index: number, what: string): undefined {
    return this.refuse(this.args[index]!.at, `needs ${what} as its argument ${index + 1}`);
  }
}
