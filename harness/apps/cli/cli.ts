// Parses a command line, runs the command that it names, and turns any error into a message and an exit status.
import { Command, CommanderError } from 'commander';
import { readFileSync } from 'node:fs';
import type { Location } from '../../core/location.ts';
import { OutOfMemoryError } from '../../core/memory.ts';
import { UsageError } from '../../core/usage-error.ts';
import { printable } from '../../report/terminal/colors.ts';
import { COMMANDS } from './commands.ts';
import { Context, EXIT, type Terminal } from './context.ts';

/** Carries out one command line, and gives its exit status. It never throws. */
export async function runCli(args: readonly string[], terminal: Terminal): Promise<number> {
  const program = new Command('goal')
    .description('Runs GOAL procedures against plant models, on a simulated clock.')
    .option('-p, --project <folder>', 'the project (default: the current folder)')
    .option('--json', 'print one JSON object and nothing else')
    .option('--no-cache', 'neither read nor write the cache in .goal/')
    .version(readVersion())
    .addHelpText('after', '\nExit status: 0 passed, 1 did not pass, 2 invalid input or usage.')
    .showHelpAfterError('Add --help to see how it is used.')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: terminal.out, writeErr: terminal.err })
    .exitOverride();
  const context = new Context(terminal, program);

  try {
    for (const [name, summary, load] of COMMANDS) {
      const command = program.command(name).description(summary);
      if (args.includes(name)) (await load()).define(command, context);
    }
    await program.parseAsync(args, { from: 'user' });
    return context.status;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    const { file = '.', line = 1, column = 1, code, message, hint } = explain(error);
    const place = file === '.' ? '' : `${file}:${line}: `;
    if (!(error instanceof CommanderError)) terminal.err(printable(`error: ${place}${message}\n${hint}\n`));
    const diagnostic = { severity: 'error', code, file, line, column, message, hint };
    if (args.includes('--json')) context.printJson({ verdict: 'invalid', passed: false, diagnostics: [diagnostic] });
    return EXIT.invalid;
  }
}

function explain(error: unknown): Partial<Location> & { code: string; message: string; hint: string } {
  if (error instanceof OutOfMemoryError) return error.diagnostic;
  if (error instanceof UsageError) return { code: 'usage', message: error.message, hint: error.hint };
  if (error instanceof CommanderError) {
    const message = error.code === 'commander.help' ? 'No command was given.' : error.message.replace(/^error: /, '');
    return { code: 'usage', message, hint: 'Add --help to see how it is used.' };
  }
  const hint = 'Set GOAL_DEBUG=1 to see where it happened, and please report it with the files that cause it.';
  return { code: 'internal', message: describeFault(error), hint };
}

export function describeFault(error: unknown): string {
  const cause = error instanceof Error ? (process.env.GOAL_DEBUG ? error.stack : error.message) : String(error);
  return `The harness itself has failed: ${cause}`;
}

function readVersion(): string {
  return (JSON.parse(readFileSync(new URL('../../../package.json', import.meta.url), 'utf8')) as { version: string })
    .version;
}
