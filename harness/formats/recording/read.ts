// Reads a recording in whichever of the formats its text shows.
import type { Source } from '../../core/location.ts';
import type { Problems } from '../../core/syntax/text/problems.ts';
import { plainText } from '../table/table.ts';
import { readDelimited } from './delimited.ts';
import { isLvm, readLvm } from './lvm.ts';
import type { Recording, RecordingOptions } from './recording.ts';

/** Gives undefined if it has no rows that can be read. `problems` then says why. */
export function readRecording(source: Source, options: RecordingOptions, problems: Problems): Recording | undefined {
  const plain = { file: source.file, text: plainText(source) };
  return (isLvm(plain.text) ? readLvm : readDelimited)(plain, options, problems);
}
