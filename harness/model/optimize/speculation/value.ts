// Turns each kind of value of the IR into a term of a fast path.
import { at } from '../../../core/at.ts';
import type { ModelFunction } from '../../check/plant.ts';
import { type HostName, isHostFunction } from '../../codegen/runtime/host.ts';
import type { ChainOperator, Value } from '../../lower/ir.ts';
import { type KernelSegment, nodeOperand } from '../../schedule/kernel.ts';
import type { Term, Terms } from './terms.ts';
import type { Trace } from './trace.ts';

type ValueOf<Kind> = Extract<Value, { kind: Kind }>;

/** The run that a value is part of. */
export interface ValueContext {
  readonly trace: Trace;
  readonly segment: KernelSegment;
  /** Whether the segment's integrals are expected to move, so that the hints of the IR for that case apply. */
  readonly followsHints: boolean;
  cell(number: number): Term;
  clock(reading: ValueOf<'clock'>['reading']): Term;
}

const callHost = (terms: Terms, name: HostName, args: Term[]) =>
  terms.scalar(name, args, (lane, codes) => lane.target.runtime.host[name](...codes), false);

function operate(terms: Terms, operator: ChainOperator, left: Term, right: Term): Term {
  switch (operator) {
    case '**':
      return callHost(terms, 'power', [left, right]);
    case 'same':
      return terms.not(terms.differs(left, right));
    case 'and':
    case 'or':
    case 'differs':
      return terms[operator](left, right);
    case '+':
    case '-':
    case '*':
    case '/':
      return terms.apply(operator, left, right);
  }
}

function call(terms: Terms, name: ModelFunction, args: Term[]): Term {
  if (isHostFunction(name)) return callHost(terms, name, args);
  switch (name) {
    case 'MIN':
    case 'MAX':
      return args.reduce((left, right) => terms.apply(name, left, right));
    case 'ABS':
    case 'SQRT':
    case 'INT':
      return terms.apply(name, ...args);
    case 'CLAMP': {
      const [x, low, high] = [at(args, 0), at(args, 1), at(args, 2)];
      return terms.select(terms.apply('<', x, low), low, terms.apply('pseudoMin', x, high));
    }
    case 'BAND':
    case 'BOR':
    case 'BXOR':
      throw new Error(`a fast path cannot compute ${name}`);
  }
}

function limit(context: ValueContext, value: ValueOf<'limit'>): Term {
  const { terms } = context.trace;
  const x = termOf(context, value.x);
  const [low, high] = [value.low && termOf(context, value.low), value.high && termOf(context, value.high)];
  if (context.followsHints) {
    if (low) terms.guard(terms.apply('>=', x, low));
    if (high) terms.guard(terms.apply('<=', x, high));
    return x;
  }
  const raised = low ? terms.apply('pseudoMax', x, low) : x;
  return high ? terms.apply('pseudoMin', raised, high) : raised;
}

/** The term has the value that the general function would compute, provided that the guards which this adds hold. */
export function termOf(context: ValueContext, value: Value): Term {
  const { trace, segment } = context;
  const { terms } = trace;
  const of = (part: Value) => termOf(context, part);
  switch (value.kind) {
    case 'cell':
      return context.cell(value.cell);
    case 'number':
      return trace.number(nodeOperand(segment, value.operand));
    case 'literal':
      return terms.number(value.value);
    case 'state':
      return value.on ? terms.on : terms.off;
    case 'clock':
      return context.clock(value.reading);
    case 'element':
      return terms.load({ address: nodeOperand(segment, value.address) });
    case 'negate':
      return terms.apply('negate', of(value.operand));
    case 'not':
      return terms.not(of(value.operand));
    case 'square': {
      const base = of(value.operand);
      return terms.apply('*', base, base);
    }
    case 'likely':
      if (!context.followsHints) return of(value.operand);
      terms.guard(of(value.operand));
      return terms.on;
    case 'conservative':
      return context.followsHints ? terms.on : of(value.operand);
    case 'chain':
      return value.rest.reduce((left, [operator, right]) => operate(terms, operator, left, of(right)), of(value.first));
    case 'compare': {
      const { operator, left, right } = value;
      const comparesCells = operator === '!=' && left.kind === 'cell' && right.kind === 'cell';
      return comparesCells ? terms.changed(of(left), of(right)) : terms.apply(operator, of(left), of(right));
    }
    case 'switch':
      return terms.select(of(value.test), of(value.on), of(value.off));
    case 'call':
      return call(terms, value.name, value.args.map(of));
    case 'pseudoMin':
    case 'pseudoMax':
      return value.others.reduce((left, right) => terms.apply(value.kind, left, of(right)), of(value.first));
    case 'limit':
      return limit(context, value);
    case 'lookup': {
      const table = nodeOperand(segment, value.table);
      return terms.scalar(`lookup ${table}`, [of(value.x)], (lane, x) =>
        lane.target.runtime.lookup(x, lane.operand(table)),
      );
    }
    case 'inside': {
      const x = of(value.x);
      return terms.and(terms.apply('>=', x, of(value.low)), terms.apply('<=', x, of(value.high)));
    }
    case 'bit':
      throw new Error('a fast path cannot compute DECODE');
  }
}
