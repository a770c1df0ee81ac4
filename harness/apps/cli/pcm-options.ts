// Defines the options that give the format of the PCM downlink, for the commands that send, record or read it.
import { InvalidArgumentError, type Command } from 'commander';
import { MAX_MINOR_FRAMES, MAX_PCM_WORDS } from '../../formats/wires/cell.ts';
import { SHUTTLE_FORMAT, type PcmFormat } from '../../formats/wires/pcm.ts';
import { numberBetween } from './arguments.ts';

export interface PcmOptions {
  readonly pcmWords: number;
  readonly pcmRate: number;
  readonly pcmFrames: number;
  readonly pcmSync: string;
}

const MAX_RATE = 1000;

export function definePcmOptions(command: Command): void {
  const { words, rate, frames, sync } = SHUTTLE_FORMAT;
  const whole = (least: number, most: number) => numberBetween(least, most, 'whole number');
  command
    .option('--pcm-words <n>', 'the 8-bit words in a minor frame of the downlink', whole(6, MAX_PCM_WORDS), words)
    .option('--pcm-rate <n>', 'the minor frames in a second', whole(1, MAX_RATE), rate)
    .option('--pcm-frames <n>', 'the minor frames in a major frame', whole(1, MAX_MINOR_FRAMES), frames)
    .option('--pcm-sync <hex>', 'the sync pattern', syncPattern, sync);
}

export function pcmFormatOf({ pcmWords, pcmRate, pcmFrames, pcmSync }: PcmOptions): PcmFormat {
  return { words: pcmWords, rate: pcmRate, frames: pcmFrames, sync: pcmSync };
}

function syncPattern(text: string): string {
  const digits = text.replace(/^0x|\s/gi, '').toUpperCase();
  if (/^(?:[\dA-F]{2}){2,4}$/.test(digits)) return digits;
  throw new InvalidArgumentError('Give 2 to 4 bytes in hexadecimal, as in FAF320.');
}
