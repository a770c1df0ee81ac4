// `goal serve` runs the server for live simulations and the console, until it is stopped.
import { Option, type Command } from 'commander';
import { LIMITS } from '../../live/limits.ts';
import { DEFAULT_PORT, DEFAULT_WEB_PORT, SimApiError, type Descriptor, type LoadTarget } from '../../live/protocol.ts';
import { serve, type LiveServer } from '../../live/server/serve.ts';
import { UsageError } from '../../../core/usage-error.ts';
import { printable } from '../../../report/terminal/colors.ts';
import { numberBetween } from '../arguments.ts';
import { EXIT, type Context } from '../context.ts';
import { refuse } from '../diagnostics.ts';
import { openFile, openProject } from '../open.ts';
import {
  defineWireOptions,
  describeWires,
  startWires,
  wantsWires,
  warnOfOpenWires,
  type ServedWireOptions,
  type WirePorts,
} from '../wire-options.ts';
import { chosenProgram, defineCaseOption } from '../cases.ts';

interface Options extends ServedWireOptions {
  readonly host: string;
  readonly port: number;
  readonly webPort: number;
  readonly load?: string;
  readonly program?: string;
  readonly case?: readonly string[];
  readonly plant?: string;
  readonly allowHost?: readonly string[];
  readonly maxConnections: number;
  readonly maxSimulations: number;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export function define(command: Command, context: Context): void {
  const port = numberBetween(0, 65535, 'whole number');
  defineCaseOption(command)
    .option('--host <address>', 'where to listen', '127.0.0.1')
    .option('--port <n>', "the SimAPI's port; 0 picks a free one", port, DEFAULT_PORT)
    .option('--web-port <n>', "the console's port; 0 picks a free one", port, DEFAULT_WEB_PORT)
    .option('--load <file>', 'load a GOAL file at the start')
    .option('--program <name>', "which program of that file (default: the file's first)")
    .addOption(new Option('--plant <name>', 'load a plant alone at the start').conflicts('load'))
    .option('--allow-host <name>', 'another name by which browsers reach this machine', (name, all: string[] = []) => [
      ...all,
      name,
    ])
    .option('--max-connections <n>', 'the most at once', numberBetween(1, 100_000, 'whole number'), LIMITS.connections)
    .option('--max-simulations <n>', 'the most at once', numberBetween(1, 1000, 'whole number'), LIMITS.simulations)
    .addHelpText('after', '\nThe tokens are random, unless GOAL_INSTRUCTOR_TOKEN and GOAL_CREW_TOKEN give them.')
    .action((options: Options) => {
      // With `--port 0`, the console also takes any free port, since another server may hold its default one.
      const isAnyPort = options.port === 0 && command.getOptionValueSource('webPort') === 'default';
      return run(context, isAnyPort ? { ...options, webPort: 0 } : options);
    });
  defineWireOptions(command);
}

async function run(context: Context, options: Options): Promise<void> {
  const project = openProject(context);
  const target = targetOf(context, options) ?? (wantsWires(options) ? onlyPlant(project.plantNames()) : undefined);
  const server = await start(project.root!, context, options);
  try {
    const loaded = target && (await server.load(target));
    const wires = loaded && wantsWires(options) ? await startWires(server, loaded.id, options) : {};
    await untilSignal(() => announce(context, server, loaded, wires, options));
    context.status = EXIT.passed;
  } catch (error) {
    if (!(error instanceof SimApiError)) throw error;
    if (!error.data?.diagnostics) throw new UsageError(error.message, error.data?.hint ?? 'Run goal check.');
    refuse(context, project, error.data.diagnostics);
  } finally {
    await server.close();
  }
}

function targetOf(context: Context, options: Options): LoadTarget | undefined {
  const { load, program, plant } = options;
  if (load !== undefined) {
    const { project, file } = openFile(context, load);
    return { file, program: chosenProgram(project, file, options) };
  }
  if (options.case) throw new UsageError('--case has no file to choose from.', 'Add --load FILE.');
  if (program !== undefined) throw new UsageError('--program has no file to choose from.', 'Add --load FILE.');
  return plant === undefined ? undefined : { plant };
}

function onlyPlant([plant, ...others]: readonly string[]): LoadTarget {
  if (plant !== undefined && others.length === 0) return { plant };
  throw new UsageError('The wires need a simulation to serve.', 'Add --plant NAME or --load FILE.');
}

async function start(root: string, context: Context, options: Options): Promise<LiveServer> {
  const tokens = { instructor: process.env.GOAL_INSTRUCTOR_TOKEN, crew: process.env.GOAL_CREW_TOKEN };
  if (tokens.crew && tokens.crew === tokens.instructor)
    throw new UsageError("The crew's token is the instructor's.", 'Give each a token of its own.');
  // An empty host would make the server listen on every address.
  if (options.host.trim() === '') throw new UsageError('--host is empty.', 'Give an address, such as 127.0.0.1.');
  try {
    return await serve({ ...options, root, tokens, cache: context.options.cache, allowHosts: options.allowHost });
  } catch (error) {
    const { code, syscall, port } = error as NodeJS.ErrnoException & { port?: number };
    if (syscall === undefined) throw error;
    if (code === 'EADDRINUSE' || code === 'EACCES')
      throw new UsageError(
        `Port ${port} ${code === 'EACCES' ? 'is not open to this user' : 'is in use'}.`,
        `Give ${port === options.webPort ? '--web-port' : '--port'} another, or 0 for a free one.`,
      );
    throw new UsageError(`Cannot listen on ${options.host} (${code}).`, "Give --host one of this machine's addresses.");
  }
}

function announce(
  context: Context,
  { port, url, tokens, address, isLoopback }: LiveServer,
  loaded: Descriptor | undefined,
  wires: WirePorts,
  options: Options,
): void {
  if (context.options.json) return context.printJson({ port, url, tokens, ...wires });
  const { bold, yellow } = context.colors;
  const exposure = warnOfOpenWires(options);
  context.print(
    loaded && printable(`Simulation ${loaded.id}, ${loaded.name}, is loaded.`),
    [
      `${bold('Instructor')}  ${url}#token=${encodeURIComponent(tokens.instructor)}`,
      `${bold('Crew')}        ${url}#token=${encodeURIComponent(tokens.crew)}`,
      `${bold('SimAPI')}      goal attach --port ${port} --token ${tokens.instructor}`,
      ...describeWires(wires, options).map(([label, place]) => `${bold(label.padEnd(12))}${place}`),
    ].join('\n'),
    !isLoopback && yellow(`Listening on ${address}. Nothing is encrypted: use only a network that you trust.`),
    exposure && yellow(exposure),
    'Press Ctrl+C to stop.',
  );
}

/** The signal handlers are installed before `ready` announces the server, so that an early signal is not missed. */
function untilSignal(ready: () => void): Promise<void> {
  return new Promise((resolve) => {
    const stop = () => {
      for (const signal of SIGNALS) process.off(signal, stop);
      resolve();
    };
    for (const signal of SIGNALS) process.on(signal, stop);
    ready();
  });
}
