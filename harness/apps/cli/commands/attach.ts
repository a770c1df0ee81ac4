// `goal attach` connects to a live simulation, and gives it commands from a prompt or a script.
import { clearLine, createInterface, cursorTo, type Interface } from 'node:readline';
import type { Command } from 'commander';
import { connect, type Client } from '../../live/client/index.ts';
import { toWire } from '../../live/errors.ts';
import { HELP, Prompt, type Show } from '../../live/prompt.ts';
import { DEFAULT_PORT, SimApiError } from '../../live/protocol.ts';
import { UsageError } from '../../../core/usage-error.ts';
import { printable } from '../../../report/terminal/colors.ts';
import { numberBetween } from '../arguments.ts';
import { EXIT, type Context } from '../context.ts';

interface Options {
  readonly host: string;
  readonly port: number;
  readonly token?: string;
  readonly user?: string;
}

export function define(command: Command, context: Context): void {
  command
    .argument('[id]', 'which simulation (default: the only one)', numberBetween(1, 1e9, 'whole number'))
    .option('--host <address>', "the server's", '127.0.0.1')
    .option('--port <n>', "the SimAPI's port", numberBetween(1, 65535, 'whole number'), DEFAULT_PORT)
    .option('--token <token>', 'default: GOAL_INSTRUCTOR_TOKEN, or else GOAL_CREW_TOKEN')
    .option('--user <name>', 'your name in the log')
    .addHelpText('after', `\nAt the prompt:\n${HELP.replace(/^/gm, '  ')}`)
    .action((id: number | undefined, options: Options) => run(context, id, options));
}

async function run(context: Context, id: number | undefined, options: Options): Promise<void> {
  const client = await open(options);
  const isInteractive = process.stdin.isTTY && process.stdout.isTTY && !context.options.json;
  let terminal: Interface | undefined;
  const show: Show = (data, text) => {
    if (context.options.json) return context.printJson(data);
    // A notification may arrive while a line is being typed, so that line is cleared and drawn again.
    if (terminal && clearLine(process.stdout, 0)) cursorTo(process.stdout, 0);
    context.print(printable(text));
    terminal?.prompt(true);
  };
  const prompt = new Prompt(client, show);
  /** Prints any error, and tells whether the work succeeded. */
  const attempt = async (work: Promise<void>) => {
    try {
      await work;
      return true;
    } catch (thrown) {
      const error = toWire(thrown);
      show({ error }, [`error: ${error.message}`, error.data?.hint].filter(Boolean).join('\n'));
      return false;
    }
  };

  try {
    const simulations = await client.call('list', {});
    const first = id ?? (simulations.length === 1 ? simulations[0]!.id : undefined);
    context.status = EXIT.invalid;
    if (first !== undefined && !(await attempt(prompt.use(first)))) return;
    if (isInteractive) context.print(`Connected as ${client.role}. Type help, or quit.`);
    const completer = (line: string) => {
      const start = /[\w:-]*$/.exec(line)![0];
      return [prompt.complete(start), start];
    };
    const lines = createInterface({
      input: process.stdin,
      prompt: prompt.label,
      ...(isInteractive && { output: process.stdout, completer }),
    });
    if (isInteractive) {
      terminal = lines.on('close', () => {
        terminal = undefined;
        client.close();
      });
      client.onState(
        (state) =>
          terminal &&
          show(
            { state },
            `The connection is ${state === 'connected' ? 'back' : state === 'closed' ? 'closed' : 'lost; trying again'}.`,
          ),
      );
    }
    terminal?.prompt();
    context.status = EXIT.passed;
    for await (const line of lines) {
      if (/^\s*(quit|exit)\s*;?\s*$/i.test(line)) break;
      // A script stops at its first error, since each line may depend on the one before.
      if (line.trim() !== '' && !(await attempt(prompt.execute(line))) && !isInteractive) {
        context.status = EXIT.failed;
        break;
      }
      terminal?.setPrompt(prompt.label);
      terminal?.prompt();
    }
    lines.close();
    process.stdin.destroy();
  } finally {
    client.close();
  }
}

async function open({ host, port, token: given, user }: Options): Promise<Client> {
  const { GOAL_INSTRUCTOR_TOKEN, GOAL_CREW_TOKEN, USER, USERNAME } = process.env;
  const token = given || GOAL_INSTRUCTOR_TOKEN || GOAL_CREW_TOKEN;
  if (!token) throw new UsageError('No token was given.', 'Add --token with one of those that goal serve printed.');
  try {
    return await connect({ host, port, token, user: user ?? USER ?? USERNAME });
  } catch (error) {
    if (error instanceof SimApiError)
      throw new UsageError(error.message, error.data?.hint ?? 'Check --host and --port.');
    const cause = (error as NodeJS.ErrnoException).code ?? 'no answer';
    throw new UsageError(
      `Cannot reach a server at ${host}:${port} (${cause}).`,
      'Start goal serve, or check --host and --port.',
    );
  }
}
