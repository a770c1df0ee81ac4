import { expect, test } from 'vitest';
import { compareRuns } from '../../harness/analysis/convergence/convergence.ts';
import { runSampled } from '../../harness/analysis/convergence/sampled-run.ts';
import { runProgram } from '../../harness/run/run.ts';
import { COUNTDOWN, historyFiles, prepared, project } from './support.ts';

const refinement = 4;

test('with steps four times shorter, no variable moves by 1% at any milestone of the count', async () => {
  const program = prepared(COUNTDOWN);
  const [coarse, fine] = [await runSampled(program), await runSampled(prepared(COUNTDOWN, { refinement }))];
  const comparison = compareRuns(program.names, coarse, fine);
  expect(comparison.variables).toEqual([]);
  expect(comparison).toMatchObject({ converged: true, fine: { verdict: 'go' } });
  expect(comparison.milestones.compared).toBeGreaterThan(40);
});

test.each(historyFiles)('%s still matches the record with shorter steps', async (file) => {
  for (const { name } of project.programs(file))
    expect((await runProgram(prepared(file, { program: name, refinement }))).whyNot).toBeNull();
});
