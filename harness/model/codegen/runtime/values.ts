// Writes the functions that change a variable from outside its segments, and the function behind `LOOKUP`.
import { block, branchIf, choose, type Code, leaveWith, loop, repeatWhile, when } from '../wasm/code.ts';
import { f64, i32, increase, plus, times } from '../wasm/instructions.ts';
import type { Callable, ModuleBuilder } from '../wasm/module.ts';
import { FAILURE_MODE, READER, type Regions, VARIABLE } from '../memory.ts';
import type { BuildOptions } from '../../options.ts';
import { countChange, enqueue, failureOf } from './places.ts';

/** The runtime's functions for variables. */
export interface ValueFunctions {
  /** `(variable, node)`: queues the variable's readers in every other node. */
  readonly queueReaders: Callable;
  /** `(variable, value)`: sets the true value. Readers see what any failure makes of it, and are queued. */
  readonly assign: Callable;
}

/** Of these, `assign` is exported too. */
export function defineValueFunctions(module: ModuleBuilder, regions: Regions, options: BuildOptions): ValueFunctions {
  const field = (variable: Code, offset: number) =>
    i32.at(times(variable, VARIABLE.size), regions.variables + offset).get;

  const queueReaders = module.define('queueReaders', { params: ['i32', 'i32'] }, (locals) => {
    const [variable, except] = [locals.parameter(0), locals.parameter(1)];
    const [reader, node] = [locals.add('i32'), locals.add('i32')];
    return [
      reader.set(field(variable.get, VARIABLE.firstReader)),
      repeatWhile(i32.ne(reader.get, field(variable.get, VARIABLE.readersEnd)), [
        when(
          i32.ne(node.tee(i32.at(reader.get, READER.node).get), except.get),
          enqueue(regions, node.get, i32.at(reader.get, READER.bits).get),
        ),
        increase(reader, READER.size),
      ]),
    ];
  });

  const assign = module.export('assign', { params: ['i32', 'f64'] }, (locals) => {
    const [variable, value] = [locals.parameter(0), locals.parameter(1)];
    const [address, mode] = [locals.add('i32'), locals.add('i32')];
    const failure = failureOf(regions.failures, address.get);
    const discrete = field(variable.get, VARIABLE.discrete);
    const seen = choose('f64', discrete, f64.fromSigned(i32.at(address.get).get), f64.at(address.get).get);
    return [
      address.set(field(variable.get, VARIABLE.address)),
      when(mode.tee(failure.mode.get), [
        when(i32.ne(mode.get, i32.of(FAILURE_MODE.held)), failure.truth.set(value.get)),
        value.set(
          choose(
            'f64',
            i32.eq(mode.get, i32.of(FAILURE_MODE.offset)),
            f64.add(value.get, failure.amount.get),
            failure.amount.get,
          ),
        ),
      ]),
      when(f64.eq(seen, value.get), leaveWith()),
      when(discrete, i32.at(address.get).set(i32.truncate(value.get)), f64.at(address.get).set(value.get)),
      countChange(options, regions, address.get),
      queueReaders(variable.get, i32.of(-1)),
    ];
  });

  return { queueReaders, assign };
}

/** The function interpolates in a table, and is level beyond its ends. For NaN it gives NaN. */
export function defineLookup(module: ModuleBuilder): Callable {
  return module.define('lookup', { params: ['f64', 'i32'], result: 'f64' }, (locals) => {
    const [x, table] = [locals.parameter(0), locals.parameter(1)];
    const [point, last] = [locals.add('i32'), locals.add('i32')];
    const [x0, y0, x1, y1] = [
      f64.at(point.get).get,
      f64.at(point.get, 8).get,
      f64.at(point.get, 16).get,
      f64.at(point.get, 24).get,
    ];
    return [
      last.set(plus(i32.add(table.get, times(i32.truncate(f64.at(table.get).get), 16)), -8)),
      point.set(plus(table.get, 8)),
      when(f64.ne(x.get, x.get), leaveWith(x.get)),
      when(f64.le(x.get, x0), leaveWith(y0)),
      block((found) =>
        loop((next) => [
          when(i32.eq(point.get, last.get), leaveWith(y0)),
          branchIf(found, f64.lt(x.get, x1)),
          branchIf(next, point.tee(plus(point.get, 16))),
        ]),
      ),
      f64.add(y0, f64.div(f64.mul(f64.sub(y1, y0), f64.sub(x.get, x0)), f64.sub(x1, x0))),
    ];
  });
}
