// `goal run` runs one program against its plant, and prints its timeline and verdict.
import { Option, type Command } from 'commander';
import { compareRuns, DEFAULT_TOLERANCE, type Convergence } from '../../../analysis/convergence/convergence.ts';
import type { Diagnostic } from '../../../core/diagnostic.ts';
import { countOf } from '../../../core/words.ts';
import type { RunEvent } from '../../../executive/record.ts';
import type { Prepared } from '../../../project/prepared.ts';
import type { Project } from '../../../project/project.ts';
import { runProgram } from '../../../run/run.ts';
import { runSampled } from '../../../analysis/convergence/sampled-run.ts';
import { formatLockstep } from '../../../report/terminal/lockstep.ts';
import { formatConvergence } from '../../../report/terminal/convergence.ts';
import { Timeline } from '../../../report/terminal/timeline.ts';
import { formatFailure, formatVerdict } from '../../../report/terminal/verdict.ts';
import { numberBetween } from '../arguments.ts';
import {
  chosenCases,
  defineCaseOption,
  printReports,
  refuseFilesOfMany,
  type CaseOptions,
  type Report,
} from '../cases.ts';
import type { Context } from '../context.ts';
import { refuse } from '../diagnostics.ts';
import { openFile } from '../open.ts';
import { defineEvidenceOptions, RunEvidence, type EvidenceOptions } from '../run-evidence.ts';
import { outcomeAsJson } from '../outcome-json.ts';
import { defineStandOptions, requireDevice, requireOneRun, type StandOptions } from '../stand/options.ts';

interface Options extends EvidenceOptions, CaseOptions, StandOptions {
  readonly timeout?: number;
  readonly converge?: boolean;
  readonly refinement: number;
  readonly tolerance?: number;
}

/** A program or a case that is ready to run. */
interface Subject {
  readonly project: Project;
  readonly program: Prepared;
  readonly refined: Prepared | undefined;
  readonly found: readonly Diagnostic[];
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
  defineCaseOption(command);
  defineEvidenceOptions(command);
  defineStandOptions(command);
}

async function run(context: Context, given: string, options: Options): Promise<void> {
  let started = performance.now();
  requireDevice(options);
  const { project, file } = openFile(context, given);
  const cases = chosenCases(project, file, options);
  if (options.on) requireOneRun(project, file, cases, options.program);
  refuseFilesOfMany(cases, {
    '--trace': options.trace,
    '--plot': options.plot,
    '--timeline': options.timeline,
    '--as-run': options.asRun,
  });
  // Every case is checked before any is run.
  const subjects: Subject[] = [];
  for (const name of cases.length > 0 ? cases.map((each) => each.name) : [options.program]) {
    const target = { file, program: name, wholeFile: subjects.length === 0 };
    const { program, diagnostics } = project.prepare(target);
    if (!program) return refuse(context, project, diagnostics);
    const refined = options.converge ? project.prepare(target, { refinement: options.refinement }) : undefined;
    if (refined && !refined.program) return refuse(context, project, refined.diagnostics);
    subjects.push({ project, program, refined: refined?.program, found: diagnostics });
  }
  if (options.on) {
    const { runOnStand } = await import('../stand/run.ts');
    return runOnStand(context, project, subjects[0]!.program, subjects[0]!.found, { ...options, on: options.on });
  }

  const reports: Report[] = [];
  for (const subject of subjects) {
    reports.push(await runOne(context, subject, { ...options, hasMargins: cases.length > 1 }, started));
    started = performance.now();
  }
  const notes = notesOn(subjects[0]!, options).map((note) => context.colors.dim(note));
  printReports(context, project, cases, reports, notes);
}

/** Says what was not run. */
function notesOn({ project, program: { checked } }: Subject, options: Options): string[] {
  const programs = new Set(project.programs(checked.at.file).map((test) => test.case?.of ?? test.name));
  const others = options.program === undefined ? programs.size - 1 : 0;
  return [
    ...(others > 0 ? [`The file has ${countOf(others, 'more program')}, not run here: pick one with --program.`] : []),
    ...(checked.header.campaign ? ['This is a campaign, and only its fault-free run was made.'] : []),
  ];
}

async function runOne(context: Context, subject: Subject, options: Options, started: number): Promise<Report> {
  const { project, program, refined, found } = subject;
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
  const convergence = refined && (await converge(program, refined, options));
  const holds = !convergence || (options.tolerance === undefined ? !convergence.verdictMoved : convergence.converged);
  const passed = outcome.passed && holds;
  const { colors } = context;
  const failure = timeline
    ? [
        !outcome.passed && formatFailure(outcome, causes, (path) => project.source(path), colors),
        convergence && formatConvergence(convergence, program.names, options.refinement, colors),
      ]
    : [];
  return {
    passed,
    result: outcome.verdict,
    margins: evidence.margins,
    diagnostics: [...found, ...outcome.warnings],
    failure,
    paragraphs: timeline
      ? [
          timeline.format(colors),
          ...failure,
          lockstep && formatLockstep(lockstep),
          formatVerdict(outcome, passed, wall.run, colors),
        ]
      : [],
    json: {
      ...outcomeAsJson(outcome),
      passed,
      values,
      wall,
      lockstep,
      convergence: convergence && { refinement: options.refinement, ...convergence },
    },
  };
}

function millisecondsOf({ timeout = Infinity }: Options): number {
  return timeout * 1000;
}

async function converge(coarse: Prepared, fine: Prepared, options: Options): Promise<Convergence> {
  const sample = (program: Prepared) => runSampled(program, { timeout: millisecondsOf(options) });
  const share = options.tolerance === undefined ? DEFAULT_TOLERANCE : options.tolerance / 100;
  return compareRuns(coarse.names, await sample(coarse), await sample(fine), share);
}
