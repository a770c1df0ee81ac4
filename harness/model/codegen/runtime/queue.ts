// Writes the queue. It is a bit set of nodes, which are numbered by level, and the plant settles by running the lowest
// one until none is left. So a node runs after all that it reads, unless they are in one feedback loop.
import { MAX_RUNS_PER_SETTLING } from '../../../core/limits.ts';
import { branch, type Code, loop, repeatWhile, when } from '../wasm/code.ts';
import { f64, i32, i64, increase, times } from '../wasm/instructions.ts';
import type { Callable, ModuleBuilder, Signature } from '../wasm/module.ts';
import { HEADER, type Regions, NODE } from '../memory.ts';
import { cycle, enqueue, headerDouble, nodeField, putOnWheel, nodeWheel } from './places.ts';

/**
 * A node's function takes `(frame, mask, cycle, node)`. It returns the word of the queue to go on from, or `SAME_WORD`.
 */
export const NODE_SIGNATURE: Signature = { params: ['i32', 'i32', 'i32', 'i32'], result: 'i32' };

/** What a node's function returns if it has queued no earlier node. */
export const SAME_WORD = i32.of(-1);

/** The lowest member in a word of a bit set, given the number of that word and its bits. */
export const lowestMember = (word: Code, bits: Code): Code =>
  i32.add(times(word, 64), i32.wrap(i64.trailingZeros(bits)));
/** The bits of a word, with the lowest that is set cleared. */
export const withoutLowest = (bits: Code): Code => i64.and(bits, i64.sub(bits, i64.of(1)));
/** Whether a word has any bit set. */
export const anyIn = (bits: Code): Code => i64.ne(bits, i64.of(0));

/** Exports `enqueue`, `scheduleNode` and `settle`, and returns the last. */
export function defineQueue(module: ModuleBuilder, regions: Regions): Callable {
  module.export('enqueue', { params: ['i32', 'i32'] }, (locals) =>
    enqueue(regions, locals.parameter(0).get, locals.parameter(1).get),
  );
  module.export('scheduleNode', { params: ['i32', 'i32'] }, (locals) =>
    putOnWheel(locals, nodeWheel(regions), locals.parameter(0).get, locals.parameter(1).get, cycle.get),
  );

  return module.export('settle', { params: [] }, (locals) => {
    const [word, node, mask, rewind] = [locals.add('i32'), locals.add('i32'), locals.add('i32'), locals.add('i32')];
    const bits = locals.add('i64');
    const queued = i64.at(times(word.get, 8), regions.queue);
    const field = (offset: number) => nodeField(regions, node.get, offset);
    const settling = headerDouble(HEADER.settling);
    return [
      settling.set(f64.add(settling.get, f64.of(MAX_RUNS_PER_SETTLING))),
      repeatWhile(i32.lt(word.get, i32.of(regions.nodeWords)), [
        loop((again) =>
          when(anyIn(bits.tee(queued.get)), [
            node.set(lowestMember(word.get, bits.get)),
            queued.set(withoutLowest(bits.get)),
            mask.set(field(NODE.mask).get),
            field(NODE.mask).set(i32.of(0)),
            rewind.set(
              module.callTabulated(
                NODE_SIGNATURE,
                field(NODE.code).get,
                field(NODE.frame).get,
                mask.get,
                cycle.get,
                node.get,
              ),
            ),
            when(i32.ne(rewind.get, SAME_WORD), word.set(rewind.get)),
            branch(again),
          ]),
        ),
        increase(word),
      ]),
    ];
  });
}
