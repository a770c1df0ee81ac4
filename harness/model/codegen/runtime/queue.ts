import { MAX_RUNS_PER_SETTLING } from '../../../core/limits.ts';
import { branch, type Code, loop, repeatWhile, when } from '../wasm/code.ts';
import { f64, i32, i64, increase, type Slot, times, v128 } from '../wasm/instructions.ts';
import type { Callable, ModuleBuilder, Signature } from '../wasm/module.ts';
import { HEADER, type Regions, NODE } from '../memory.ts';
import { cycle, enqueue, headerDouble, putOnWheel, nodeWheel } from './places.ts';

/** `(frame, mask, cycle, node)`. It returns the word of the queue to go on from, or `SAME_WORD`. */
export const NODE_SIGNATURE: Signature = { params: ['i32', 'i32', 'i32', 'i32'], result: 'i32' };

export const SAME_WORD = i32.of(-1);

export const lowestMember = (word: Code, bits: Code): Code =>
  i32.add(times(word, 64), i32.wrap(i64.trailingZeros(bits)));
export const withoutLowest = (bits: Code): Code => i64.and(bits, i64.sub(bits, i64.of(1)));
export const anyIn = (bits: Code): Code => i64.ne(bits, i64.of(0));

const STRIDE = 8;

/** Its last look may go past the queue's end, where whatever it sees does no harm. */
function skipEmptyWords({ queue, nodeWords }: Regions, word: Slot): Code {
  const stretch = Array.from({ length: STRIDE / 2 }, (_, index) => v128.at(times(word.get, 8), queue + 16 * index).get);
  const isEmpty = v128.isZero(stretch.reduce((left, right) => v128.or(left, right)));
  return when(
    i32.isZero(i32.and(word.get, i32.of(STRIDE - 1))),
    repeatWhile(i32.and(isEmpty, i32.lt(word.get, i32.of(nodeWords))), increase(word, STRIDE)),
  );
}

/** Returns `settle`, which runs the first queued node until the queue is empty. */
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
    const field = (offset: number) => i32.at(times(node.get, NODE.size), regions.nodes + offset);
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
        regions.nodeWords < 2 * STRIDE ? [] : skipEmptyWords(regions, word),
      ]),
    ];
  });
}
