// Measures and pads text by the columns that it takes in a terminal, where a Chinese character takes two and an accent none.
import { createRequire } from 'node:module';
import type * as StringWidth from 'string-width';
import { once } from '../../core/remember.ts';

/** string-width builds its Unicode tables as it loads, which would slow every command. Plain ASCII does not need them. */
const library = once(() => (createRequire(import.meta.url)('string-width') as typeof StringWidth).default);

export function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : library()(text);
}

export function alignLeft(text: string, width: number): string {
  return text + padding(text, width);
}

export function alignRight(text: string, width: number): string {
  return padding(text, width) + text;
}

function padding(text: string, width: number): string {
  return ' '.repeat(Math.max(0, width - widthOf(text)));
}
