// Emits the code that records a watch's keys. The module skips a watch until one of its key variables changes.
import { HEADER, KEY, WATCH } from '../../../model/codegen/memory.ts';
import { type Code, when } from '../../../model/codegen/wasm/code.ts';
import { i32, i64, plus } from '../../../model/codegen/wasm/instructions.ts';
import { emitIsOn, type WatchScope } from './formula.ts';
import { leavesOf } from './leaves.ts';
import type { ConditionIR, FormulaIR } from './lower.ts';

/**
 * Gives the places of the variables among `leaves`. It gives none if a clock or a true value is read, as those change
 * unseen.
 */
function placesOfKeys(leaves: readonly FormulaIR[]): number[] {
  if (leaves.some((leaf) => leaf.kind === 'builtin' || (leaf.kind === 'variable' && leaf.actual))) return [];
  return leaves.flatMap((leaf) => (leaf.kind === 'variable' ? [leaf.place] : []));
}

/**
 * Links the keys into a list, and stores their values. With no keys, it stores one that never matches, so the watch is
 * never skipped.
 */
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
 * If the condition starts with a test of a state that decides it alone, that is the only key. Otherwise every variable
 * that it reads is one.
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
