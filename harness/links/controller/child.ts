// Runs a controller's process, and exchanges lines with it over its standard input and output.
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import pTimeout from 'p-timeout';
import { folderOf, type Folder } from './folder.ts';
import { LinkFault, type Link } from '../link.ts';
import { Output, PROMPT, Tail } from './output.ts';
import { guardProcess, OWN_GROUP } from './reaper.ts';

/** The time allowed for a process to exit once its input has ended, and for the last output of one that has exited. */
const GRACE_MILLISECONDS = 250;
const KILL_MILLISECONDS = 2000;

/** The process of one controller, which is asked one thing at a time. */
export class Child {
  readonly #timeout: number;
  readonly #folder: Folder;
  readonly #process: ChildProcessWithoutNullStreams;
  readonly #killGroup: () => void;
  readonly #exited: Promise<void>;
  readonly #stdoutTail = new Tail();
  readonly #stderrTail = new Tail();
  #waiting: { resolve(lines: string[]): void; reject(reason: Error): void } | undefined;
  #fault: LinkFault | undefined;

  /** The controller sends its first answer unasked, so `ask` must be called at once, with no question. */
  constructor(link: Link) {
    const [program, ...words] = link.command;
    this.#timeout = link.timeout;
    this.#folder = folderOf(link);
    try {
      this.#process = spawn(program, words, { cwd: this.#folder.path, detached: OWN_GROUP, windowsHide: true });
    } catch (error) {
      this.#folder.release();
      throw error;
    }
    const child = this.#process;
    this.#killGroup = guardProcess(child);
    this.#exited = new Promise((resolve) => {
      child.on('error', (error) => resolve(this.#fail(cannotStart(program, error))));
      child.on('exit', (status, signal) => resolve(this.#onExit(status, signal)));
    });
    this.#listen();
  }

  /**
   * Sends a question, and gives the lines of the answer. @throws LinkFault if the controller fails or breaks the
   * protocol.
   */
  async ask(question?: string): Promise<string[]> {
    if (this.#fault) throw this.#fault;
    const answer = new Promise<string[]>((resolve, reject) => (this.#waiting = { resolve, reject }));
    if (question !== undefined) this.#process.stdin.write(`${question}\n`);
    const lines = await pTimeout(answer, {
      milliseconds: this.#timeout * 1000,
      fallback: () => {
        // If this thread was busy, the answer may be waiting in the pipe, so the pipe is read once more before failing.
        setImmediate(() => this.#waiting && this.#fail(this.#timeoutFault(question)));
        return answer;
      },
    });
    this.#throwIfOutOfTurn();
    return lines;
  }

  get lastOutput(): string {
    const [printed, errors] = [String(this.#stdoutTail), String(this.#stderrTail)];
    if (!printed && !errors) return 'It printed nothing.';
    const parts = [printed && `Its last output: ${printed}.`, errors && `Its last error output: ${errors}.`];
    return parts.filter(Boolean).join(' ');
  }

  /** Ends the process's input, so that it can close its files, and kills it if it does not exit. */
  async shutDown(): Promise<void> {
    this.#process.stdin?.end();
    if (!this.#fault) await pTimeout(this.#exited, { milliseconds: GRACE_MILLISECONDS, message: false });
    await this.kill();
  }

  /** Kills the process. The signal is sent synchronously, before the first `await`. */
  async kill(): Promise<void> {
    this.#fail(new LinkFault('was stopped'));
    await pTimeout(this.#exited, { milliseconds: KILL_MILLISECONDS, message: false });
    this.#folder.release();
  }

  #listen(): void {
    const { stdin, stdout, stderr } = this.#process;
    const output = new Output();
    // A write to a process that has exited fails. That error is ignored, because the exit status says more.
    for (const stream of [stdin, stdout, stderr]) stream?.on('error', () => undefined);
    stderr?.setEncoding('utf8').on('data', (text: string) => this.#stderrTail.add(text));
    stdout?.setEncoding('utf8').on('data', (text: string) => {
      this.#stdoutTail.add(text);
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

  /** If one question got two answers, neither can be trusted. */
  #throwIfOutOfTurn(): void {
    if (this.#fault instanceof OutOfTurn) throw this.#fault;
  }

  #timeoutFault(question: string | undefined): LinkFault {
    const when = question === undefined ? 'after its start' : `in answer to ${question.split(' ', 1).join('')}`;
    return new LinkFault(`timed out: it sent no line ${PROMPT} within ${this.#timeout} s of wall time ${when}`);
  }

  /**
   * Reports an exit after a short wait. The pipes may still hold output, or be held open by a process that it started.
   */
  #onExit(status: number | null, signal: string | null): void {
    const fail = () => this.#fail(new LinkFault(signal ? `was ended by ${signal}` : `exited with status ${status}`));
    this.#process.once('close', fail);
    setTimeout(fail, GRACE_MILLISECONDS).unref();
  }

  #fail(fault: LinkFault): void {
    this.#fault ??= fault;
    this.#killGroup();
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
