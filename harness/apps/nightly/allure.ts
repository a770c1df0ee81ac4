// Runs Allure to make the night's report of steps and plots.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Attachment, StepResult } from 'allure-js-commons';
import { ALLURE_CONFIG, CHARTS } from '../../report/allure/categories.ts';
import { testKey } from '../../analysis/readiness/evidence.ts';
import { guardProcess, OWN_GROUP } from '../../links/controller/reaper.ts';
import { nameDownloads, packData, selfContained } from './allure-page.ts';
import { causeIn, fileBeside, startScript } from './child.ts';

export const ALLURE_RESULTS = 'allure-results';

/** The part that we read of one line of Allure's history. */
interface AllurePoint {
  readonly testResults: Record<
    string,
    {
      id: string;
      name: string;
      fullName: string;
      labels: { name: string; value: string }[];
      message?: string | undefined;
      trace?: string | undefined;
    }
  >;
}

const SUITES = ['parentSuite', 'suite', 'subSuite'];

/**
 * Makes one page of the results in the folder `work`, since from disk a browser lets a page fetch no other file.
 * Gives each test's id there, and tonight's point for the history. Throws if there is no whole report.
 */
export async function generateAllure(
  work: string,
  page: string,
  { title, history }: { title: string; history: readonly unknown[] },
): Promise<{ ids: Map<string, string>; point: unknown }> {
  const historyPath = join(work, 'allure-history.jsonl');
  writeFileSync(historyPath, history.map((point) => `${JSON.stringify(point)}\n`).join(''));
  const charts = [...CHARTS.ofOneRun, ...(history.length > 0 ? CHARTS.ofHistory : [])];
  const awesome = { options: { singleFile: true, reportLanguage: 'en', groupBy: SUITES, charts } };
  writeFileSync(
    join(work, 'allurerc.json'),
    JSON.stringify({ ...ALLURE_CONFIG, name: title, historyPath, plugins: { awesome } }),
  );

  const args = ['generate', ALLURE_RESULTS, '--config', 'allurerc.json', '--output', 'allure'];
  const { child, ended } = startScript(fileBeside('allure', '../cli.js'), args, {
    cwd: work,
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    detached: OWN_GROUP,
  });
  guardProcess(child);
  const { failure, output } = await ended;
  // Allure ends with status 0 whatever has failed, so what it wrote is the proof.
  const points = readFileSync(historyPath, 'utf8').split('\n').filter(Boolean);
  if (failure || points.length <= history.length)
    throw new Error(`Allure ${failure ?? 'made no report'}${causeIn(output)}`);

  const html = readFileSync(join(work, 'allure', 'index.html'), 'utf8');
  mkdirSync(dirname(page), { recursive: true });
  writeFileSync(page, packData(nameDownloads(selfContained(html), attachmentsIn(join(work, ALLURE_RESULTS)))));

  const point = JSON.parse(points.at(-1)!) as AllurePoint;
  const ids = new Map<string, string>();
  for (const result of Object.values(point.testResults)) {
    const file = SUITES.flatMap((suite) => result.labels.find(({ name }) => name === suite)?.value ?? []).join('/');
    ids.set(testKey(file, result.name), result.id);
    // The full name of a test in a Vitest file is its key, after the name of the package if there is one.
    ids.set(result.fullName.replace(/^[^#:]*:/, ''), result.id);
    // A test may have hundreds of requirements, and the trends need none of them.
    result.labels = result.labels.filter(({ name }) => name === 'severity' || SUITES.includes(name));
    result.message = result.message?.split('\n', 1)[0];
    result.trace = undefined;
  }
  return { ids, point };
}

function attachmentsIn(results: string): Attachment[] {
  const within = ({ attachments, steps }: StepResult): Attachment[] => [...attachments, ...steps.flatMap(within)];
  return readdirSync(results)
    .filter((name) => name.endsWith('-result.json'))
    .flatMap((name) => within(JSON.parse(readFileSync(join(results, name), 'utf8')) as StepResult));
}
