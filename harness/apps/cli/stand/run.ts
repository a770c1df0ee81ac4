// `goal run --on` runs a program in real time on a real stand, with a person at the terminal and an as-run log.
import { join, relative } from 'node:path';
import { createInterface } from 'node:readline';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { formatElapsed } from '../../../analysis/wording.ts';
import { hasErrors, type Diagnostic } from '../../../core/diagnostic.ts';
import type { Moment } from '../../../core/time.ts';
import { UsageError } from '../../../core/usage-error.ts';
import type { Outcome, RunEvent } from '../../../executive/record.ts';
import { ModbusClient, type DeviceAddress } from '../../../links/stand/client.ts';
import type { WallClock } from '../../../links/stand/device-plant.ts';
import { programForStand } from '../../../links/stand/program.ts';
import type { VariableId } from '../../../model/check/variable.ts';
import { wireMapOf } from '../../../model/check/wire-map.ts';
import { tidyDiagnostics } from '../../../project/diagnostics.ts';
import { REPORTS } from '../../../project/listing.ts';
import type { Prepared } from '../../../project/prepared.ts';
import type { Project } from '../../../project/project.ts';
import { printable } from '../../../report/terminal/colors.ts';
import { formatStandFailure, standLines } from '../../../report/terminal/stand.ts';
import { formatVerdict } from '../../../report/terminal/verdict.ts';
import { History } from '../../../run/history.ts';
import { StandRun } from '../../../run/stand.ts';
import { EXIT, type Context } from '../context.ts';
import { diagnosticsAsJson, diagnosticsAsText, refuse } from '../diagnostics.ts';
import { outcomeAsJson } from '../outcome-json.ts';
import { RunEvidence, type EvidenceOptions } from '../run-evidence.ts';
import { requireCertified } from './certified.ts';
import { DEFAULT_STALE, describeAddress, type StandOptions } from './options.ts';
import { TerminalPrompts } from './prompts.ts';
import { safeOnSignals, SAFING_NOTICE } from './signals.ts';

interface Options extends EvidenceOptions, StandOptions {
  readonly on: DeviceAddress;
  readonly timeout?: number;
}

const CAUTION = 'This is no safety system. Ctrl-C stops the run and starts its safing.';

const CLOCK: WallClock = {
  now: () => performance.now(),
  // Even a cycle that is overdue yields, so that Ctrl-C and answers are heard.
  sleep: (milliseconds) => (milliseconds > 0 ? sleep(Math.ceil(milliseconds)) : setImmediate()),
};

