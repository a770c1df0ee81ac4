name: Nightly readiness

on:
  schedule:
    - cron: '17 3 * * *'
  workflow_dispatch:
    inputs:
      history_lost:
        description: 'history_lost: only if the history is gone, why the night may go on without it'
        type: string

permissions:
  contents: read
  actions: read

# One night at a time, so that each starts from the history that the last one left.
concurrency:
  group: nightly

jobs:
  nightly:
    runs-on: ubuntu-latest
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
          cache: npm
      - run: npm ci

      # The history holds the open findings, so it is an artifact: a cache may be evicted without a word.
      # An artifact can expire or be deleted too, and a night that went on without it could say GO over an open finding.
      - name: Find the history
        id: history
        uses: actions/github-script@v9
        with:
          script: |
            const { actions } = github.rest;
            const list = (method, query) => github.paginate(method, { ...context.repo, per_page: 100, ...query });
            const isOnBranch = ({ head_branch }) => head_branch === process.env.GITHUB_REF_NAME;
            const current = (await actions.getWorkflowRun({ ...context.repo, run_id: context.runId })).data;
            const allRuns = await list(actions.listWorkflowRuns, { workflow_id: current.workflow_id });
            const allArtifacts = (await list(actions.listArtifactsForRepo, { name: 'readiness-history' }))
              .filter(({ workflow_run }) => workflow_run.head_repository_id === workflow_run.repository_id)
              .sort((a, b) => b.created_at.localeCompare(a.created_at));
            const artifacts = allArtifacts.filter(({ expired }) => !expired);

            // The latest run that kept a history which is newer than this artifact. A run whose steps are no longer on record may have.
            async function lostSince(artifact, runs) {
              const since = artifact?.created_at ?? '';
              for (const run of runs.filter(({ id, updated_at }) => id !== artifact?.workflow_run.id && updated_at > since)) {
                const jobs = await list(actions.listJobsForWorkflowRun, { run_id: run.id, filter: 'all' });
                const kept = (step) => step.name === 'Keep the history' && step.conclusion === 'success' && step.started_at > since;
                const isForgotten = ({ steps, conclusion, started_at }) =>
                  !steps?.length && ['success', 'failure'].includes(conclusion) && started_at > since;
                if (jobs.some((job) => job.steps?.some(kept) || isForgotten(job))) return run.html_url;
              }
            }

            // A branch goes on from its own history. Its first night, as after a renaming, takes the latest of any branch.
            let artifact = artifacts.find(({ workflow_run }) => isOnBranch(workflow_run));
            let lost = await lostSince(artifact, allRuns.filter(isOnBranch));
            if (!artifact && !lost) {
              [artifact] = artifacts;
              lost = await lostSince(artifact, allRuns);
              if (!artifact && (allArtifacts.length > 0 || allRuns.length < context.runNumber)) lost ??= 'runs that are no longer listed';
            }

            const why = context.payload.inputs?.history_lost?.trim();
            if (lost && !why)
              return core.setFailed(
                `Earlier nights ran (${lost}), and their history is gone, so a finding may be open and unknown. ` +
                  'Look through the last readiness report that you have, and keep the replay of each open finding as a test. ' +
                  'Then run this workflow by hand, and say in "history_lost" why it may go on.',
              );
            if (lost) core.warning(`The history of ${lost} is gone. ${context.actor} went on without it: ${why}`);
            core.setOutput('run', artifact?.workflow_run.id ?? '');
      - name: Fetch the history
        if: ${{ steps.history.outputs.run != '' }}
        uses: actions/download-artifact@v8
        with:
          name: readiness-history
          path: reports
          run-id: ${{ steps.history.outputs.run }}
          github-token: ${{ github.token }}

      # The progress of the sweeps may be a cache, since a night that lacks it only has more to do.
      - uses: actions/cache/restore@v6
        with:
          path: .goal/sweeps
          key: sweeps-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: sweeps-

      - id: night
        run: npm run nightly
        timeout-minutes: 280

      - if: ${{ !cancelled() && hashFiles('.goal/sweeps/*') != '' }}
        uses: actions/cache/save@v6
        with:
          path: .goal/sweeps
          key: sweeps-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Keep the history
        if: ${{ !cancelled() && steps.night.outcome != 'skipped' && hashFiles('reports/history.json') != '' }}
        uses: actions/upload-artifact@v7
        with:
          name: readiness-history
          path: reports/history.json
          overwrite: true
      - name: Keep the report
        if: ${{ !cancelled() && steps.night.outcome != 'skipped' }}
        uses: actions/upload-artifact@v7
        with:
          name: readiness-report
          path: reports/latest
          overwrite: true
