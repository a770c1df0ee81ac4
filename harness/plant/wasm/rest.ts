// Finds the variables that can no longer change by themselves. A segment runs only when it is due or when one of its
// inputs changes, so a variable is at rest if nothing upstream of it is due.
import type { VariableId } from '../../model/check/variable.ts';
import { type CompiledPlant, WRITER } from '../../model/codegen/compiled.ts';
import { READER, SPOKES, TIMER, VARIABLE } from '../../model/codegen/memory.ts';
import { memoize } from '../../core/remember.ts';
import { NEVER } from '../../core/time.ts';
import type { Instance } from './instance.ts';
import type { Values } from './values.ts';

/** The compiled plant lists the readers of each variable. This is that table the other way round. */
const inputsOf = memoize(({ image, regions, writers }: CompiledPlant): VariableId[][] => {
  const view = new DataView(image.buffer, image.byteOffset);
  const inputs: VariableId[][] = [];
  for (let variable = 0; variable < writers.starts.length - 1; variable++) {
    const record = regions.variables + variable * VARIABLE.size;
    const end = view.getInt32(record + VARIABLE.readersEnd, true);
    for (let reader = view.getInt32(record + VARIABLE.firstReader, true); reader < end; reader += READER.size)
      (inputs[view.getInt32(reader + READER.node, true)] ??= []).push(variable);
  }
  return inputs;
});

/** The answers hold for the present cycle, once the plant has settled. */
export function restOf(instance: Instance, values: Values): (variable: VariableId) => boolean {
  const { compiled, memory } = instance;
  const { regions } = compiled;
  const dueNodes = membersOf(instance, regions.nodeWheel, regions.nodeWords);
  const timed = new Set<VariableId>();
  for (const timer of membersOf(instance, regions.timerWheel, regions.timerWords)) {
    const record = regions.timers + timer * TIMER.size;
    if (memory.integer(record + TIMER.due) < NEVER) timed.add(memory.integer(record + TIMER.variable));
  }

  const resting = new Set<VariableId>();
  return (start) => {
    const upstream = new Set([start]);
    for (const variable of upstream) {
      if (resting.has(variable)) continue;
      if (timed.has(variable) || values.isDrifting(variable)) return false;
      for (const writer of values.writersOf(variable)) {
        const node = writer(WRITER.node);
        if (dueNodes.has(node)) return false;
        for (const input of inputsOf(compiled)[node] ?? []) upstream.add(input);
      }
    }
    for (const variable of upstream) resting.add(variable);
    return true;
  };
}

/** Those that are on any spoke of a timing wheel. */
function membersOf({ memory }: Instance, wheel: number, words: number): Set<number> {
  const members = new Set<number>();
  const spokeBytes = words * 8;
  for (let offset = 0; offset < spokeBytes; offset += 4) {
    let bits = 0;
    for (let spoke = 0; spoke < SPOKES; spoke++) bits |= memory.integer(wheel + spoke * spokeBytes + offset);
    for (; bits !== 0; bits &= bits - 1) members.add(offset * 8 + 31 - Math.clz32(bits & -bits));
  }
  return members;
}
