// Makes a plant's PCM frames as simulated time passes, for the live downlink and for recordings.
import { UsageError } from '../../core/usage-error.ts';
import { TICKS_PER_SECOND, type Stamped } from '../../formats/wires/chapter10.ts';
import { commutate, minorFrame, whyNotInFrame, type PcmFormat } from '../../formats/wires/pcm.ts';
import type { Variable } from '../../model/check/variable.ts';
import { wireMapOf, type Point, type WireMap } from '../../model/check/wire-map.ts';
import type { Read } from './served-plant.ts';

export class Downlink {
  readonly map: WireMap<'pcm'>;
  readonly #format: PcmFormat;
  readonly #carried: readonly (readonly Point<'pcm'>[])[];

  /** @throws UsageError if a variable's place is not in frames of this format. */
  constructor(variables: readonly Variable[], format: PcmFormat) {
    this.map = wireMapOf('pcm', variables);
    this.#format = format;
    for (const point of this.map.points) {
      const { name, pcm, declaredAt } = point.variable;
      const cause = whyNotInFrame(point, format);
      if (cause)
        throw new UsageError(
          `${declaredAt.file}:${declaredAt.line}: ${name} cannot be at \`${pcm}\`: ${cause}.`,
          'Move it, or give the format with --pcm-words, --pcm-frames and --pcm-sync.',
        );
    }
    this.#carried = commutate(this.map.points, format);
  }

  /** Gives the frames that start from one time up to another, in ticks, while the plant has these values. */
  *frames(from: number, until: number, read: Read): Generator<Stamped> {
    const { points, failures } = this.map;
    if (points.length === 0 || failures.some(({ id }) => read(id) !== 0)) return;
    const { rate, frames } = this.#format;
    const ticksOf = (index: number) => Math.floor((index * TICKS_PER_SECOND) / rate);
    for (let index = Math.floor((from / TICKS_PER_SECOND) * rate); ticksOf(index) < until; index++) {
      if (ticksOf(index) < from) continue;
      const count = index % frames;
      yield {
        ticks: ticksOf(index),
        bytes: minorFrame(this.#format, count, this.#carried[count]!, ({ id }) => read(id)),
      };
    }
  }
}
