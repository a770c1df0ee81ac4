// `goal campaign` searches for failures that a procedure does not survive, and prints its findings.
import { Option, type Command } from 'commander';
import { Budget } from '../../../campaign/budget.ts';
import { DEFAULT_SEED, type Progress } from '../../../campaign/campaign.ts';
import { planStoreOf } from '../../../campaign/plan/store.ts';
import type { Diagnostic } from '../../../core/diagnostic.ts';
import { countOf } from '../../../core/words.ts';
import { planTooLarge } from '../../../core/diagnostics/campaigns.ts';
import { describePlan, PlanPace } from '../../../report/terminal/plan.ts';
import { isPlanComplete, type CampaignResult, type Strategy } from '../../../campaign/result.ts';
import { runCampaign, type RunCampaignOptions } from '../../../campaign/run-campaign.ts';
import type { Prepared } from '../../../project/prepared.ts';
import type { Project } from '../../../project/project.ts';
import { UsageError } from '../../../core/usage-error.ts';
import { formatCoverage } from '../../../report/terminal/campaign-coverage.ts';
import {
  describeCampaign,
  formatCounted,
  formatFinding,
  formatVerdictCounts,
  inOrderOfConcern,
} from '../../../report/terminal/campaign.ts';
import { printable } from '../../../report/terminal/colors.ts';
import { formatNumber } from '../../../analysis/wording.ts';
import { numberBetween } from '../arguments.ts';
import {
  chosenCases,
  defineCaseOption,
  printReports,
  refuseFilesOfMany,
  type CaseOptions,
  type Report,
} from '../cases.ts';
import { EXIT, type Context } from '../context.ts';
import { refuse } from '../diagnostics.ts';
import { interruptibly } from '../interruption.ts';
import { openFile } from '../open.ts';
import { ProgressBar } from '../progress.ts';
import { defineReviewOptions, ReviewFiles, type ReviewOptions } from '../review-files.ts';
import { saveReplays, type SavedReplays } from '../save-replays.ts';
import { defineRunnerOptions, openRunner, type RunnerOptions } from '../runner-options.ts';

interface Options extends RunnerOptions, ReviewOptions, CaseOptions {
  readonly runs?: number;
  readonly time?: number;
  readonly seed: number;
  readonly strategy: Strategy;
  readonly timeout?: number;
  readonly save?: boolean;
  readonly full?: boolean;
  readonly checkpoints: boolean;
  readonly pruning: boolean;
  readonly sweep?: boolean;
}

export function define(command: Command, context: Context): void {
  command
    .argument('<file>', 'a GOAL file')
    .option('--program <name>', "which campaign (default: the file's first)")
    .option(
      '--runs <n>',
      'the budget in runs, shrinking aside (default: its RUNS, or else the plan up to 20,000)',
      numberBetween(1, 1e9, 'whole number'),
    )
    .option('--time <seconds>', 'the budget in wall time', numberBetween(0.001, 1e7))
    .option('--sweep', 'decide the whole plan, going on where an earlier sweep stopped')
    .option('--seed <n>', 'another seed makes other runs', numberBetween(0, 2 ** 32 - 1, 'whole number'), DEFAULT_SEED)
    .addOption(new Option('--strategy <name>', 'how runs are chosen').choices(['guided', 'random']).default('guided'))
    .option('--timeout <seconds>', 'the most wall time for one run (default: 120)', numberBetween(0.001, 1e6))
    .option('--save', 'write the replay of each finding to replays/, beside the file')
    .option('--full', 'cut no list short')
    .option('--no-checkpoints', 'start every run from cycle 0')
    .option('--no-pruning', 'give every cell of the plan a run of its own')
    .action((file: string, options: Options) => campaign(context, file, options));
  defineCaseOption(command);
  defineReviewOptions(command);
  defineRunnerOptions(command);
}

