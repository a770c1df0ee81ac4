// Gives every command the shared options, the output streams and the exit status.
import type { Command } from 'commander';
import { resolve } from 'node:path';
import picocolors from 'picocolors';
import { printable, type Colors } from '../../report/terminal/colors.ts';

export const EXIT = { passed: 0, failed: 1, invalid: 2 } as const;

export interface Terminal {
  readonly cwd: string;
  readonly color: boolean;
  readonly out: (text: string) => void;
  readonly err: (text: string) => void;
}

interface SharedOptions {
  readonly project?: string;
  readonly json?: boolean;
  readonly cache: boolean;
}

export class Context {
  /** A command sets this once it has passed, so one that ends early fails. */
  status: number = EXIT.failed;
  readonly colors: Colors;
  readonly #terminal: Terminal;
  readonly #program: Command;

  constructor(terminal: Terminal, program: Command) {
    this.colors = picocolors.createColors(terminal.color);
    this.#terminal = terminal;
    this.#program = program;
  }

  get options(): SharedOptions {
    return this.#program.opts<SharedOptions>();
  }

  /** Makes a path from the command line absolute. */
  resolve(path: string): string {
    return resolve(this.#terminal.cwd, path);
  }

  /** Prints the paragraphs that are not empty, with a blank line between them. */
  print(...paragraphs: (string | false | undefined)[]): void {
    this.#terminal.out(`${paragraphs.filter(Boolean).join('\n\n')}\n`);
  }

  /** Prints a line of progress or a warning on standard error. */
  notify(text: string): void {
    this.#terminal.err(`${printable(text)}\n`);
  }

  printJson(data: object): void {
    this.#terminal.out(`${JSON.stringify(data)}\n`);
  }
}
