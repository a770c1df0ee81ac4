// The planted defects of one of the benchmark's plants, with one seed. test/bench/defects.mjs has the whole table.
import { expect, test } from 'vitest';
import { runCampaign } from '../../harness/campaign/run-campaign.ts';
import * as stand from '../bench/defects/stand.mjs';
import { prepareGoal, projectOf, runGoal } from '../support/project.ts';

const sound = projectOf(stand.files);

test.each(Object.entries(stand.defects))('a small budget finds %s', async (_, { faults, from, to }) => {
  const project = sound.with({ [stand.edited]: stand.files[stand.edited].replace(from, to) });
  const { program } = prepareGoal(project, undefined, { file: 'campaign.test.goal' });
  const enough = new AbortController();
  const onProgress = ({ findings }) => findings > (to.includes('STUCK') ? 2 : 0) && enough.abort();
  const { findings } = await runCampaign(project, program, { runs: 1000, signal: enough.signal, onProgress });
  const finding = findings.find((each) => each.faults.length === faults);
  expect((await runGoal(sound, finding.replay, { file: 'replay.test.goal' })).passed).toBe(true);
});
