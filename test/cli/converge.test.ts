import { expect, test } from 'vitest';
import { goal, goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';

/** X decays with a time constant of 1 s, so Euler's steps of `period` leave 100 (1 - period)^(t / period). */
const decay = (period, text) =>
  folderOf({
    'a.model': `DATABANK A;\n:SYS A;\n:INIT C X /100/;\n:INIT C K /7/;\n:CMOD (${period}); INTGRL(X, -X);\n:SYSEND;`,
    'case.goal': text,
  });
const converge = (folder, ...args) => goalJson(folder, 'run', 'case.goal', '--converge', ...args);
const SAMPLED = 'PRINT TEXT(START); WAIT 1 SEC; PRINT TEXT(ONE SECOND); WAIT 20 SEC;';

test('short steps have converged', async () => {
  const { status, convergence } = await converge(decay(0.05, SAMPLED));
  expect(status).toBe(0);
  expect(convergence).toMatchObject({ converged: true, variables: [], milestones: { compared: 3, unmatched: 0 } });
});

test('a variable that moves at a milestone is reported, though it ends the same', async () => {
  const folder = decay(0.5, SAMPLED);
  const { status, convergence } = await converge(folder);
  const fine = 100 * (1 - 0.125) ** 8;
  expect(convergence).toMatchObject({ converged: false, verdictMoved: false, refinement: 4 });
  expect(convergence.variables).toEqual([
    {
      name: 'X',
      milestone: { text: 'ONE SECOND', time: 1, countdown: null },
      coarse: 25,
      fine: expect.closeTo(fine, 9),
      change: expect.closeTo((fine - 25) / 100, 9),
    },
  ]);
  const statuses = [await converge(folder, '--tolerance', '9'), await converge(folder, '--tolerance', '10')].map(
    (run) => run.status,
  );
  expect([status, ...statuses]).toEqual([0, 1, 0]);
});

test('a variable is judged by its own size, however small that is', async () => {
  const model = 'DATABANK A; :SYS A; :INIT C X /1.E-14/; :CMOD (0.5); INTGRL(X, -X); :SYSEND;';
  const { convergence } = await converge(folderOf({ 'a.model': model, 'case.goal': SAMPLED }));
  expect(convergence).toMatchObject({ converged: false, variables: [{ name: 'X' }] });
});

test('the rounding error of a balance has not moved', async () => {
  const model = `DATABANK A; :SYS A; :INIT C X /100/; :INIT C Y /0/; :INIT C LOST /0/;
    :CMOD (0.1); INTGRL(X, -0.7); INTGRL(Y, 0.7); :BMOD; LOST = X + Y - 100; :SYSEND;`;
  const { convergence, values } = await converge(folderOf({ 'a.model': model, 'case.goal': SAMPLED }));
  expect(values.LOST).not.toBe(0);
  expect(convergence.converged).toBe(true);
});

test('a go that depends on the step does not pass', async () => {
  const folder = decay(0.5, 'WAIT 1 SEC;\nVERIFY <X> .LT. 30;');
  expect(await converge(folder, '--refinement', '10')).toMatchObject({
    status: 1,
    verdict: 'go',
    passed: false,
    convergence: { verdictMoved: true, fine: { verdict: 'nogo', location: { line: 2 } } },
  });
  const { stdout } = await goal(folder, 'run', 'case.goal', '--converge');
  expect(stdout.replace(/\(\S+ s of wall time\)/, '(wall)')).toMatchInlineSnapshot(`
    "NOT CONVERGED  with steps 4 times shorter
      The verdict moves from go (1 s) to nogo (1 s, case.goal:2, not passed).
      Moved by more than 1%, at 1 milestone: 1 variable.

      VARIABLE  AS WRITTEN  SHORTER  CHANGE  AT
      X                 25  34.3609   27.2%  1 s, the end

    GO after 1 s (wall)
    CASE did not pass: its result depends on the length of the steps.
    "
  `);
});

test('a milestone that comes at another time, or in one run only, has moved', async () => {
  const late = await converge(decay(0.5, 'WAIT UNTIL <X> .LT. 1; PRINT TEXT(SETTLED);'));
  expect(late.convergence.variables[0]).toMatchObject({ name: 'ELAPSED', coarse: 3.5, fine: 4.375 });
  const lone = await converge(decay(0.5, 'WAIT 1 SEC; IF <X> .LT. 30, PRINT TEXT(LOW); WAIT 60 SEC;'));
  expect(lone.convergence).toMatchObject({ converged: false, milestones: { unmatched: 1 } });
});
