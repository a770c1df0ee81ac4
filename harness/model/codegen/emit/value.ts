// Writes the code for each kind of value of the IR. A continuous value is an `f64`, and a discrete an `i32` that is 1
// or 0.
import { claimMemory } from '../../../core/memory.ts';
import type { Comparison } from '../../check/plant.ts';
import type { ArrayElement, ChainOperator, Value } from '../../lower/ir.ts';
import { CLOCK, TRAP } from '../memory.ts';
import { isHostFunction } from '../runtime/host.ts';
import { secondsOf } from '../runtime/places.ts';
import { choose, type Code, select, when } from '../wasm/code.ts';
import { f64, i32, i64, plus, times } from '../wasm/instructions.ts';
import type { Run } from './run.ts';

type ValueOf<Kind> = Extract<Value, { kind: Kind }>;
type Binary = (left: Code, right: Code) => Code;

const COMPARISONS: Record<Comparison, Binary> = {
  '<': f64.lt,
  '<=': f64.le,
  '=': f64.eq,
  '!=': f64.ne,
  '>=': f64.ge,
  '>': f64.gt,
};

/** The instruction for each operator. A power has none. */
export const OPERATORS: Record<Exclude<ChainOperator, '**'>, Binary> = {
  '+': f64.add,
  '-': f64.sub,
  '*': f64.mul,
  '/': f64.div,
  and: i32.and,
  or: i32.or,
  same: i32.eq,
  differs: i32.xor,
};

/** A double holds whole numbers exactly up to this bit. */
export const HIGHEST_BIT = 52;

/** The address of an element. An index that is out of bounds traps. */
export function emitAddress(run: Run, { address, indexed }: ArrayElement): Code {
  const { scope } = run;
  if (!indexed) return run.operand(address);
  return indexed.indices.reduce((sum: Code, { value, bound, stride }) => {
    const offset = scope.locals.borrow('f64', (index) => [
      index.set(emitValue(run, value)),
      when(
        i32.isZero(i32.and(f64.ge(index.get, f64.of(1)), f64.lt(index.get, f64.of(bound + 1)))),
        run.trap(TRAP.index, index.get, run.operand(indexed.array)),
      ),
      times(plus(i32.truncate(index.get), -1), stride * 8),
    ]);
    return i32.add(sum, offset);
  }, run.operand(address));
}

/** Evaluates the values in order into locals, for code that needs each more than once. */
function withValues(run: Run, values: readonly Value[], use: (...held: Code[]) => Code, held: Code[] = []): Code {
  const next = values[held.length];
  if (!next) return use(...held);
  return run.scope.locals.borrow('f64', (local) => [
    local.set(emitValue(run, next)),
    withValues(run, values, use, [...held, local.get]),
  ]);
}

/** The low 32 bits of the whole part, however large that is. */
function lowBits(value: Code): Code {
  const high = f64.mul(f64.truncate(f64.mul(value, f64.of(2 ** -32))), f64.of(2 ** 32));
  return i32.wrap(i64.truncate(f64.sub(value, high)));
}

/** Gives NaN if an argument is not finite, so that storing the result is still an error. */
function bitwise(run: Run, args: readonly Value[], operate: Binary): Code {
  return withValues(run, args, (left, right) => {
    const zero = f64.mul(f64.mul(left, f64.of(0)), right);
    return f64.add(f64.fromUnsigned(operate(lowBits(left), lowBits(right))), zero);
  });
}

const BITWISE = { BAND: i32.and, BOR: i32.or, BXOR: i32.xor };
const UNARY = { ABS: f64.abs, SQRT: f64.sqrt, INT: f64.truncate };
const EXTREMES = { MIN: f64.min, MAX: f64.max };

