import { AssertionError } from 'chai';
import { expect, test } from 'vitest';
import { TestFile } from '../../harness/apps/api/test-file.ts';
import { projectOf } from '../support/project.ts';
import { TANK } from '../support/tank.ts';

const project = projectOf(TANK);

function run(text, files = {}, options = {}) {
  const file = new TestFile(project.with({ ...files, 'a.test.goal': text }), 'a.test.goal');
  return file.run(file.tests[0], options);
}

test.each([
  ['an empty file', '', /^NOT TESTED/],
  [
    'a file of subroutines',
    'BEGIN SUBROUTINE (S); VERIFY <FILL> IS OFF; END SUBROUTINE;',
    /^NOT TESTED: .* holds no test/,
  ],
  ['a broken file of subroutines', 'BEGIN SUBROUTINE (S); VERIFY; END SUBROUTINE;', /^INVALID[^]*error\[syntax\]/],
  ['a test that checks nothing', 'TURN ON <FILL>; IF <FILL> IS ON, PRINT TEXT(ON);', /^NOT TESTED: .*checked nothing/],
  ['a failure that never began', 'FAIL <GAUGE> AT 5 SEC; VERIFY <FILL> IS OFF;', /^NOT TESTED/],
  ['a syntax error', 'VERIFY <FILL> IS OFF; WAIT FOR;', /^INVALID[^]*a.test.goal:1/],
  ['a time limit', 'TIME LIMIT 5 SEC; VERIFY <FILL> IS OFF; WAIT UNTIL <FILL> IS ON;', /^TIMEOUT[^]*never commanded/],
  ['an unexpected go', 'EXPECT SCRUB; ALWAYS <FILL> IS OFF;', /^GO: /],
  [
    'a scrub for another reason',
    'EXPECT SCRUB TEXT(RAIN); ALWAYS <FILL> IS OFF; SCRUB TEXT(WIND);',
    /^SCRUB: WIND[^]*RAIN/,
  ],
])('%s fails, and says why', async (_, text, message) => {
  const { failure, summary } = await run(text);
  expect(failure).toBeInstanceOf(AssertionError);
  expect(failure.message).toMatch(message);
  expect(summary.passed).toBe(false);
});

test('a model that does not compile fails at its line', async () => {
  const { failure, summary } = await run('VERIFY <FILL> IS OFF;', {
    'models/tank.model': TANK['models/tank.model'].replace('GAUGE = LEVEL', 'GAUGE = LEVL'),
  });
  expect(failure.message).toMatch(/^INVALID[^]*GAUGE = LEVL/);
  expect(summary).toMatchObject({ verdict: 'invalid', location: { file: 'models/tank.model', line: 12 } });
});

test('a model that breaks a rule fails at its line', async () => {
  const { failure } = await run('VERIFY <FILL> IS OFF;', {
    'models/tank.model': TANK['models/tank.model'].replace('GAUGE = LEVEL', 'GAUGE = 1 / LEVEL'),
  });
  expect(failure.message).toMatch(/^ERROR/);
  expect(failure.frame).toContain('12 |   GAUGE = 1 / LEVEL;');
});

test("a failure's stack is the chain of PERFORMs", async () => {
  const { failure } = await run('FAIL <VALVE> TO SHUT;\nPERFORM PROGRAM (FILL);');
  expect(failure.stack).toMatch(/at FILL \(.*fill.goal:3:3\)\n +at A \(.*a.test.goal:2:1\)$/);
  expect(failure).toMatchObject({ expected: 'at least 50 GAL', actual: '0 GAL' });
});

test('a test that passes is recorded only when asked', async () => {
  const text = 'PERFORM PROGRAM (FILL);';
  expect(await run(text)).toMatchObject({ failure: undefined, recording: undefined, attachments: [] });
  const { attachments } = await run(text, {}, { detail: 'full', marginPlots: 1 });
  expect(attachments.map(({ name }) => name)).toEqual([
    'Timeline',
    'Margin of VERIFY <GAUGE> .GE. 50 GAL WITHIN 30 SEC',
  ]);
});

test('tests share a compiled plant, and each starts fresh', async () => {
  const text = ['ONE', 'TWO'].map(
    (name) => `BEGIN PROGRAM (${name}); VERIFY <GAUGE> = 0; PERFORM PROGRAM (FILL); FAIL <GAUGE> TO 9; END PROGRAM;`,
  );
  const file = new TestFile(project.with({ 'a.test.goal': text.join('\n') }), 'a.test.goal');
  const verdicts = [];
  for (const each of file.tests) verdicts.push((await file.run(each)).summary.verdict);
  expect(verdicts).toEqual(['go', 'go']);
});
