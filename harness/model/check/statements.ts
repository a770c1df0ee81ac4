// Checks one statement.
import { unknownRoutine, wrongSegment } from '../../core/diagnostics/models.ts';
import type { Statement } from '../syntax/tree.ts';
import { Call } from './call.ts';
import type { Expressions } from './expressions.ts';
import type { SegmentContext } from './segment-context.ts';
import { countProblem } from './functions.ts';
import type { ModelStatement } from './plant.ts';
import { delayed, ROUTINES } from './routines.ts';

/** Gives the checked statement, or undefined after an error. */
export function checkStatement(
  statement: Statement,
  context: SegmentContext,
  expressions: Expressions,
): ModelStatement | undefined {
  const { at } = statement;
  if (!checkSegmentKind(statement, context)) return undefined;

  switch (statement.kind) {
    case 'assign': {
      const { target: stated } = statement;
      if (stated.kind === 'element') {
        const [target, value] = [expressions.element(stated), expressions.check(statement.value, 'C', stated)];
        return target && { kind: 'assign', at, target, value };
      }
      const target = context.target(stated, context.kind === 'DMOD' ? 'D' : undefined, 'a DMOD');
      const isBlamed = target && blameTarget(statement, target.type, context);
      const value = expressions.check(statement.value, isBlamed ? undefined : target?.type, stated);
      return target && { kind: 'assign', at, target: target.node, value };
    }
    case 'relay': {
      const target = context.target(statement.target, 'D', 'a timer relay')?.node;
      const value = expressions.check(statement.value, target && 'D', statement.target);
      return delayed({ at, target, value }, [statement.onDelay, statement.offDelay], context.instance);
    }
    case 'call': {
      const { name, at: nameAt } = statement.routine;
      const routine = ROUTINES.get(name);
      if (!routine) {
        const nearest = context.instance.report.nearest(name, ROUTINES);
        return void context.instance.complain(unknownRoutine(nameAt, name, nearest, [...ROUTINES.keys()]));
      }
      const call = new Call(statement, routine, context, expressions);
      const problem = countProblem(routine, statement.args.length);
      return problem ? call.refuse(nameAt, problem) : routine.check(call);
    }
    case 'dif': {
      const test = expressions.check(statement.test, 'D', 'DIF');
      const then = checkStatement(statement.then, context, expressions);
      return then && { kind: 'if', at, test, then };
    }
    case 'jump':
    case 'label':
      return { kind: statement.kind, at, label: statement.label };
    default:
      return statement satisfies never;
  }
}

/** When a template assigns a parameter a value of the other type, the fault is the argument's. */
function blameTarget(
  { target, value }: Extract<Statement, { kind: 'assign' }>,
  type: string,
  context: SegmentContext,
): boolean {
  const { instance } = context;
  if (!instance.binding(target.name) || context.guess(value) !== (type === 'C' ? 'D' : 'C')) return false;
  // With two parameters either may be wrong; the value's is reported, as in any other expression.
  if (value.kind === 'name' && instance.binding(value.name)) return false;
  const [needed, given] = type === 'C' ? ['discrete', 'continuous'] : ['continuous', 'discrete'];
  return instance.blameArgument(target, `a ${needed} variable`, given);
}

/**
 * What a message calls a statement that a DMOD cannot hold, and whether only a CMOD can. Gives undefined for any other.
 */
function restrictionOf(statement: Statement): { what: string; needsPeriod?: boolean | undefined } | undefined {
  switch (statement.kind) {
    case 'assign':
      return statement.target.kind === 'element' ? { what: 'an assignment to an array' } : undefined;
    case 'relay':
      return undefined;
    case 'call':
      return { what: statement.routine.name, needsPeriod: ROUTINES.get(statement.routine.name)?.needsPeriod };
    case 'dif':
      return { what: 'DIF' };
    case 'jump':
      return { what: 'GO TO' };
    case 'label':
      return { what: 'a label' };
    default:
      return statement satisfies never;
  }
}

/** Says whether this kind of segment can hold the statement, and reports it if not. */
function checkSegmentKind(statement: Statement, { kind, instance }: SegmentContext): boolean {
  if (kind === 'CMOD') return true;
  const restriction = restrictionOf(statement);
  if (!restriction || (kind === 'BMOD' && !restriction.needsPeriod)) return true;
  const { what, needsPeriod } = restriction;
  instance.complain(wrongSegment(statement.at, what, kind, needsPeriod ? 'a CMOD' : 'a BMOD or a CMOD'));
  return false;
}
