import { expect, test } from 'vitest';
import { compareTrials } from '../../harness/analysis/convergence/convergence.ts';
import { runTrial } from '../../harness/analysis/convergence/sampled-run.ts';
import { COUNTDOWN, historyFiles, prepared, project } from './support.ts';

const refinement = 4;

test('with steps four times shorter, no variable moves by 1% at any milestone of the count', async () => {
  const program = prepared(COUNTDOWN);
  const [coarse, fine] = [await runTrial(program), await runTrial(prepared(COUNTDOWN, { refinement }))];
  const comparison = compareTrials(program.names, coarse, fine);
  expect(comparison.variables).toEqual([]);
  expect(comparison).toMatchObject({ converged: true, fine: { verdict: 'go' } });
  expect(comparison.milestones.compared).toBeGreaterThan(40);
});

test.each(historyFiles)('%s still matches the record with shorter steps', async (file) => {
  for (const { name } of project.programs(file))
    expect((await prepared(file, { program: name, refinement }).run()).whyNot).toBeNull();
});