export async function runOnStand(
  context: Context,
  project: Project,
  prepared: Prepared,
  found: readonly Diagnostic[],
  options: Options,
): Promise<void> {
  const { names, timebase, checked } = prepared;
  const { on, stale = DEFAULT_STALE, readiness } = options;
  const program = programForStand(checked, names);
  const diagnostics = tidyDiagnostics([...found, ...program.diagnostics]);
  if (hasErrors(diagnostics)) return refuse(context, project, diagnostics);
  const mapped = new Set(wireMapOf('modbus', names.variables).points.map(({ id }) => id));
  if (program.variables.size === 0)
    throw new UsageError(
      `${checked.name} reads and sets nothing on the device.`,
      'Name the file of the procedure itself.',
    );
  const night = options.uncertified
    ? undefined
    : requireCertified(project, checked, readiness && context.resolve(readiness));
  const asRun = options.asRun ?? usualLog(project, checked.name);
  const evidence = new RunEvidence(context, project, prepared, { ...options, asRun }, mapped);
  const history = new History(prepared, evidence.replayed);

  // With --json, standard output holds only the result.
  const say = (text: string) => (context.options.json ? context.notify(text) : context.print(text));
  const prompts = new TerminalPrompts(operatorOf(options), (text) => say(context.colors.bold(printable(text))));
  const lineOf = standLines(names, context.colors);
  let failedAt: Moment | undefined;
  const onEvent = (event: RunEvent) => {
    evidence.onEvent(event);
    history.take(run.simulation, event);
    const line = lineOf(event);
    if (line) say(line);
    prompts.onEvent(event);
    if (event.kind !== 'log' || !event.isFailure || failedAt) return;
    failedAt = { time: event.time, countdown: event.countdown };
    say(SAFING_NOTICE);
  };
  const device = new ModbusClient(on, stale);
  const variables = new Set([...program.variables, ...evidence.replayed]);
  const run: StandRun = new StandRun(
    program,
    { device, clock: CLOCK, names, timebase, variables, stale },
    {
      onEvent,
      onCycle: () => history.take(run.simulation),
      onAnswers: (give) => prompts.deliver(run.simulation.time, give),
    },
  );

  const certificate = night ? `Certified by the night of ${night}.` : 'NOT CERTIFIED.';
  const warnings = diagnosticsAsText(context, project, diagnostics);
  if (warnings) say(`${warnings}\n`);
  const attend = async () => {
    const unready = await run.plant.open();
    if (unready)
      throw new UsageError(
        `${unready}. Nothing was sent to ${describeAddress(on)}.`,
        "Check the device, its address and the databank's column modbus.",
      );
    evidence.listenTo(run.simulation);
    say(printable(`Running ${checked.name} on ${describeAddress(on)}. ${certificate}\n${CAUTION}\n`));
    const started = CLOCK.now();
    const outcome = await runAttended(
      run,
      checked.header.operator.steps.length > 0 ? prompts : undefined,
      options.timeout,
    );
    const wall = (CLOCK.now() - started) / 1000;

    const timing = describeTiming(run);
    if (!context.options.json)
      context.print(
        `\n${printable(`${timing} Its as-run log is ${relative(context.resolve('.'), context.resolve(asRun))}.`)}`,
        !outcome.passed && formatStandFailure({ ...outcome, ...failedAt }, context.colors),
        formatVerdict(outcome, outcome.passed, wall, context.colors),
      );
    await evidence.finishOnStand(outcome, `The device at ${describeAddress(on)}. ${certificate} ${timing}`, history);
    return { outcome, wall };
  };
  // The signals are caught until the log has been written, since Ctrl-C may still be coming.
  const stopListening = safeOnSignals(run, say);
  const { outcome, wall } = await attend().finally(() => {
    device.close();
    stopListening();
  });

  if (context.options.json)
    context.printJson({
      ...outcomeAsJson(outcome),
      values: valuesOf(run, variables),
      wall: { run: wall, lag: run.plant.worstLag },
      certified: night ?? null,
      asRun: context.resolve(asRun),
      unchecked: program.unchecked.map(({ text, at: { file, line } }) => ({ text, file, line })),
      notSafed: outcome.safingNotRun.map(({ at: { file, line } }) => ({ file, line })),
      diagnostics: diagnosticsAsJson([...diagnostics, ...outcome.warnings]),
    });
  context.status = outcome.passed ? EXIT.passed : EXIT.failed;
}

/** Makes the run, while the keyboard and the timeout can reach it. */
async function runAttended(
  run: StandRun,
  prompts: TerminalPrompts | undefined,
  timeout: number | undefined,
): Promise<Outcome> {
  // The terminal keeps its own line editing, so that Ctrl-C is still a signal.
  const lines =
    prompts && createInterface({ input: process.stdin, terminal: false }).on('line', (line) => prompts.onLine(line));
  // With no keyboard, a step fails when its time is up.
  lines?.on('error', () => {});
  const timer =
    timeout && setTimeout(() => run.interrupt(`The run was stopped after ${timeout} s of wall time`), timeout * 1000);
  try {
    return await run.run();
  } finally {
    clearTimeout(timer);
    lines?.close();
    if (lines) process.stdin.destroy();
  }
}

function describeTiming({ plant }: StandRun): string {
  const lag = formatElapsed(Number(plant.worstLag.toFixed(3)));
  return `The run was at most ${lag} behind the clock${plant.hasHadOutage ? ', apart from its outages' : ''}.`;
}

/** Only what was read from the device is given. A reading that was lost is null. */
function valuesOf({ simulation }: StandRun, read: ReadonlySet<VariableId>): Record<string, number | boolean | null> {
  const entries = Array.from(read, (id) => {
    const [{ name, type }, value] = [simulation.names.variables[id]!, simulation.read(id)];
    return [name, Number.isNaN(value) ? null : type === 'D' ? value !== 0 : value] as const;
  });
  return Object.fromEntries(entries);
}

function usualLog(project: Project, program: string): string {
  const name =
    program
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-')
      .slice(0, 80) ?? 'run';
  return join(project.root!, REPORTS, 'as-run', `${name}-${new Date().toISOString().replace(/[:.]/g, '-')}.html`);
}

function operatorOf({ operator }: StandOptions): string {
  return operator?.trim() || process.env.USER || process.env.USERNAME || 'The operator';
}
