// Gathers a night's evidence: it runs the tests, replays earlier findings, tries mutants and makes the Allure report.
import { basename, join } from 'node:path';
import { loadProject } from '../../project/load.ts';
import { packageVersion } from '../../project/package.ts';
import type { Project } from '../../project/project.ts';
import type { Evidence, InfrastructureError, Plan, TestReport } from '../../analysis/readiness/evidence.ts';
import { ALLURE_PAGE, AS_RUN_FOLDER } from '../../analysis/readiness/readiness.ts';
import { ALLURE_RESULTS, generateAllure } from './allure.ts';
import { budgetOf, describeBudget } from './budget.ts';
import { recheck } from './findings/recheck.ts';
import { readWithdrawals } from './findings/withdrawals.ts';
import type { History } from './history.ts';
import { findMutants } from './mutants.ts';
import { hashesOf, notesOfUnplanned, planOf, testFilesOf } from './plan.ts';
import { commitOf, runtimeName } from './provenance.ts';
import type { Settings } from './settings.ts';
import { runAllTests } from './vitest.ts';
import type { Workspace } from './workspace.ts';

export interface NightOptions extends Settings {
  readonly seed: number;
  /** Minutes of wall time for mutants. */
  readonly mutants?: number | undefined;
  readonly onPlan?: (plan: Plan) => void;
  readonly onReport?: (report: TestReport) => void;
}

/** A step that fails becomes part of the evidence. `allure` in the result is tonight's point in Allure's history. */
export async function gather(
  project: Project,
  options: NightOptions,
  workspace: Workspace,
  history: History,
): Promise<{ evidence: Evidence; allure: unknown }> {
  const root = project.root!;
  const started = new Date();
  const { seed, marginPlots, title = basename(root) } = options;
  const timeout = options.timeout * 1000;
  const withdrawals = readWithdrawals(root);
  const files = testFilesOf(project);
  const sources = hashesOf(project, files);
  const plan = planOf(project, files);
  const budget = budgetOf(options, plan.tests.filter(({ campaign }) => campaign).length);
  const certificate = {
    started: started.toISOString(),
    seconds: 0,
    commit: commitOf(root),
    harness: packageVersion(),
    runtime: runtimeName(),
    seed,
    budget: describeBudget(budget),
    sourcesHash: project.hash,
    sources,
  };
  options.onPlan?.(plan);

  const plugin = {
    detail: 'full' as const,
    marginPlots,
    timeout,
    allure: join(workspace.folder, ALLURE_RESULTS),
    asRun: join(workspace.report, AS_RUN_FOLDER),
    campaigns: { seed, ...budget },
  };
  const { reports, infrastructureErrors, log } =
    plan.tests.length + plan.scripts.length > 0
      ? await runAllTests(project, plugin, options.onReport)
      : { reports: [], infrastructureErrors: [], log: '' };
  workspace.write('vitest.log', log);

  const attempt = <Result>(what: string, work: Promise<Result>) =>
    work.catch(
      (error: Error) => void infrastructureErrors.push({ code: 'report-failed', message: `${what}: ${error.message}` }),
    );
  const rechecks = await attempt(
    'Earlier findings could not be replayed',
    recheck(history.standing, { project, plan, files }, timeout),
  );
  const mutation = options.mutants
    ? await attempt('Mutants could not be tried', findMutants(project, seed, options.mutants))
    : undefined;
  const trends = { title, history: history.nights.flatMap(({ allure }) => allure ?? []) };
  const page = join(workspace.report, ALLURE_PAGE);
  const allure =
    reports.length > 0
      ? await attempt('There is no Allure report', generateAllure(workspace.folder, page, trends))
      : undefined;

  const evidence: Evidence = {
    title,
    plan,
    reports,
    withdrawals,
    certificate: { ...certificate, seconds: (Date.now() - started.getTime()) / 1000 },
    infrastructureErrors: [...infrastructureErrors, ...changesSince(sources, root)],
    rechecks: rechecks ?? [],
    allureIds: allure?.ids ?? null,
    mutants: mutation?.mutants ?? null,
    notes: [...notesOfUnplanned(project), ...(mutation?.notes ?? [])],
  };
  return { evidence, allure: allure?.point };
}

/** A report must speak of the sources that lie beside it when it is published. */
function changesSince(before: Readonly<Record<string, string>>, root: string): InfrastructureError[] {
  const now = hashesOf(loadProject(root, { cache: false }));
  const changed = Object.keys({ ...before, ...now }).filter((file) => before[file] !== now[file]);
  return changed.map((file) => ({
    code: 'sources-changed',
    message: `${file} is not what it was when the night began.`,
  }));
}
