// Runs the script of the workflow's "Find the history" step against a stand-in for GitHub's API.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';

const { steps } = parse(readFileSync(join(PACKAGE_FOLDER, '.github/workflows/nightly.yml'), 'utf8')).jobs.nightly;
const AsyncFunction = (async () => {}).constructor;
const script = new AsyncFunction(
  'github',
  'context',
  'core',
  'process',
  steps.find(({ id }) => id === 'history').with.script,
);
const keep = steps.find((step) => step.uses?.includes('upload') && step.with.name === 'readiness-history');

/**
 * Each night is a run, the oldest first, and the last is the present one. It `kept` a history unless it says otherwise,
 * and its artifact is `there`, `expired` or `deleted`.
 */
async function findHistory(nights, { why = '', deletedRuns = 0, renamedAfter = 0 } = {}) {
  const runs = nights.map(({ branch = 'main', kept = true, artifact = 'there', hasSteps = true }, index) => {
    const [id, time] = [index + 1, `2030-01-${10 + index}T03:00:00Z`];
    const step = { name: keep.name, conclusion: kept ? 'success' : 'skipped', started_at: time };
    return {
      id,
      head_branch: branch,
      updated_at: time,
      html_url: `run ${id}`,
      jobs: [{ conclusion: 'failure', started_at: time, steps: hasSteps ? [step] : [] }],
      artifacts:
        kept && artifact !== 'deleted'
          ? [{ expired: artifact === 'expired', created_at: time, workflow_run: { id, head_branch: branch } }]
          : [],
    };
  });
  const actions = {
    getWorkflowRun: async () => ({ data: { workflow_id: 1 } }),
    listWorkflowRuns: () => runs.slice(renamedAfter).toReversed(),
    listArtifactsForRepo: () => runs.flatMap(({ artifacts }) => artifacts),
    listJobsForWorkflowRun: ({ run_id }) => runs[run_id - 1].jobs,
  };
  const result = {};
  await script(
    { rest: { actions }, paginate: async (method, query) => method(query) },
    {
      repo: {},
      runId: runs.length,
      runNumber: runs.length + deletedRuns - renamedAfter,
      actor: 'someone',
      payload: { inputs: { history_lost: why } },
    },
    {
      setFailed: (message) => void (result.failed = message),
      warning: (message) => void (result.warning = message),
      setOutput: (name, value) => void (result[name] = value),
    },
    { env: { GITHUB_REF_NAME: 'main' } },
  );
  return result;
}

test('no action is older than its first major version that runs on Node 24', () => {
  const first = {
    checkout: 5,
    'setup-node': 5,
    'github-script': 8,
    cache: 5,
    'upload-artifact': 6,
    'download-artifact': 7,
  };
  const used = steps.flatMap(({ uses }) => uses ?? []);
  expect(used.length).toBeGreaterThan(0);
  for (const action of used) {
    const [, name, major] = /^actions\/([\w-]+).*@v(\d+)$/.exec(action);
    expect(Number(major), action).toBeGreaterThanOrEqual(first[name]);
  }
});

const TONIGHT = { kept: false };

test.each([
  ['the first night has none', [TONIGHT], ''],
  ['so has one after runs that never came to their night', [{ kept: false }, TONIGHT], ''],
  ['the latest is taken', [{ artifact: 'expired' }, {}, {}, { kept: false }, TONIGHT], 3],
  ["a branch takes its own before another's", [{}, { branch: 'trial' }, TONIGHT], 1],
  ['a renamed branch takes that of its old name', [{ branch: 'master' }, TONIGHT], 1],
  ['so does a renamed workflow', [{}, TONIGHT], 1, { renamedAfter: 1 }],
])('%s', async (_, nights, run, options = {}) => expect(await findHistory(nights, options)).toEqual({ run }));

test.each([
  ['it has expired', [{ artifact: 'expired' }, TONIGHT]],
  ['it was deleted', [{ artifact: 'deleted' }, TONIGHT]],
  ['only an older one is left', [{}, { artifact: 'deleted' }, TONIGHT]],
  ['the last run failed for the same reason', [{ artifact: 'deleted' }, { kept: false }, TONIGHT]],
  ['the steps of the earlier runs are gone too', [{ artifact: 'deleted', hasSteps: false }, TONIGHT]],
  ['a second attempt has lost what the first kept', [{}, { artifact: 'deleted' }]],
  ["only another branch's is left", [{ artifact: 'deleted' }, { branch: 'trial' }, TONIGHT]],
  ['it has expired, and the workflow has another name', [{ artifact: 'expired' }, TONIGHT], { renamedAfter: 1 }],
  ['the earlier runs were deleted', [TONIGHT], { deletedRuns: 5 }],
])('the workflow fails, and says what to do, if %s', async (_, nights, options = {}) => {
  expect(await findHistory(nights, options)).toEqual({
    failed: expect.stringMatching(/history is gone.*history_lost/),
  });
});

test('a person may go on without the history, and that is recorded', async () => {
  expect(await findHistory([{ artifact: 'expired' }, TONIGHT], { why: 'No finding was open' })).toEqual({
    run: '',
    warning: 'The history of run 1 is gone. someone went on without it: No finding was open',
  });
});
