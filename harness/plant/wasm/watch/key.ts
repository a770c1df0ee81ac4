// Writes the code with which a watch notes the values that decide it, so that it is skipped until one changes.
import { HEADER, KEY, WATCH } from '../../../model/codegen/memory.ts';
import { type Code, when } from '../../../model/codegen/wasm/code.ts';
import { i32, i64, plus } from '../../../model/codegen/wasm/instructions.ts';
import { emitIsOn, type WatchScope } from './formula.ts';
import { leavesOf } from './leaves.ts';
import type { ConditionIR, FormulaIR } from './lower.ts';

/** The places of the variables among these, unless one of them can change while no variable's cell does. */
function placesOfKeys(leaves: readonly FormulaIR[]): number[] {
  if (leaves.some((leaf) => leaf.kind === 'builtin' || (leaf.kind === 'variable' && leaf.actual))) return [];
  return leaves.flatMap((leaf) => (leaf.kind === 'variable' ? [leaf.place] : []));
}

/** Chains the keys and notes their values. With none, the first key is one that never matches. */
function keyOn({ record }: WatchScope, places: readonly number[]): Code {
  const firstAddress = i32.at(record, WATCH.key + KEY.address);
  if (places[0] === undefined)
    return [firstAddress.set(i32.of(HEADER.cycle)), i64.at(record, WATCH.key + KEY.value).set(i64.of(-1))];
  const keys = [WATCH.key, ...places.slice(1).map((place) => place - KEY.address)];
  return [
    firstAddress.set(i32.at(record, places[0]).get),
    keys.map((key, index) => {
      const next = keys[index + 1];
      return [
        i64.at(record, key + KEY.value).set(i64.at(i32.at(record, key + KEY.address).get).get),
        i32.at(record, key + KEY.next).set(next === undefined ? i32.of(0) : plus(record, next)),
      ];
    }),
  ];
}

/**
 * A watch's keys are the variables that decide it: a state that it starts with, if that is enough, or else all that it
 * reads. Until one of them changes, the module passes the watch by.
 */
export function emitKeys(scope: WatchScope, root: ConditionIR): Code {
  const keyOnAll = keyOn(scope, placesOfKeys(leavesOf(root)));
  if (root.kind !== 'and' && root.kind !== 'or') return keyOnAll;
  const [first] = root.operands;
  const test = first?.kind === 'not' ? first.operand : first;
  if (test?.kind !== 'state') return keyOnAll;
  const decidesWhenOn = (test.on === (test === first)) === (root.kind === 'or');
  const decides = i32.eq(emitIsOn(scope, test.subject), i32.of(Number(decidesWhenOn)));
  return when(decides, keyOn(scope, placesOfKeys(leavesOf(test))), keyOnAll);
}
