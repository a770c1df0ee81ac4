// Produces what `goal run` shows beyond the verdict: traces, plots, the timeline and the causes of a failure.
import type { Command } from 'commander';
import type { VariableId } from '../../model/check/variable.ts';
import { nearest } from '../../core/nearest.ts';
import { didYouMean } from '../../core/words.ts';
import type { Outcome, RunEvent } from '../../executive/record.ts';
import type { Simulation } from '../../executive/simulation.ts';
import type { Prepared } from '../../project/prepared.ts';
import type { Project } from '../../project/project.ts';
import { replayOf } from '../../run/replay.ts';
import type { Replay } from '../../run/replay-types.ts';
import type { FinishedRun } from '../../run/run.ts';
import { UsageError } from '../../core/usage-error.ts';
import { chartVariables, chartVerdict, MAX_PANELS } from '../../analysis/charts/charts.ts';
import { whyVerdict } from '../../analysis/investigation.ts';
import { plotTimeline, plotVariables, plotVerdict } from '../../report/plot/run-plots.ts';
import { Recorder, type Recording } from '../../analysis/recording/recorder.ts';
import { csvWriter } from '../../formats/trace/csv.ts';
import { variablesMatching, variablesUsedBy, writeTrace } from '../../analysis/trace/trace.ts';
import { vcdWriter } from '../../formats/trace/vcd.ts';
import type { Cause } from '../../analysis/why/cause.ts';
import { AsRunFile } from './as-run-file.ts';
import type { Context } from './context.ts';
import { recordDataLinks } from '../../analysis/trace/data-links.ts';
import { LinkRecorder } from '../../links/wires/recorder.ts';
import { refuseSource, requireEnding, withDraft, writeWhole } from './output-file.ts';
import { definePcmOptions, pcmFormatOf, type PcmOptions } from './pcm-options.ts';
import { findingsOf, type CheckMargin } from '../../analysis/summary.ts';

export interface EvidenceOptions extends PcmOptions {
  readonly trace?: string;
  readonly plot?: string;
  readonly asRun?: string;
  readonly timeline?: string;
  readonly vars?: readonly string[];
  /** The margins of the checks are wanted, for a table of cases. */
  readonly hasMargins?: boolean;
}

export function defineEvidenceOptions(command: Command): void {
  const names = (text: string, earlier: readonly string[] = []) => [
    ...earlier,
    ...text.split(/[\s,<>]+/).filter(Boolean),
  ];
  command
    .option('--trace <file>', 'write variables against time, as .csv or .vcd, or the data links as .ch10')
    .option('--plot <file>', 'draw the check that decided the run, or else variables, as .svg')
    .option('--as-run <file>', 'log every command, check and answer, as .html to sign or as .csv')
    .option('--timeline <file>', 'draw the whole run, as .svg')
    .option('--vars <names>', "which variables, as in LEVEL,LV1:* (default: the program's own)", names);
  definePcmOptions(command);
}

/** It listens to the run, and then replays it to make the files and find the causes. */
export class RunEvidence {
  /** These are known after `finish`, if the run had a listener. */
  margins: readonly CheckMargin[] = [];
  readonly #context: Context;
  readonly #prepared: Prepared;
  readonly #options: EvidenceOptions;
  readonly #variables: readonly VariableId[];
  readonly #links: LinkRecorder | undefined;
  readonly #asRun: AsRunFile | undefined;
  #recorder: Recorder | undefined;

