// Builds the minor frames of a PCM downlink, and finds them again in a stream. A word is 8 bits. Each minor frame
// starts with the sync pattern, and then one word that counts the frames of the major frame from 0.
import type { Places } from './cell.ts';
import { writeField } from './field.ts';

export interface PcmFormat {
  /** The words in a minor frame, with the sync pattern and the count. */
  readonly words: number;
  /** The minor frames in a second. */
  readonly rate: number;
  /** The minor frames in a major frame. */
  readonly frames: number;
  /** In hexadecimal. */
  readonly sync: string;
}

export const SHUTTLE_FORMAT: PcmFormat = { words: 160, rate: 100, frames: 100, sync: 'FAF320' };

export function countWordOf({ sync }: PcmFormat): number {
  return sync.length / 2;
}

/** Says why a place does not exist in frames of this format. Undefined if it does. */
export function whyNotInFrame({ word, words, every }: Places['pcm'], format: PcmFormat): string | undefined {
  const first = countWordOf(format) + 1;
  if (word < first) return `the sync pattern and the count take the words 0 to ${first - 1}`;
  if (word + words > format.words) return `the last word of a minor frame is ${format.words - 1}`;
  return format.frames % every === 0 ? undefined : `${every} does not divide a major frame of ${format.frames}`;
}

/** Lists the places that each minor frame carries, by its count. */
export function commutate<Place extends Places['pcm']>(places: readonly Place[], { frames }: PcmFormat): Place[][] {
  return Array.from({ length: frames }, (_, count) => places.filter(({ every, frame }) => count % every === frame));
}

/** A word that carries nothing is 0. */
export function minorFrame<Place extends Places['pcm']>(
  format: PcmFormat,
  count: number,
  places: readonly Place[],
  valueOf: (place: Place) => number,
): Buffer {
  const frame = Buffer.allocUnsafe(format.words).fill(0);
  frame[frame.write(format.sync, 'hex')] = count;
  for (const place of places) writeField(place.field, valueOf(place), frame, place.word);
  return frame;
}

/** Gives a frame's count, or undefined if it does not start as a minor frame of this format does. */
export function countOfFrame(frame: Buffer, format: PcmFormat): number | undefined {
  const at = countWordOf(format);
  const isFrame = frame.length === format.words && frame.toString('hex', 0, at) === format.sync.toLowerCase();
  return isFrame && frame[at]! < format.frames ? frame[at] : undefined;
}

/**
 * Finds the whole minor frames of a stream, which may start or break off anywhere. Data can look like the sync pattern,
 * so a frame counts only if the pattern follows it again, or the stream ends with it.
 */
export function* framesIn(stream: Buffer, format: PcmFormat): Generator<{ frame: Buffer; count: number }> {
  const sync = Buffer.from(format.sync, 'hex');
  for (let at = stream.indexOf(sync); at >= 0; at = stream.indexOf(sync, at)) {
    const end = at + format.words;
    const [frame, next] = [stream.subarray(at, end), stream.subarray(end, end + sync.length)];
    const count = next.equals(sync.subarray(0, next.length)) ? countOfFrame(frame, format) : undefined;
    if (count !== undefined) yield { frame, count };
    at = count === undefined ? at + 1 : end;
  }
}