async function campaign(context: Context, given: string, options: Options): Promise<void> {
  let started = performance.now();
  const { project, file } = openFile(context, given);
  const first = project.programs(file).find((program) => program.campaign);
  const program = options.program ?? first?.case?.of ?? first?.name;
  const cases = chosenCases(project, file, { ...options, program });
  refuseFilesOfMany(cases, { '--fmea': options.fmea, '--fault-tree': options.faultTree });
  const subjects: { prepared: Prepared; found: readonly Diagnostic[] }[] = [];
  for (const name of cases.length > 0 ? cases.map((each) => each.name) : [program]) {
    const { program: prepared, diagnostics: found } = project.prepare({
      file,
      program: name,
      wholeFile: subjects.length === 0,
    });
    if (!prepared) return refuse(context, project, found);
    if (!prepared.checked.header.campaign)
      throw new UsageError(
        `${prepared.checked.name} is not a campaign: its header has no MAY FAIL and no MAY VARY.`,
        'Say what may fail, as in MAY FAIL <LEVEL> TO 0 THRU 100; or run it with `goal run`.',
      );
    subjects.push({ prepared, found });
  }

  const reviewFiles = await ReviewFiles.open(context, project, options);
  const reports: Report[] = [];
  let isInvalid = false;
  for (const { prepared, found } of subjects) {
    const ready = performance.now();
    const result = await runWithProgress(context, project, prepared, options);
    const wall = { load: (ready - started) / 1000, run: (performance.now() - ready) / 1000 };
    const toSave = result.findings.filter(({ accepted, replayed }) => options.save && accepted === null && replayed);
    const saving = saveReplays(project, file, toSave);
    const { review, text: reviewText, notWritten } = await reviewFiles.write(result, options.full ?? false);
    const findings = result.findings.map((finding) => ({ ...finding, saved: saving.files.get(finding) }));
    const paragraphs = context.options.json ? [] : paragraphsOf(context, result, saving, options, wall.run);
    reports.push({
      ...rowOf(result),
      diagnostics: [...found, ...result.diagnostics],
      paragraphs: paragraphs.toSpliced(-1, 0, reviewText),
      // What was covered is left to a run of that case alone.
      failure: paragraphs.slice(1),
      json: { ...result, diagnostics: undefined, findings, notSaved: saving.problem, review, notWritten, wall },
    });
    isInvalid ||= Boolean(notWritten) || result.diagnostics.some(({ code }) => code === planTooLarge.code);
    if (result.incomplete?.cause === 'interrupted') break;
    started = performance.now();
  }
  printReports(context, project, cases, reports);
  if (isInvalid) context.status = EXIT.invalid;
}

/** Sums a campaign up for the table of cases. Its margins are the least of each `ALWAYS` in any run. */
function rowOf({
  passed,
  incomplete,
  findings,
  runs,
  coverage,
}: CampaignResult): Pick<Report, 'passed' | 'result' | 'margins'> {
  const open = findings.filter(({ accepted }) => accepted === null).length;
  return {
    passed,
    result: `${incomplete ? 'incomplete' : countOf(open, 'finding')} in ${countOf(runs, 'run')}`,
    margins: coverage.margins.map(({ at, text, least }) => {
      return { at, test: text, tags: [], of: 'value', margin: least, unit: null, share: least };
    }),
  };
}

async function runWithProgress(
  context: Context,
  project: Project,
  prepared: Prepared,
  options: Options,
): Promise<CampaignResult> {
  const { time: seconds, seed, strategy, timeout, checkpoints, pruning, sweep } = options;
  const runs = new Budget(prepared.checked.header.campaign!, { runs: options.runs, seconds, sweep }).stated;
  const bar = new ProgressBar({ runs: runs ?? Infinity, seconds: seconds ?? Infinity });
  const onProblem = (text: string) => context.notify(text);
  const store = sweep ? planStoreOf(prepared, { root: project.root!, pruning, onProblem }) : undefined;
  const budget = {
    runs,
    seconds,
    sweep,
    store,
    seed,
    strategy,
    checkpoints,
    pruning,
    runTimeout: timeout && timeout * 1000,
  };
  const pace = new PlanPace();
  const onProgress = (progress: Progress) => {
    const { stage, plan } = progress;
    // A terminal has the bar, and a log needs lines.
    const line = sweep && !process.stderr.isTTY && stage === 'plan' && plan && pace.notice(prepared.checked.name, plan);
    if (line) context.notify(printable(line));
    bar.show(progress);
  };
  return interruptibly(async (signal) => {
    const settings: RunCampaignOptions = { ...budget, signal, onProgress };
    const runner = await openRunner(context, { project, prepared }, settings, options);
    try {
      return await runCampaign(project, prepared, { ...settings, runner });
    } finally {
      bar.clear();
      await runner.close();
    }
  });
}

function paragraphsOf(
  { colors }: Context,
  result: CampaignResult,
  saving: SavedReplays,
  options: Options,
  seconds: number,
) {
  const { passed, incomplete, program, verdicts, runs } = result;
  const findings = inOrderOfConcern(result).map((finding) => {
    const saved = saving.files.get(finding);
    return formatFinding(finding, colors) + (saved ? `\n  Saved as ${printable(saved)}` : '');
  });
  const title = passed ? colors.green('PASSED') : colors.red(incomplete ? 'INCOMPLETE' : 'FAILED');
  const rest = result.plan && !options.sweep ? ' Add --sweep to decide the whole plan.' : '';
  let advice = passed ? `These runs are a sample, not a proof.${isPlanComplete(result.plan) ? '' : rest}` : '';
  if (!options.save && result.findings.some(({ accepted }) => accepted === null))
    advice = 'Add --save to keep each replay as a test.';
  return [
    runs > 1 && formatCoverage(result, options.full ?? false, colors),
    ...findings,
    formatCounted(result),
    saving.problem && colors.red(printable(saving.problem)),
    [
      `${colors.bold(title)}  ${printable(program)}: ${describeCampaign(result)}`,
      `${formatVerdictCounts(verdicts) || 'No run ended'} ${colors.dim(`(${formatNumber(seconds, 2)} s of wall time)`)}. ${advice}`.trim(),
      describePlan(result.plan),
    ].join('\n'),
  ];
}
