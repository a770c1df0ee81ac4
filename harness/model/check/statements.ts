import { unknownRoutine, wrongSegment } from '../../core/diagnostics/models.ts';
import type { Statement } from '../syntax/tree.ts';
import { Call } from './call.ts';
import type { Expressions } from './expressions.ts';
import type { SegmentContext } from './frame.ts';
import { countProblem } from './functions.ts';
import type { ModelStatement } from './plant.ts';
import { delayed, ROUTINES } from './routines.ts';

const KEYWORDS = { dif: 'DIF', jump: 'GO TO', label: 'a label', assign: 'an assignment to an array' };

/** Undefined after an error. */
export function checkStatement(
  statement: Statement,
  frame: SegmentContext,
  expressions: Expressions,
): ModelStatement | undefined {
  const { at } = statement;
  if (!checkHome(statement, frame)) return undefined;

  switch (statement.kind) {
    case 'assign': {
      const { target: stated } = statement;
      if (stated.kind === 'element') {
        const [target, value] = [expressions.element(stated), expressions.check(statement.value, 'C', stated)];
        return target && { kind: 'assign', at, target, value };
      }
      const target = frame.target(stated, frame.kind === 'DMOD' ? 'D' : undefined, 'a DMOD');
      const isBlamed = target && blameTarget(statement, target.type, frame);
      const value = expressions.check(statement.value, isBlamed ? undefined : target?.type, stated);
      return target && { kind: 'assign', at, target: target.node, value };
    }
    case 'relay': {
      const target = frame.target(statement.target, 'D', 'a timer relay')?.node;
      const value = expressions.check(statement.value, target && 'D', statement.target);
      return delayed({ at, target, value }, [statement.onDelay, statement.offDelay], frame.instance);
    }
    case 'call': {
      const { name, at: nameAt } = statement.routine;
      const routine = ROUTINES.get(name);
      if (!routine) {
        const nearest = frame.instance.report.nearest(name, ROUTINES);
        return void frame.instance.complain(unknownRoutine(nameAt, name, nearest, [...ROUTINES.keys()]));
      }
      const call = new Call(statement, routine, frame, expressions);
      const problem = countProblem(routine, statement.args.length);
      return problem ? call.refuse(nameAt, problem) : routine.check(call);
    }
    case 'dif': {
      const test = expressions.check(statement.test, 'D', 'DIF');
      const then = checkStatement(statement.then, frame, expressions);
      return then && { kind: 'if', at, test, then };
    }
    case 'jump':
    case 'label':
      return { kind: statement.kind, at, label: statement.label };
  }
}

/** When a template assigns a parameter a value of the other type, the fault is the argument's. */
function blameTarget(
  { target, value }: Extract<Statement, { kind: 'assign' }>,
  type: string,
  frame: SegmentContext,
): boolean {
  const { instance } = frame;
  if (!instance.binding(target.name) || frame.guess(value) !== (type === 'C' ? 'D' : 'C')) return false;
  // With two parameters either may be wrong; the value's is reported, as in any other expression.
  if (value.kind === 'name' && instance.binding(value.name)) return false;
  const [needed, given] = type === 'C' ? ['discrete', 'continuous'] : ['continuous', 'discrete'];
  return instance.blameArgument(target, `a ${needed} variable`, given);
}

/** Whether this kind of segment can hold the statement. */
function checkHome(statement: Statement, { kind, instance }: SegmentContext): boolean {
  if (kind === 'CMOD' || statement.kind === 'relay') return true;
  if (statement.kind === 'assign' && statement.target.kind === 'name') return true;
  const what = statement.kind === 'call' ? statement.routine.name : KEYWORDS[statement.kind];
  const needsClock = what === 'INTGRL' || what === 'UPDATE';
  if (kind === 'BMOD' && !needsClock) return true;
  instance.complain(wrongSegment(statement.at, what, kind, needsClock ? 'a CMOD' : 'a BMOD or a CMOD'));
  return false;
}
