import { choose, type Code, when } from '../wasm/code.ts';
import { f64, i32, setBits, type Slot } from '../wasm/instructions.ts';
import { FAILURE_MODE } from '../memory.ts';
import { type Cell, isReadOutside, type Output } from '../../schedule/shape.ts';
import { countChange, enqueue, failureOf } from '../runtime/places.ts';
import { pinValue } from './probes.ts';
import type { NodeScope } from './scope.ts';

/** One cell during one run. What a run assigns stays in locals until its end, when only real changes are stored. */
export interface LiveCell {
  readonly discrete: boolean;
  readonly begin: Code;
  readonly seen: Code;
  readonly truth: Code;
  assign(value: Code): Code;
  /** Stores the value if it has changed, queues its readers, and then runs `onChange`. */
  finish(onChange?: Code): Code;
}

export function wakeOutside(scope: NodeScope, { outside }: Output): Code {
  const { layout, runtime } = scope.target;
  if ('variable' in outside) return runtime.wakeReaders(scope.operand(outside.variable), scope.node);
  return outside.map(({ node, bits }) =>
    scope.locals.borrow('i32', (reader) => [
      reader.set(scope.operand(node)),
      enqueue(layout.regions, reader.get, scope.operand(bits)),
    ]),
  );
}

function commit(
  scope: NodeScope,
  { discrete, home, output }: Cell,
  value: Code,
  stored: Slot,
  onChange: Code | undefined,
): Code {
  if (!output || !home) return [];
  const unread = output.inside === 0 && !isReadOutside(output);
  if (unread && onChange === undefined) return stored.set(value);
  return when((discrete ? i32 : f64).ne(value, stored.get), [
    stored.set(value),
    countChange(scope.target.options, scope.target.layout.regions, scope.addressOf(home)),
    output.inside === 0 ? [] : setBits(scope.mask, i32.of(output.inside)),
    wakeOutside(scope, output),
    onChange ?? [],
  ]);
}

function allowForFailure(scope: NodeScope, cell: LiveCell, home: NonNullable<Cell['home']>): LiveCell {
  const type = cell.discrete ? 'i32' : 'f64';
  const record = failureOf(scope.target.layout.regions.failures, scope.addressOf(home));
  const [mode, truth] = [scope.variable('i32'), scope.variable(type)];
  const fromDouble = (value: Code) => (cell.discrete ? i32.truncate(value) : value);
  const isMode = (wanted: number) => i32.eq(mode.get, i32.of(wanted));
  const amount = fromDouble(record.amount.get);
  const failed = cell.discrete
    ? amount
    : choose('f64', isMode(FAILURE_MODE.offset), f64.add(truth.get, amount), amount);
  return {
    discrete: cell.discrete,
    begin: [cell.begin, truth.set(choose(type, mode.tee(record.mode.get), fromDouble(record.truth.get), cell.seen))],
    seen: cell.seen,
    truth: truth.get,
    assign: (value) => [
      truth.set(value),
      when(isMode(FAILURE_MODE.held), truth.set(amount)),
      cell.assign(choose(type, mode.get, failed, truth.get)),
    ],
    finish: (onChange) => [
      when(mode.get, record.truth.set(cell.discrete ? f64.fromSigned(truth.get) : truth.get)),
      cell.finish(onChange),
    ],
  };
}

export function liveCell(scope: NodeScope, shaped: Cell): LiveCell {
  const { discrete, home, output } = shaped;
  const type = discrete ? 'i32' : 'f64';
  const stored = home && scope.stored(type, home);
  const value = stored && !output ? stored : scope.variable(type);
  const cell: LiveCell = {
    discrete,
    begin: stored && output?.kept ? value.set(stored.get) : [],
    seen: value.get,
    truth: value.get,
    assign: (assigned) => [value.set(assigned), pinValue(scope, value.get, discrete)],
    finish: (onChange) => (stored ? commit(scope, shaped, value.get, stored, onChange) : []),
  };
  return scope.faulted && home && output?.canFail ? allowForFailure(scope, cell, home) : cell;
}
