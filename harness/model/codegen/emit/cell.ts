// Writes the code that loads, assigns and stores a cell. What a run assigns stays in locals until the run ends. Only
// then is a real change stored, and its readers queued.
import { hasOuterReaders, type LinkedCell, type Output, type Storage } from '../../schedule/kernel.ts';
import { FAILURE_MODE } from '../memory.ts';
import { countChange, enqueue, failureOf } from '../runtime/places.ts';
import { choose, type Code, select, when } from '../wasm/code.ts';
import { f64, i32, setBits, type Slot } from '../wasm/instructions.ts';
import { pinValue } from './probes.ts';
import type { NodeScope } from './scope.ts';

/** The code for one cell during one run. */
export interface CellCode {
  /** Goes at the start of the run. */
  readonly begin: Code;
  /** The value that readers see, which a failure may distort. */
  readonly seen: Code;
  /** The value under any failure. */
  readonly truth: Code;
  assign(value: Code): Code;
  /** Goes at the end of the run. If the value has changed, it stores it, queues its readers and runs `onChange`. */
  finish(onChange?: Code): Code;
}

/** Queues the other nodes that read an output. */
export function queueOuterReaders(scope: NodeScope, { outerReaders }: Output): Code {
  const { layout, runtime } = scope.target;
  if ('variable' in outerReaders) return runtime.queueReaders(scope.operand(outerReaders.variable), scope.node);
  return outerReaders.map(({ node, bits }) =>
    scope.locals.borrow('i32', (reader) => [
      reader.set(scope.operand(node)),
      enqueue(layout.regions, reader.get, scope.operand(bits)),
    ]),
  );
}

function commit(scope: NodeScope, { discrete, storage, output }: LinkedCell, value: Code, onChange?: Code): Code {
  if (!output || !storage) return [];
  const stored = scope.stored(discrete ? 'i32' : 'f64', storage);
  const isUnread = output.innerReaders === 0 && !hasOuterReaders(output);
  if (isUnread && onChange === undefined) return stored.set(value);
  return when((discrete ? i32 : f64).ne(value, stored.get), [
    stored.set(value),
    countChange(scope.target.options, scope.target.layout.regions, scope.addressOf(storage)),
    output.innerReaders === 0 ? [] : setBits(scope.mask, i32.of(output.innerReaders)),
    queueOuterReaders(scope, output),
    onChange ?? [],
  ]);
}

/**
 * While the variable is failed, an assignment goes to its true value, and readers see what the failure makes of that.
 */
function allowForFailure(scope: NodeScope, cell: CellCode, discrete: boolean, storage: Storage): CellCode {
  const type = discrete ? 'i32' : 'f64';
  const { mode, truth, amount } = failureOf(scope.target.layout.regions.failures, scope.addressOf(storage));
  const fromDouble = (value: Code) => (discrete ? i32.truncate(value) : value);
  const isMode = (wanted: number) => i32.eq(mode.get, i32.of(wanted));
  const distort = (value: Slot) => [
    truth.set(select(isMode(FAILURE_MODE.held), amount.get, discrete ? f64.fromSigned(value.get) : value.get)),
    value.set(fromDouble(select(isMode(FAILURE_MODE.offset), f64.add(truth.get, amount.get), amount.get))),
  ];
  return {
    ...cell,
    truth: choose(type, mode.get, fromDouble(truth.get), cell.seen),
    assign: (assigned) =>
      scope.locals.borrow(type, (value) => [
        value.set(assigned),
        when(mode.get, distort(value)),
        cell.assign(value.get),
      ]),
  };
}

/** A cell that the run cannot assign is read straight from memory. */
export function cellCodeOf(scope: NodeScope, linked: LinkedCell): CellCode {
  const { discrete, storage, output } = linked;
  const type = discrete ? 'i32' : 'f64';
  const stored = storage && scope.stored(type, storage);
  const value = stored && !output ? stored : scope.temporary(type);
  const cell: CellCode = {
    begin: stored && output?.needsOld ? value.set(stored.get) : [],
    seen: value.get,
    truth: value.get,
    assign: (assigned) => [value.set(assigned), pinValue(scope, value.get, discrete)],
    finish: (onChange) => commit(scope, linked, value.get, onChange),
  };
  return storage && output?.canFail ? allowForFailure(scope, cell, discrete, storage) : cell;
}
