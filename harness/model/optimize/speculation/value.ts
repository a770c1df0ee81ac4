import { at } from '../../../core/at.ts';
import type { HostName } from '../../codegen/runtime/host.ts';
import { isBitwise, isInstruction } from '../../schedule/parts.ts';
import type { ChainOperator, Value } from '../../schedule/shape.ts';
import type { Forecast } from './forecast.ts';
import type { Term, Terms } from './terms.ts';

const callHost = (terms: Terms, name: HostName, args: Term[]) =>
  terms.scalar(name, args, (lane, codes) => lane.target.runtime.host[name](...codes), false);

function link(terms: Terms, operator: ChainOperator, left: Term, right: Term): Term {
  if (operator === '**') return callHost(terms, 'power', [left, right]);
  if (operator === 'same') return terms.not(terms.differs(left, right));
  if (operator === 'and' || operator === 'or' || operator === 'differs') return terms[operator](left, right);
  return terms.apply(operator, left, right);
}

function call(terms: Terms, name: Extract<Value, { kind: 'call' }>['name'], args: Term[]): Term {
  if (isBitwise(name)) throw new Error(`${name} cannot be foreseen`);
  if (!isInstruction(name)) return callHost(terms, name, args);
  if (name === 'MIN' || name === 'MAX') return args.reduce((left, right) => terms.apply(name, left, right));
  if (name !== 'CLAMP') return terms.apply(name, ...args);
  const [x, low, high] = [at(args, 0), at(args, 1), at(args, 2)];
  return terms.select(terms.apply('<', x, low), low, terms.apply('quickMin', x, high));
}

/** The value as a term, given the terms of its cells. */
export function termOf(forecast: Forecast, value: Value, cell: (number: number) => Term): Term {
  const { terms } = forecast;
  const of = (part: Value) => termOf(forecast, part, cell);
  switch (value.kind) {
    case 'cell':
      return cell(value.cell);
    case 'number':
      return forecast.number(value.operand);
    case 'state':
      return value.on ? terms.on : terms.off;
    case 'element':
      return terms.load({ address: value.address });
    case 'negate':
      return terms.apply('negate', of(value.operand));
    case 'not':
      return terms.not(of(value.operand));
    case 'square': {
      const base = of(value.operand);
      return terms.apply('*', base, base);
    }
    case 'chain':
      return value.rest.reduce((left, [operator, right]) => link(terms, operator, left, of(right)), of(value.first));
    case 'compare':
      return terms.apply(value.operator, of(value.left), of(value.right));
    case 'switch':
      return terms.select(of(value.test), of(value.on), of(value.off));
    case 'call':
      return call(terms, value.name, value.args.map(of));
    case 'quickMin':
    case 'quickMax':
      return value.others.reduce((left, right) => terms.apply(value.kind, left, of(right)), of(value.first));
    case 'lookup':
      return terms.scalar(`lookup ${value.table}`, [of(value.x)], (lane, x) =>
        lane.target.runtime.lookup(x, lane.operand(value.table)),
      );
    case 'inside': {
      const x = of(value.x);
      return terms.and(terms.apply('>=', x, of(value.low)), terms.apply('<=', x, of(value.high)));
    }
    case 'bit':
      throw new Error('DECODE cannot be foreseen');
  }
}