function emitCall(run: Run, { name, args }: ValueOf<'call'>): Code {
  const values = () => args.map((arg) => emitValue(run, arg));
  if (isHostFunction(name)) return run.scope.target.runtime.host[name](...values());
  switch (name) {
    case 'CLAMP':
      // NaN fails both tests and comes through, so that storing it is still an error.
      return withValues(run, args, (x, low, high) => select(f64.lt(x, low), low, select(f64.gt(x, high), high, x)));
    case 'BAND':
    case 'BOR':
    case 'BXOR':
      return bitwise(run, args, BITWISE[name]);
    case 'ABS':
    case 'SQRT':
    case 'INT':
      return UNARY[name](values());
    case 'MIN':
    case 'MAX':
      return values().reduce((left, right) => EXTREMES[name](left, right));
  }
}

function emitClock(run: Run, { reading }: ValueOf<'clock'>): Code {
  const { now, target } = run.scope;
  const lastRun = run.clock(CLOCK.lastRun).get;
  switch (reading) {
    case 'hasRun':
      return i32.ge(lastRun, i32.of(0));
    case 'timeHasPassed':
      return i32.ne(lastRun, now);
    case 'elapsed': {
      // Usually one `T` has passed, whose seconds are known without a division.
      const cycles = i32.sub(now, lastRun);
      const seconds = secondsOf(cycles, target.options.timebase.cycleMicroseconds);
      return choose('f64', i32.eq(cycles, run.period('cycles')), run.period('seconds'), seconds);
    }
  }
}

/** Leaves the value on the stack. */
export function emitValue(run: Run, value: Value): Code {
  claimMemory();
  const { runtime } = run.scope.target;
  switch (value.kind) {
    case 'cell':
      return run.cell(value.cell).seen;
    case 'number':
      return run.operand(value.operand);
    case 'literal':
      return f64.of(value.value);
    case 'clock':
      return emitClock(run, value);
    case 'likely':
    case 'conservative':
      return emitValue(run, value.operand);
    case 'state':
      return i32.of(Number(value.on));
    case 'element':
      return f64.at(emitAddress(run, value)).get;
    case 'negate':
      return f64.negate(emitValue(run, value.operand));
    case 'not':
      return i32.xor(emitValue(run, value.operand), i32.of(1));
    case 'square':
      return withValues(run, [value.operand], (base) => f64.mul(base, base));
    case 'chain':
      return value.rest.reduce(
        (left, [operator, right]) =>
          (operator === '**' ? runtime.host.power : OPERATORS[operator])(left, emitValue(run, right)),
        emitValue(run, value.first),
      );
    case 'compare':
      return COMPARISONS[value.operator](emitValue(run, value.left), emitValue(run, value.right));
    case 'switch':
      // A choice between constants needs no branch, which a processor might guess wrong.
      if (value.on.kind === 'number' && value.off.kind === 'number') {
        const [on, off] = [f64.toBits(emitValue(run, value.on)), f64.toBits(emitValue(run, value.off))];
        return f64.fromBits(select(emitValue(run, value.test), on, off));
      }
      return choose(
        value.discrete ? 'i32' : 'f64',
        emitValue(run, value.test),
        emitValue(run, value.on),
        emitValue(run, value.off),
      );
    case 'call':
      return emitCall(run, value);
    case 'pseudoMin':
    case 'pseudoMax':
      return f64[value.kind](emitValue(run, value.first), ...value.others.map((other) => emitValue(run, other)));
    case 'limit': {
      const x = emitValue(run, value.x);
      const raised = value.low ? f64.pseudoMax(x, emitValue(run, value.low)) : x;
      return value.high ? f64.pseudoMin(raised, emitValue(run, value.high)) : raised;
    }
    case 'lookup':
      return runtime.lookup(emitValue(run, value.x), run.operand(value.table));
    case 'inside':
      return withValues(run, [value.x, value.low, value.high], (x, low, high) =>
        i32.and(f64.ge(x, low), f64.le(x, high)),
      );
    case 'bit':
      return withValues(run, [value.bit, value.word], (bit, word) => [
        when(
          i32.isZero(i32.and(f64.ge(bit, f64.of(0)), f64.lt(bit, f64.of(HIGHEST_BIT + 1)))),
          run.trap(TRAP.bit, bit),
        ),
        i32.and(i32.wrap(i64.shiftRight(i64.truncate(run.finite(word)), i64.truncate(bit))), i32.of(1)),
      ]);
  }
}
