// Splits a controller's output into answers, and keeps its last lines for error messages.
import { LinkFault } from '../link.ts';

/** The line with which a controller ends each answer. */
export const PROMPT = 'GetInput:';
const MAX_LINE = 2 ** 20;
const MAX_LINES = 10_000;
const MAX_CHARACTERS = 2 ** 22;
const TAIL = { characters: 2000, lines: 5, width: 200 };

/** Cuts what a controller prints into answers, in bounded memory. */
export class Output {
  #unfinished = '';
  #lines: string[] = [];
  #characters = 0;

  /**
   * Gives the answers that this text completes, without their prompts. @throws LinkFault if there is too much output.
   */
  take(text: string): string[][] {
    const answers: string[][] = [];
    const pieces = text.split('\n');
    pieces[0] = this.#unfinished + pieces[0]!;
    if (pieces.some(({ length }) => length > MAX_LINE))
      throw new LinkFault(`flooded its output with a line of more than ${MAX_LINE} characters`);
    this.#unfinished = pieces.pop()!;
    for (const piece of pieces) {
      if (piece.trim() === PROMPT) {
        answers.push(this.#lines);
        this.#lines = [];
        this.#characters = 0;
      } else this.#add(piece.endsWith('\r') ? piece.slice(0, -1) : piece);
    }
    return answers;
  }

  #add(line: string): void {
    this.#characters += line.length;
    if (this.#lines.push(line) > MAX_LINES)
      throw new LinkFault(`flooded its output with more than ${MAX_LINES} lines in one answer`);
    if (this.#characters > MAX_CHARACTERS)
      throw new LinkFault(`flooded its output with more than ${MAX_CHARACTERS} characters in one answer`);
  }
}

/** The last few lines of a stream. */
export class Tail {
  #text = '';

  add(text: string): void {
    this.#text = (this.#text + text).slice(-TAIL.characters);
  }

  /**
   * Lines are quoted, so that no control character reaches a terminal. A stack trace is dropped, as it would crowd out
   * its message.
   */
  toString(): string {
    return this.#text
      .split(/\r?\n/)
      .filter((line) => line.trim() !== '' && !/^\s+at /.test(line))
      .slice(-TAIL.lines)
      .map((line) => JSON.stringify(line.length > TAIL.width ? `${line.slice(0, TAIL.width)}…` : line))
      .join(', ');
  }
}
