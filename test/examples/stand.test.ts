import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TestFile } from '../../harness/apps/api/test-file.ts';
import { runCampaign } from '../../harness/campaign/run-campaign.ts';
import { loadProject } from '../../harness/project/load.ts';
import { checkProject } from '../../harness/project/not-run.ts';
import { PACKAGE_FOLDER } from '../../harness/project/package.ts';
import { runProgram } from '../../harness/run/run.ts';
import { prepareGoal } from '../support/project.ts';

const [PROCEDURE, TESTS] = ['procedures/hotfire.goal', 'procedures/hotfire.test.goal'];
const stand = loadProject(join(PACKAGE_FOLDER, 'docs', 'examples', 'stand'), { cache: false });
const file = new TestFile(stand, TESTS);

test('it has no errors and no warnings', () => expect(checkProject(stand)).toEqual([]));

// Each failure mode gets one run here, and test/slow/stand.test.ts gives the campaigns their own budgets.
test.each(file.tests.map((entry) => [entry.name, entry]))('%s', async (_, entry) => {
  expect((await file.run(entry, { campaigns: { workers: 1, runs: 1 } })).failure).toBeUndefined();
});

test("the campaign finds a step that trusts one person's word, and the replay names the slip", async () => {
  const planted = stand.with({ [PROCEDURE]: stand.source(PROCEDURE).replace(/VERIFY <DOOR>.*/, '') });
  const { program } = prepareGoal(planted, undefined, { file: TESTS, program: 'ANY ONE SLIP IS SAFE' });
  const { findings } = await runCampaign(planted, program, { untilFinding: true });
  expect(findings).toMatchObject([{ verdict: 'hazard', tags: ['STD-1'], replayed: true }]);
  expect(findings[0].statements).toEqual(['FAIL OPERATOR (CELL CLEAR) WRONG;']);

  const replay = (project) => runProgram(prepareGoal(project, findings[0].replay, { file: 'a.test.goal' }).program);
  expect([(await replay(planted)).passed, (await replay(stand)).passed]).toEqual([false, true]);
});