  /** Refuses bad options before anything has run. On a stand, only the `measured` variables can be shown. */
  constructor(
    context: Context,
    project: Project,
    prepared: Prepared,
    options: EvidenceOptions,
    measured?: ReadonlySet<VariableId>,
  ) {
    this.#context = context;
    this.#prepared = prepared;
    this.#options = options;
    const { trace, plot, timeline, vars } = options;
    requireEnding('--trace', trace, ['.csv', '.vcd', '.ch10']);
    requireEnding('--plot', plot, ['.svg']);
    requireEnding('--timeline', timeline, ['.svg']);
    if (trace !== undefined) refuseSource(context.resolve(trace), project, 'trace');
    if (/\.ch10$/i.test(trace ?? ''))
      this.#links = new LinkRecorder(prepared.checked.name, prepared.names, prepared.timebase, pcmFormatOf(options));
    if (vars && (trace === undefined || this.#links) && plot === undefined)
      throw new UsageError(
        '--vars has nothing to choose for.',
        this.#links ? 'A Chapter 10 file holds all that the databank maps.' : 'Add --trace FILE or --plot FILE.',
      );
    if (vars?.length === 0) throw new UsageError('--vars names no variable.', 'List them, as in --vars LEVEL,VALVE.');
    if (plot !== undefined && timeline !== undefined && context.resolve(plot) === context.resolve(timeline))
      throw new UsageError('--plot and --timeline name the same file.', 'Give each a file of its own.');
    const asRun = options.asRun === undefined ? undefined : context.resolve(options.asRun);
    if (trace !== undefined && asRun === context.resolve(trace))
      throw new UsageError('--trace and --as-run name the same file.', 'Give each a file of its own.');
    this.#asRun = asRun === undefined ? undefined : new AsRunFile(asRun, project, prepared.checked);
    const isShown = (id: VariableId) => measured?.has(id) ?? true;
    this.#variables = vars
      ? [...new Set(vars.flatMap((pattern) => find(pattern, prepared, isShown)))]
      : variablesUsedBy(prepared.checked).filter(isShown);
    const unmeasured = this.#links?.sent.find((id) => !isShown(id));
    if (unmeasured !== undefined)
      throw new UsageError(
        `${prepared.names.variables[unmeasured]!.name} is on a data link, and cannot be read from the device.`,
        'Give it a Modbus address, or write the trace as .csv.',
      );
    if (vars && plot !== undefined && this.#variables.length > MAX_PANELS)
      throw new UsageError(
        `A plot shows at most ${MAX_PANELS} variables, and --vars names ${this.#variables.length}.`,
        'Name fewer, or use --trace alone.',
      );
  }

  /** With `--json` and no file to write, a run needs no listener, and is quicker without. */
  get isWanted(): boolean {
    const { trace, plot, timeline, hasMargins = false } = this.#options;
    return hasMargins || !this.#context.options.json || (trace ?? plot ?? timeline ?? this.#asRun) !== undefined;
  }

  /** The variables whose values the files need. */
  get replayed(): VariableId[] {
    const { trace, plot } = this.#options;
    return (trace ?? plot) === undefined ? [] : [...new Set([...this.#variables, ...(this.#links?.sent ?? [])])];
  }

  /** Call this before the simulation's first cycle. */
  listenTo(simulation: Simulation): void {
    if (this.isWanted) this.#recorder = new Recorder(simulation.statements);
    this.#asRun?.listenTo(simulation);
  }

  readonly onEvent = (event: RunEvent): void => {
    this.#recorder?.take(event);
    this.#asRun?.onEvent(event);
  };

  /** Writes the files, and gives the causes behind a run that did not pass. */
  async finish(outcome: FinishedRun): Promise<Cause[]> {
    this.#asRun?.finish(outcome);
    if (!this.#recorder) return [];
    const recording = this.#recorder.finish(outcome);
    this.margins = findingsOf(outcome, recording).margins;
    const replay = replayOf(this.#prepared, {}, outcome);
    const why = outcome.passed && this.#options.plot === undefined ? [] : await whyVerdict(outcome, recording, replay);
    await this.#writeFiles(outcome, recording, replay, why);
    return why;
  }

  /** Writes the files of a run on a stand from its history. `setting` says what it ran against. */
  async finishOnStand(outcome: Outcome, setting: string, history: Replay): Promise<void> {
    this.#asRun?.finish(outcome, setting);
    await this.#writeFiles(outcome, this.#recorder!.finish(outcome), history);
  }

  /** With no causes, a plot shows variables and not the deciding check. */
  async #writeFiles(outcome: Outcome, recording: Recording, replay: Replay, why?: readonly Cause[]): Promise<void> {
    const { trace, plot, timeline, vars } = this.#options;
    const save = (file: string, text: string) => writeWhole(this.#context.resolve(file), (write) => write(text));
    const links = this.#links;
    if (trace !== undefined && links) {
      await withDraft(this.#context.resolve(trace), async (file) => {
        await recordDataLinks(links, replay, recording.timeline.end.time, (bytes) => file.write(bytes));
        file.commit();
      });
    } else if (trace !== undefined) {
      await writeWhole(this.#context.resolve(trace), (write) =>
        writeTrace(this.#variables, replay, recording.timeline, (channels) =>
          /\.vcd$/i.test(trace) ? vcdWriter(outcome.program, channels, write) : csvWriter(channels, write),
        ),
      );
    }
    if (plot !== undefined) {
      const decisive = vars || !why ? undefined : await chartVerdict(outcome, recording, replay, why);
      const svg = decisive
        ? plotVerdict(decisive, outcome, recording.timeline)
        : plotVariables(await chartVariables(this.#variables, replay, recording.timeline), outcome, recording.timeline);
      await save(plot, svg);
    }
    if (timeline !== undefined) await save(timeline, plotTimeline(outcome, recording.timeline));
  }
}

function find(pattern: string, { names }: Prepared, isShown: (id: VariableId) => boolean): VariableId[] {
  const found = variablesMatching(pattern, names);
  if (found.some(isShown)) return found.filter(isShown);
  if (found.length > 0)
    throw new UsageError(`${pattern} cannot be read from the device.`, 'Name variables that have a Modbus address.');
  const similar = nearest(pattern.toUpperCase(), names.ids.keys());
  const hint = /^(CDT|ELAPSED)$/i.test(pattern)
    ? 'Both clocks are always there.'
    : 'A * stands for any characters, as in LV1:*.';
  throw new UsageError(`No variable of ${names.name} matches ${pattern}.`, didYouMean(similar, hint));
}
