// `goal run` runs one program against its plant, and prints its timeline and verdict.
import { Option, type Command } from 'commander';
import { compareRuns, DEFAULT_TOLERANCE, type Convergence } from '../../../analysis/convergence/convergence.ts';
import { countOf } from '../../../core/words.ts';
import type { Outcome, RunEvent } from '../../../executive/record.ts';
import type { Prepared } from '../../../project/prepared.ts';
import { runProgram } from '../../../run/run.ts';
import { runSampled } from '../../../analysis/convergence/sampled-run.ts';
import { formatLockstep } from '../../../report/terminal/lockstep.ts';
import { formatConvergence } from '../../../report/terminal/convergence.ts';
import { Timeline } from '../../../report/terminal/timeline.ts';
import { formatFailure, formatVerdict } from '../../../report/terminal/verdict.ts';
import { numberBetween } from '../arguments.ts';
import { EXIT, type Context } from '../context.ts';
import { diagnosticsAsJson, diagnosticsAsText, refuse } from '../diagnostics.ts';
import { openFile } from '../open.ts';
import { defineEvidenceOptions, RunEvidence, type EvidenceOptions } from '../run-evidence.ts';

interface Options extends EvidenceOptions {
  readonly program?: string;
  readonly timeout?: number;
  readonly converge?: boolean;
  readonly refinement: number;
  readonly tolerance?: number;
}

export function define(command: Command, context: Context): void {
  const convergeOption = (flags: string, about: string) => new Option(flags, about).implies({ converge: true });
  command
    .argument('<file>', 'a GOAL file')
    .option('--program <name>', "which program (default: the file's first without parameters)")
    .option('--timeout <seconds>', 'stop a run after this much wall time', numberBetween(0.001, 1e6))
    .option('--converge', 'run again with shorter steps, and report what moves')
    .addOption(
      convergeOption('--refinement <n>', 'how many times shorter')
        .argParser(numberBetween(2, 100, 'whole number'))
        .default(4),
    )
    .addOption(
      convergeOption('--tolerance <percent>', 'do not pass if a variable moves by more').argParser(
        numberBetween(0, 100),
      ),
    )
    .action((file: string, options: Options) => run(context, file, options));
  defineEvidenceOptions(command);
}

async function run(context: Context, given: string, options: Options): Promise<void> {
  const started = performance.now();
  const { project, file } = openFile(context, given);
  const target = { file, program: options.program, wholeFile: true };
  const { program, diagnostics: found } = project.prepare(target);
  if (!program) return refuse(context, project, found);
  const refined = options.converge ? project.prepare(target, { refinement: options.refinement }) : undefined;
  if (refined && !refined.program) return refuse(context, project, refined.diagnostics);

  const timeline = context.options.json ? undefined : new Timeline();
  const evidence = new RunEvidence(context, project, program, options);
  const onEvent = (event: RunEvent) => {
    timeline?.onEvent(event);
    evidence.onEvent(event);
  };
  let [ready, ended] = [started, started];
  let values = {};
  const outcome = await runProgram(program, {
    timeout: millisecondsOf(options),
    onEvent: evidence.isWanted ? onEvent : undefined,
    onStart({ simulation }) {
      evidence.listenTo(simulation);
      ready = performance.now();
    },
    onEnd(simulation) {
      ended = performance.now();
      if (context.options.json) values = simulation.values();
    },
  });
  const wall = { load: (ready - started) / 1000, run: (ended - ready) / 1000 };

  const causes = await evidence.finish(outcome);
  const { lockstep } = outcome;
  const convergence = refined?.program && (await converge(program, refined.program, options));
  const holds = !convergence || (options.tolerance === undefined ? !convergence.verdictMoved : convergence.converged);
  const passed = outcome.passed && holds;
  const diagnostics = [...found, ...outcome.warnings];
  if (timeline) {
    const { colors } = context;
    const others = options.program === undefined ? project.programs(file).length - 1 : 0;
    context.print(
      diagnosticsAsText(context, project, diagnostics),
      timeline.format(colors),
      !outcome.passed && formatFailure(outcome, causes, (path) => project.source(path), colors),
      convergence && formatConvergence(convergence, program.names, options.refinement, colors),
      lockstep && formatLockstep(lockstep),
      others > 0 &&
        colors.dim(`The file has ${countOf(others, 'more program')}, not run here: pick one with --program.`),
      program.checked.header.campaign && colors.dim('This is a campaign, and only its fault-free run was made.'),
      formatVerdict(outcome, passed, wall.run, colors),
    );
  } else {
    context.printJson({
      ...outcomeAsJson(outcome),
      passed,
      values,
      wall,
      lockstep,
      diagnostics: diagnosticsAsJson(diagnostics),
      convergence: convergence && { refinement: options.refinement, ...convergence },
    });
  }
  context.status = passed ? EXIT.passed : EXIT.failed;
}

function millisecondsOf({ timeout = Infinity }: Options): number {
  return timeout * 1000;
}

async function converge(coarse: Prepared, fine: Prepared, options: Options): Promise<Convergence> {
  const sample = (program: Prepared) => runSampled(program, { timeout: millisecondsOf(options) });
  const share = options.tolerance === undefined ? DEFAULT_TOLERANCE : options.tolerance / 100;
  return compareRuns(coarse.names, await sample(coarse), await sample(fine), share);
}

function outcomeAsJson({
  program,
  verdict,
  passed,
  time,
  reason,
  location,
  log,
  whyNot,
  aftermath,
  accepted,
}: Outcome) {
  return {
    program,
    verdict,
    passed,
    whyNot: whyNot?.message,
    time,
    aftermath,
    accepted: accepted.map(({ time, reason, tags, location: { file, line } }) => ({
      time,
      reason,
      tags,
      location: { file, line },
    })),
    reason,
    location: location && { file: location.file, line: location.line },
    log: log.map(({ time, text }) => ({ time, text })),
  };
}
