// Gives the public API its entry points, which load a project and run its programs.
import { isAbsolute, posix } from 'node:path';
import type { CheckedProgram } from '../../goal/check/program.ts';
import type { SimulationOptions } from '../../executive/controls.ts';
import type { Simulation } from '../../executive/simulation.ts';
import { hasErrors, type Diagnostic } from '../../core/diagnostic.ts';
import { campaignInText } from '../../core/diagnostics/procedures.ts';
import { MAX_CYCLE, MIN_CYCLE } from '../../core/time.ts';
import { loadProject as loadSources } from '../../project/load.ts';
import { checkProject } from '../../project/not-run.ts';
import { pathIn, withSlashes } from '../../project/paths.ts';
import type { Prepared } from '../../project/prepared.ts';
import { Project, type Preparation, type ProgramTarget } from '../../project/project.ts';
import { replayOf } from '../../run/replay.ts';
import { runInTime } from '../../run/run.ts';
import { recordAgain, whyVerdict } from '../../analysis/investigation.ts';
import { explainFailure } from '../../report/terminal/failure.ts';
import { chainsOf, formatChain } from '../../analysis/why/cause.ts';
import { withDeadline } from '../../run/deadline.ts';
import { watchHeap } from '../../run/heap.ts';
import { announced } from './announce.ts';
import { describeErrors } from './test-failure.ts';
import { steppable } from './simulation.ts';
import type { AnyPlant, GoalProject, RunResult, RunSettings, Values } from './types.ts';
import { pickCases } from '../../project/cases.ts';
import { tidyDiagnostics } from '../../project/diagnostics.ts';

/** The sources that were to be run have errors. The message shows them as `goal check` does. */
export class InvalidSourceError extends Error {
  override readonly name = 'InvalidSourceError';
  readonly diagnostics: readonly Diagnostic[];

  constructor(message: string, diagnostics: readonly Diagnostic[]) {
    super(message);
    this.diagnostics = diagnostics;
  }
}

/** Loads the project in a folder. Each file is read once, so load it again to see edits. */
export function loadProject<Plant extends Values<Plant> = AnyPlant>(folder = '.'): GoalProject<Plant> {
  watchHeap();
  return publicProject(loadSources(folder));
}

/** Makes a project in memory, from paths and their contents. */
export function createProject<Plant extends Values<Plant> = AnyPlant>(
  files: Readonly<Record<string, string | Uint8Array>>,
): GoalProject<Plant> {
  watchHeap();
  return publicProject(Project.fromFiles(files));
}

/** Text is treated as a test file, so that it may read true values with `ACTUAL`. */
const TEXT_FILE = 'text.test.goal';

