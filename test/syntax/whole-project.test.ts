import { expect, test } from 'vitest';
import { briefly, check, runGoal } from '../support/project.ts';

// The limits of the parsers are of use only if all that follows them can take what they let through.
test('the longest and deepest statements of a model run', async () => {
  const model = `DATABANK P; :SYS S;
    :INIT C A /1/; :INIT C SUM /0/; :INIT C POWER /0/; :INIT C SIGN /0/; :INIT D T /ON/; :INIT D ALL /OFF/;
    :BMOD;
    SUM = ${'('.repeat(100)}A${' + A'.repeat(9800)}${')'.repeat(100)};
    ALL = T${' & T'.repeat(9998)};
    POWER = A${' ** A'.repeat(1000)};
    SIGN = ${'-'.repeat(1000)}A;
    :SYSEND;`;
  const { values } = await runGoal({ 'p.model': model }, 'WAIT 1 SEC;');
  expect(values).toMatchObject({ SUM: 9801, ALL: true, POWER: 1, SIGN: 1 });
});

test('the longest and deepest statements of a procedure run', async () => {
  const checks = `ALWAYS <A>${' + <A>'.repeat(1000)} = 1001; VERIFY ${'NOT '.repeat(1000)}<A> = 1 FOR 1 SEC; SCRUB;`;
  const text = 'BEGIN SEQUENCE;'.repeat(100) + checks + 'END SEQUENCE;'.repeat(100);
  const outcome = await runGoal({ 'p.model': 'DATABANK P; :SYS S; :INIT C A /1/; :SYSEND;' }, text);
  expect(outcome.verdict).toBe('scrub');
});

test.each([
  ['', 'error table p.csv:1'],
  ['\0\0\0\0', 'error not-text p.csv:1'],
  ['name,type\nA,purple', 'error table-cell p.csv:2'],
])('the databank %j is blamed alone, and not the procedures that use its names', (text, expected) => {
  const files = { 'p.model': 'DATABANK P; :SYS S; :SYSEND;', 'p.csv': text, 'a.goal': 'APPLY 1 TO <A>;' };
  expect(briefly(check(files))).toEqual([expected]);
});
