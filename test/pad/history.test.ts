import { expect, test } from 'vitest';
import { runProgram } from '../../harness/run/run.ts';
import { historyFiles, prepared, project } from './support.ts';

/** The project without the one statement that carries a tag. */
function without(tag) {
  const statement = new RegExp(`\\[${tag}\\][^;]*;`);
  const files = project.files.filter((file) => file.endsWith('.goal') && statement.test(project.source(file)));
  expect(files).toHaveLength(1);
  return project.with({ [files[0]]: project.source(files[0]).replace(statement, 'WAIT 0 SEC;') });
}

const replays = historyFiles.flatMap((file) =>
  project
    .programs(file)
    .map(({ name }) => ({ file, name, tag: /Caught by ([A-Z0-9-]+)\./.exec(project.source(file))[1] })),
);

test('all 21 events are replayed, and three of them launch', () => {
  expect(historyFiles).toHaveLength(21);
  expect(historyFiles.filter((file) => project.source(file).includes('EXPECT GO;'))).toHaveLength(3);
});

test.each(replays)('$name goes red without $tag', async ({ file, name, tag }) => {
  const outcome = await runProgram(prepared(file, { program: name }, without(tag)));
  expect(outcome.passed).toBe(false);
  expect(outcome.verdict).not.toBe('error');
});

test('taking out a criterion that has no part in an event leaves its replay green', async () => {
  expect((await runProgram(prepared('procedures/history/sts-68.test.goal', {}, without('WX-10')))).passed).toBe(true);
});

test('without its redline, STS-68 lights the boosters over an overheating engine', async () => {
  const outcome = await runProgram(prepared('procedures/history/sts-68.test.goal', {}, without('ENG-04')));
  expect(outcome).toMatchObject({ verdict: 'hazard', tags: ['HAZ-16'] });
});
