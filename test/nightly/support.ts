import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashesOf, planOf, testFilesOf } from '../../harness/apps/nightly/plan.ts';
import { recheck } from '../../harness/apps/nightly/findings/recheck.ts';
import { remember } from '../../harness/core/remember.ts';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { decide } from '../../harness/analysis/readiness/decide.ts';
import { nightOf, NO_PAST_NIGHTS, standingOf } from '../../harness/analysis/readiness/past-nights.ts';
import { projectOf } from '../support/project.ts';

/** A tank that is filled by either of two gauges. It overfills only if both read low, which is accepted. */
export const STAND = {
  'models/stand.model': `DATABANK STAND;
:SYS STAND;
:INIT D FILL /OFF/;
:INIT C LEVEL /0/ GAL;
:INIT C GAUGE_A /0/ GAL;
:INIT C GAUGE_B /0/ GAL;
:CMOD;
  CALL INTGRL(LEVEL, LFS(FILL, 2.0, 0.0));
:BMOD;
  GAUGE_A = LEVEL;
  GAUGE_B = LEVEL;
:SYSEND;
`,
  'procedures/requirements.csv': `id,console,text
HAZ-1,SAFETY,The tank never holds 58 gallons.
FILL-1,PROPELLANTS,The fill ends within 30 seconds or is scrubbed.
`,
  'procedures/fill.goal': `BEGIN PROGRAM (FILL);
  [HAZ-1] ALWAYS <LEVEL> < 58 GAL;
  ON SCRUB TURN OFF <FILL>;
  TURN ON <FILL>;
  [FILL-1] VERIFY <GAUGE_A> >= 50 GAL OR <GAUGE_B> >= 50 GAL WITHIN 30 SEC ELSE SCRUB TEXT(The fill is slow);
  TURN OFF <FILL>;
END PROGRAM;
`,
  'procedures/fill.test.goal': `BEGIN PROGRAM (IT FILLS);
  PERFORM PROGRAM (FILL);
  VERIFY <LEVEL> > 45 GAL;
END PROGRAM;
`,
  'procedures/faults.test.goal': `BEGIN PROGRAM (FILL SURVIVES TWO FAULTS);
MAY FAIL <GAUGE_A>, <GAUGE_B> TO 0 GAL;
TOLERATE 2 FAULTS;
RUNS 20;
ACCEPT <GAUGE_A>, <GAUGE_B> FOR [HAZ-1] TEXT(The gauges share no part);
  PERFORM PROGRAM (FILL);
END PROGRAM;
`,
};

/** The files with a piece of one of them replaced. */
export function edited(files, path, from, to) {
  const text = files[path].replace(from, to);
  if (text === files[path]) throw new Error(`${path} has no ${from}`);
  return { ...files, [path]: text };
}

/** Only one gauge is read, so one failure overfills the tank. */
export const ONE_GAUGE = edited(STAND, 'procedures/fill.goal', ' OR <GAUGE_B> >= 50 GAL', '');

export const SEED = 7;

/** The same files always give the same runs, and many tests need the same nights. */
const runs = new Map();
const runsOf = (files) => remember(runs, JSON.stringify(files), () => runAll(files));

async function runAll(files) {
  const project = projectOf(files);
  const testFiles = testFilesOf(project);
  const reports = [];
  for (const [file, testFile] of testFiles)
    for (const test of testFile.tests) {
      const { failure, summary, campaign } = await testFile.run(test, {
        detail: 'full',
        campaigns: { seed: SEED, sweep: true },
      });
      const state = failure ? 'failed' : 'passed';
      reports.push({
        file,
        name: test.name,
        state,
        error: failure?.message,
        seconds: 0,
        sourcesHash: project.hash,
        summary,
        campaign,
      });
    }
  return { project, testFiles, reports };
}

/** A night's evidence from real runs in this process, with no Vitest and no disk. */
export async function evidenceOf(files, started = '2030-01-01T03:00:00.000Z') {
  const { project, reports } = await runsOf(files);
  const certificate = {
    started,
    seconds: 1,
    commit: null,
    harness: '0',
    runtime: 'test',
    seed: SEED,
    budget: '',
    sourcesHash: project.hash,
    sources: hashesOf(project),
  };
  const plan = planOf(project);
  return {
    title: 'Stand',
    certificate,
    plan,
    reports,
    infrastructureErrors: [],
    rechecks: [],
    withdrawals: [],
    allureIds: null,
    mutants: null,
    notes: [],
  };
}

export const readinessOf = async (files) => decide(await evidenceOf(files), NO_PAST_NIGHTS);

/** The night after `before`, or after a history. `alter` stands for bad luck, such as a search that misses. */
export async function nextNight(before, files, alter = (evidence) => evidence) {
  const memory = before.standing ? before : { nights: [nightOf(before)], standing: standingOf(before) };
  const started = new Date(Date.parse(memory.nights.at(-1).started) + 86_400_000).toISOString();
  const evidence = alter(await evidenceOf(files, started));
  const { project, testFiles } = await runsOf(files);
  const rechecks = await recheck(memory.standing, { project, plan: evidence.plan, files: testFiles }, 60_000);
  return decide({ ...evidence, rechecks }, memory);
}

/** A search that came upon nothing. */
export const unlucky = (evidence) => ({
  ...evidence,
  reports: evidence.reports.map((each) =>
    each.campaign
      ? {
          ...each,
          state: 'passed',
          summary: { ...each.summary, passed: true },
          campaign: { ...each.campaign, passed: true, findings: [] },
        }
      : each,
  ),
});

export const findingsOf = ({ findings }) =>
  findings.map(({ variables, status }) => `${variables.join('+')} ${status}`).sort();

/** The built command, in a process of its own. */
export function start(folder, ...args) {
  const main = ['dist/cli/main.js', '--project', folder];
  const child = spawn(process.execPath, [...main, ...args], {
    cwd: PACKAGE_FOLDER,
    env: { ...process.env, NO_COLOR: '1' },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  return { child, ended: once(child, 'close').then(([status]) => ({ status, output })) };
}

export const codesOf = ({ reasons }) => reasons.map(({ code }) => code);
export const latest = (folder, file) => readFileSync(join(folder, 'reports/latest', file), 'utf8');

const ATTACK = `=1+1 <script>document.title="ran"</script><img src=x onerror='document.title="ran"'> & ]]>`;

const NAME = `=1+1 "A" 'B' &AMP ]]`;

/** A red night with markup in a file's and a test's name, a requirement, a console, a reason, an ACCEPT and the title. */
export const HOSTILE = {
  text: ATTACK,
  name: NAME,
  files: {
    ...edited(ONE_GAUGE, 'procedures/faults.test.goal', 'The gauges share no part', ATTACK),
    'procedures/requirements.csv': `${STAND['procedures/requirements.csv']}X-1,<b>=1+1</b>,"${ATTACK.replaceAll('"', '""')}"\n`,
    'procedures/<img src=x><script>.test.goal': `BEGIN PROGRAM (${NAME});\n  PRINT TEXT(${ATTACK});\n  [X-1] VERIFY <FILL> IS ON ELSE SCRUB TEXT(${ATTACK});\nEND PROGRAM;\n`,
    'reports/nightly.json': JSON.stringify({ title: ATTACK }),
  },
};
