import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import pTimeout from 'p-timeout';
import { folderOf, type Folder } from './folder.ts';
import { LinkFault, type Link } from '../link.ts';
import { Output, PROMPT, Tail } from './output.ts';
import { guard } from './reaper.ts';

/** For a process to leave by itself once its input has ended, and for the last words of one that has left. */
const GRACE_MILLISECONDS = 250;
const DYING_MILLISECONDS = 2000;

/** The process of one controller, which is asked one thing at a time. */
export class Child {
  readonly #timeout: number;
  readonly #folder: Folder;
  readonly #process: ChildProcessWithoutNullStreams;
  readonly #killGroup: (() => void) | undefined;
  readonly #gone: Promise<void>;
  readonly #printed = new Tail();
  readonly #complained = new Tail();
  #waiting: { resolve(lines: string[]): void; reject(reason: Error): void } | undefined;
  #fault: LinkFault | undefined;

  /** Its first answer needs no question, and must be asked for at once. */
  constructor(link: Link) {
    const [program, ...words] = link.command;
    this.#timeout = link.timeout;
    this.#folder = folderOf(link);
    try {
      // In a process group of its own, so that whatever it starts can be ended with it.
      const detached = process.platform !== 'win32';
      this.#process = spawn(program, words, { cwd: this.#folder.path, detached, windowsHide: true });
    } catch (error) {
      this.#folder.release();
      throw error;
    }
    const child = this.#process;
    this.#killGroup = child.pid === undefined ? undefined : guard(child.pid);
    this.#gone = new Promise((resolve) => {
      child.on('error', (error) => resolve(this.#fail(cannotStart(program, error))));
      child.on('exit', (status, signal) => resolve(this.#mourn(status, signal)));
    });
    this.#listen();
  }

  /** The lines of its answer. @throws LinkFault */
  async ask(question?: string): Promise<string[]> {
    if (this.#fault) throw this.#fault;
    const answer = new Promise<string[]>((resolve, reject) => (this.#waiting = { resolve, reject }));
    if (question !== undefined) this.#process.stdin.write(`${question}\n`);
    const lines = await pTimeout(answer, {
      milliseconds: this.#timeout * 1000,
      fallback: () => {
        // If this thread was the busy one, the answer is waiting in the pipe, and is read first.
        setImmediate(() => this.#waiting && this.#fail(this.#silence(question)));
        return answer;
      },
    });
    this.#throwIfOutOfTurn();
    return lines;
  }

  get lastOutput(): string {
    const [printed, complained] = [String(this.#printed), String(this.#complained)];
    if (!printed && !complained) return 'It printed nothing.';
    const parts = [printed && `Its last output: ${printed}.`, complained && `Its last error output: ${complained}.`];
    return parts.filter(Boolean).join(' ');
  }

  /** Ends its input, so that it can close its files, and kills it if it stays. */
  async dismiss(): Promise<void> {
    this.#process.stdin?.end();
    if (!this.#fault) await pTimeout(this.#gone, { milliseconds: GRACE_MILLISECONDS, message: false });
    await this.kill();
  }

  /** The signal is sent before this returns. */
  async kill(): Promise<void> {
    this.#fail(new LinkFault('was stopped'));
    await pTimeout(this.#gone, { milliseconds: DYING_MILLISECONDS, message: false });
    this.#folder.release();
  }

  #listen(): void {
    const { stdin, stdout, stderr } = this.#process;
    const output = new Output();
    // A write to a process that has left fails, and its exit says more.
    for (const stream of [stdin, stdout, stderr]) stream?.on('error', () => undefined);
    stderr?.setEncoding('utf8').on('data', (text: string) => this.#complained.add(text));
    stdout?.setEncoding('utf8').on('data', (text: string) => {
      this.#printed.add(text);
      try {
        for (const answer of output.take(text)) this.#deliver(answer);
      } catch (error) {
        this.#fail(error as LinkFault);
      }
    });
  }

  #deliver(answer: string[]): void {
    if (!this.#waiting) throw new OutOfTurn(`sent ${PROMPT} when it had been asked nothing`);
    this.#waiting.resolve(answer);
    this.#waiting = undefined;
  }

  /** Of two answers to one question, neither can be trusted. */
  #throwIfOutOfTurn(): void {
    if (this.#fault instanceof OutOfTurn) throw this.#fault;
  }

  #silence(question: string | undefined): LinkFault {
    const when = question === undefined ? 'after its start' : `in answer to ${question.split(' ', 1).join('')}`;
    return new LinkFault(`timed out: it sent no line ${PROMPT} within ${this.#timeout} s of wall time ${when}`);
  }

  /** Its pipes may still hold its last words, or be held open by a process that it started. */
  #mourn(status: number | null, signal: string | null): void {
    this.#killGroup?.();
    const fail = () => this.#fail(new LinkFault(signal ? `was ended by ${signal}` : `exited with status ${status}`));
    this.#process.once('close', fail);
    setTimeout(fail, GRACE_MILLISECONDS).unref();
  }

  #fail(fault: LinkFault): void {
    this.#fault ??= fault;
    this.#killGroup?.();
    for (const stream of this.#process.stdio ?? []) stream?.destroy();
    this.#waiting?.reject(this.#fault);
    this.#waiting = undefined;
  }
}

class OutOfTurn extends LinkFault {}

export function cannotStart(program: string, { code, message }: NodeJS.ErrnoException): LinkFault {
  const causes: Record<string, string> = { ENOENT: 'was not found', EACCES: 'may not be executed' };
  return new LinkFault(`could not be started: the program ${program} ${causes[code ?? ''] ?? `gave ${message}`}`);
}
