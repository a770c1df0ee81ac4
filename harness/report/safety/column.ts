// Stacks wrapped text in a drawing, from the top down. SVG does not wrap text by itself.
import { shorten } from '../../analysis/wording.ts';
import type { Markup } from '../markup.ts';
import { label, textWidth, type LabelStyle } from '../plot/canvas.ts';

const LINE_HEIGHT = 1.35;
const MAX_LINES = 6;

export class Column {
  readonly shapes: Markup[] = [];
  /** Where the next thing goes. */
  y: number;
  readonly #right: number;

  constructor(top: number, right: number) {
    this.y = top;
    this.#right = right;
  }

  write(text: string, x: number, { size = 12, ...style }: LabelStyle = {}, right = this.#right): void {
    for (const line of wrap(text, Math.floor((right - x) / textWidth('x', size)))) {
      this.shapes.push(label(line, x, this.y + size, { size, ...style }));
      this.y += size * LINE_HEIGHT;
    }
  }
}

/** A word that is longer than a line is broken, after a slash if it has one. */
function wrap(text: string, length: number): string[] {
  const pattern = new RegExp(`\\S.{0,${length - 1}}(?= |$)|\\S{1,${length - 1}}/|\\S{${length}}`, 'gu');
  return shorten(text.replace(/\s+/g, ' '), MAX_LINES * length).match(pattern) ?? [];
}