function publicProject<Plant extends Values<Plant>>(project: Project): GoalProject<Plant> {
  const valid = <Program extends CheckedProgram | undefined>(
    { program, diagnostics }: Preparation<Program>,
    text?: string,
  ): Prepared<Program> => {
    if (program) return program;
    throw new InvalidSourceError(
      describeErrors(diagnostics, (file) => (file === TEXT_FILE ? text : undefined) ?? project.source(file)),
      diagnostics,
    );
  };
  const pathOf = (file: string) =>
    posix.normalize(isAbsolute(file) ? pathIn(project.root ?? '/', file) : withSlashes(file));

  /** Names the cases that the settings pick, or else the one program. */
  const namesIn = (sources: Project, file: string, { program, case: wanted = {} }: RunSettings) => {
    const picks = Object.entries(wanted).map(([name, value]) => `${name}=${value}`);
    const runs = pickCases(sources.runsOf(file, program), picks);
    return runs.length > 0 ? runs.map(({ name }) => name) : [program];
  };
  /** With several cases left, the checker refuses the program and says how to name one. */
  const prepareOne = (given: string, settings: RunSettings) => {
    const file = pathOf(given);
    const names = namesIn(project, file, settings);
    return valid(project.prepare({ file, program: names.length === 1 ? names[0] : settings.program }));
  };

  const run = async (target: ProgramTarget, settings: RunSettings, judging: SimulationOptions = {}) => {
    const { file = TEXT_FILE, text } = target;
    const mayHaveCases = text === undefined || settings.case !== undefined || /\bCASES\b/i.test(text);
    const sources = text !== undefined && mayHaveCases ? project.with({ [file]: text }) : project;
    const names = mayHaveCases ? namesIn(sources, file, settings) : [settings.program];
    const runs = names.map((program) => {
      const preparation = project.prepare({ ...target, program });
      const prepared = valid(preparation, text);
      const { modes = [], dispersions = [], variesNoiseAt } = prepared.checked.header.campaign ?? {};
      const claim = [...[...modes, ...dispersions].map(({ at }) => at), variesNoiseAt].find(
        (at) => at?.file === TEXT_FILE,
      );
      if (claim) valid({ program: undefined, diagnostics: [campaignInText(claim)] }, text);
      // The calling TypeScript makes checks of its own, so the text need make none.
      const options = text === undefined ? {} : { needsCheck: false, ...judging };
      return () => runForResult<Plant>(prepared, preparation.diagnostics, settings, options);
    });
    return announced(runCases(runs));
  };

  return {
    check: () => checkProject(project),
    run: (file, settings = {}) => run({ file: pathOf(file) }, settings),
    runText: (text, settings = {}) => run({ text, file: TEXT_FILE }, settings),
    start: (file, settings = {}) => steppable(prepareOne(file, settings).start()),
    async failureSpace(file, settings = {}) {
      const prepared = prepareOne(file, settings);
      const { failureSpaceOf } = await import('./failure-space.ts');
      // As in a campaign, a failure may be drawn for a time that its run does not reach.
      return failureSpaceOf(prepared, settings, (text, each) =>
        run({ text, file: TEXT_FILE }, each, { isTest: false }),
      );
    },
    simulate({ plant: name, cycle } = {}) {
      if (cycle !== undefined && !(cycle >= MIN_CYCLE && cycle <= MAX_CYCLE))
        throw new RangeError(`A cycle is from ${MIN_CYCLE} to ${MAX_CYCLE} seconds, not ${cycle}.`);
      const plant = project.plant(name);
      if (plant) return steppable(valid(project.preparePlant(plant, { cycle })).start());
      const known = project.plantNames();
      const diagnostics = known.length === 0 ? project.check() : [];
      if (hasErrors(diagnostics)) valid({ program: undefined, diagnostics });
      throw new RangeError(
        `${name === undefined ? 'Say which plant to simulate' : `There is no plant ${name}`}: the project has ${known.join(', ') || 'none'}.`,
      );
    },
  };
}

/** Makes the runs in turn. Their result passes only if each of them did. */
async function runCases<Plant extends Values<Plant>>(
  runs: readonly (() => Promise<RunResult<Plant>>)[],
): Promise<RunResult<Plant>> {
  const cases: RunResult<Plant>[] = [];
  for (const run of runs) cases.push(await run());
  const shown = cases.find(({ passed }) => !passed) ?? cases[0]!;
  if (cases.length === 1) return shown;
  return { ...shown, warnings: tidyDiagnostics(cases.flatMap(({ warnings }) => warnings)), cases };
}

/** Runs a program, and gives the public form of its result. */
async function runForResult<Plant extends Values<Plant>>(
  prepared: Prepared,
  diagnostics: readonly Diagnostic[],
  { timeout, signal }: RunSettings,
  options: SimulationOptions,
): Promise<RunResult<Plant>> {
  let values: Plant;
  const onEnd = (simulation: Simulation) => void (values = simulation.values() as Plant);
  const result = await runInTime(prepared, { ...options, timeout, signal, onEnd });
  const { program, verdict, passed, time, countdown, reason, location, log, lockstep } = result;
  return {
    program,
    verdict,
    passed,
    time,
    countdown,
    reason,
    location,
    log,
    explanation: explainFailure(result),
    values: values!,
    warnings: [...diagnostics, ...result.warnings],
    lockstep,
    why: () =>
      withDeadline({ timeout, signal }, async (stop) => {
        const replay = replayOf(prepared, { ...options, signal: stop }, result);
        return chainsOf(await whyVerdict(result, await recordAgain(result, replay), replay)).map(formatChain);
      }),
  };
}
