import { expect, test } from 'vitest';
import { chartThinnestMargins } from '../../harness/analysis/charts/charts.ts';
import { replayOf } from '../../harness/run/replay.ts';
import { TestFile } from '../../harness/apps/api/test-file.ts';
import { allureMessages } from '../../harness/report/allure/messages.ts';
import { element } from '../../harness/report/markup.ts';
import { projectOf } from '../support/project.ts';
import { HOSTILE, TANK } from '../support/tank.ts';

const project = projectOf({
  ...TANK,
  'requirements.csv': `id,text,console\nA-1,"${HOSTILE.replaceAll('"', '""')}",LOX\nA-2,Two,\nA-3,Three,\nA-4,Four,\n`,
});

async function run(text, changes = {}, options = {}) {
  const file = new TestFile(project.with({ ...changes, 'procedures/a.test.goal': text }), 'procedures/a.test.goal');
  const result = await file.run(file.tests[0], { detail: 'full', ...options });
  const messages = allureMessages(result, project.requirements(), 0);
  const steps = [];
  const open = [];
  for (const { type, data } of messages) {
    if (type === 'step_start') {
      steps.push({ line: `${'  '.repeat(open.length)}${data.name}` });
      open.push(steps.at(-1));
    }
    if (type === 'step_metadata')
      Object.assign(steps.at(-1), Object.fromEntries(data.parameters.map(({ name, value }) => [name, value])));
    if (type === 'step_stop') open.pop().status = data.status;
  }
  const attached = (name) => messages.find(({ data }) => data.name === name && data.content).data.content;
  return { ...result, messages, steps, attached };
}

test('steps nest by program and action, and safing comes when it ran', async () => {
  const { steps } = await run(`START COUNTDOWN AT T-1:00; ON SCRUB TURN OFF <FILL>; PERFORM PROGRAM (FILL);
    VERIFY <VALVE> IS SHUT ELSE SCRUB;`);
  expect(steps.map(({ line }) => line)).toEqual([
    '0 s · START COUNTDOWN AT T-1:00',
    '0 s (T-1:00) · ON SCRUB',
    '0 s (T-1:00) · PERFORM PROGRAM (FILL)',
    '  0 s (T-1:00) · TURN ON <FILL>',
    '  0 s (T-1:00) · VERIFY <GAUGE> .GE. 50 GAL WITHIN 30 SEC',
    '  26 s (T-0:34) · TURN OFF <FILL>',
    '26 s (T-0:34) · VERIFY <VALVE> IS SHUT · contingency taken',
    '  26 s (T-0:34) · ELSE SCRUB',
    '26 s (T-0:34) · Safing',
    '  26 s (T-0:34) · TURN OFF <FILL>',
  ]);
  expect(steps[4]).toMatchObject({
    expected: '<GAUGE> at least 50 GAL',
    actual: '50 GAL',
    margin: '4 SEC to spare, at 26 s',
  });
});

test('a check that ran 10,000 times is one step, with its least margin', async () => {
  const { steps } = await run(`EVERY 100 MSEC CONCURRENTLY VERIFY <GAUGE> .LT. 60 GAL;
    FAIL <GAUGE> TO 58 AT 500 SEC FOR 100 MSEC; WAIT 999.9 SEC;`);
  expect(steps).toHaveLength(4);
  expect(steps[1]).toMatchObject({
    line: '  0 s · VERIFY <GAUGE> .LT. 60 GAL · ran 10,000 times',
    actual: '58 GAL',
    'least margin': '2 GAL to spare, at 8:20',
  });
});

test('a check keeps a least margin for each place that performs it', async () => {
  const { steps } = await run(`BEGIN PROGRAM (MAIN); APPLY 9 TO <LEVEL>; PERFORM PROGRAM (LOOK);
    APPLY 2 TO <LEVEL>; EVERY 1 SEC CONCURRENTLY PERFORM PROGRAM (LOOK); WAIT 5 SEC; APPLY 4 TO <LEVEL>; WAIT 5 SEC; END PROGRAM;
    BEGIN SUBROUTINE (LOOK); VERIFY <LEVEL> < 10; END SUBROUTINE;`);
  const margins = steps.flatMap((step) => step.margin ?? step['least margin'] ?? []);
  expect(margins).toEqual(['1 GAL to spare, at 0 s', '6 GAL to spare, at 6 s']);
});

test('the summary and the result stop growing with simulated time', async () => {
  const sizeAfter = async (minutes) => {
    const { summary } = await run(`START COUNTDOWN AT T-9:00; ALWAYS <LEVEL> < 1;
      EVERY 1 SEC CONCURRENTLY PRINT <GAUGE> AND FAIL <GAUGE> FOR 0.5 SEC AND HOLD COUNTDOWN AND RESUME COUNTDOWN; WAIT ${minutes} MIN;`);
    expect(summary.timeline.entries.filter(({ kind }) => kind === 'omitted')).toHaveLength(1);
    expect(summary.timeline.entries.at(-1).time).toBe(minutes * 60);
    return JSON.stringify(summary).length;
  };
  expect(await sizeAfter(50)).toBeLessThan(1.05 * (await sizeAfter(5)));
});

test('the summary tells which requirements were checked and tripped, and what was covered', async () => {
  const { summary, messages } = await run(`EXPECT SCRUB; AFTERMATH 0 SEC;
    [A-1] ALWAYS <LEVEL> .LT. 10 GAL;
    [A-2] WHENEVER <LEVEL> .GT. 7.9 GAL, SCRUB;
    [A-3] TURN ON <FILL>;
    [A-4] VERIFY <LEVEL> .GT. 20 GAL WITHIN 1 MIN ELSE PRINT TEXT(SLOW);`);
  expect(JSON.parse(JSON.stringify(summary))).toEqual(summary);
  expect(summary.requirements).toMatchObject([
    { id: 'A-1', reached: true, checked: true, tripped: false },
    { id: 'A-2', reached: true, checked: true, tripped: true },
    { id: 'A-3', reached: true, checked: false, tripped: false },
    { id: 'A-4', reached: true, checked: false, tripped: false },
  ]);
  expect(summary.margins).toMatchObject([
    { tags: ['A-1'], margin: expect.closeTo(2), share: expect.closeTo(0.2), time: 5 },
  ]);
  expect(summary.statements.map(({ kind, reached, contingency }) => `${kind} ${reached} ${contingency}`)).toEqual([
    'always 1 null',
    'whenever 1 1',
    'scrub 1 null',
    'command 1 null',
    'verify 1 0',
    'print 0 null',
  ]);
  expect(messages[0].data.labels).toEqual(
    expect.arrayContaining([
      { name: 'requirement', value: 'A-1' },
      { name: 'console', value: 'LOX' },
    ]),
  );
});

test('a timeline folds a WHENEVER that fires often, and leaves out a hold of no length', async () => {
  const { summary } = await run(`START COUNTDOWN AT T-1:00; ALWAYS <LEVEL> < 1; HOLD COUNTDOWN; RESUME COUNTDOWN;
    WHENEVER <FILL> IS ON, TERMINATE; EVERY 1 SEC CONCURRENTLY TURN ON <FILL> FOR 0.1 SEC; WAIT 9.5 SEC;`);
  expect(summary.timeline).toMatchObject({ holds: [], entries: [{ kind: 'count' }, { kind: 'trip', times: 10 }] });
});

test('an equality that holds is not a thin margin', async () => {
  expect((await run('VERIFY <LEVEL> = 0;')).summary.margins).toEqual([]);
});

test('a WITHIN that was met at once is no close call, though its FOR may be', async () => {
  const marginsOf = async (text) => (await run(`APPLY 5 TO <LEVEL>; ${text}`)).summary.margins;
  expect(await marginsOf('VERIFY <LEVEL> >= 5 WITHIN 40 MIN;')).toEqual([]);
  expect(
    await marginsOf('MEANWHILE WAIT 1 SEC AND APPLY 3 TO <LEVEL>; VERIFY <LEVEL> > 2 WITHIN 40 MIN FOR 2 SEC;'),
  ).toMatchObject([{ of: 'value', margin: 1 }]);
});

test('an ALWAYS that was false for a part of its WITHIN had the rest to spare', async () => {
  const { summary } =
    await run(`ALWAYS <LEVEL> < 3 WITHIN 10 SEC; WAIT 1 SEC; APPLY 5 TO <LEVEL>; WAIT 8 SEC; APPLY 0 TO <LEVEL>;
    WAIT 1 SEC;`);
  expect(summary.margins).toMatchObject([{ of: 'time', margin: 2, share: 0.2, time: 9 }]);
});

test("a margin's plot ends with its check, however long the WITHIN", async () => {
  const text = 'TURN ON <FILL>; VERIFY <LEVEL> > 20 GAL WITHIN 40 MIN; TURN OFF <FILL>; WAIT 1 HR;';
  const { outcome, recording } = await run(text);
  const replay = replayOf(project.prepare({ text, file: 'a.test.goal' }).program);
  const [{ to, decision }] = await chartThinnestMargins(1, outcome, recording, replay);
  expect(to / decision.time).toBeCloseTo(1.05);
});

const OVERFILLS = `BEGIN PROGRAM (ANY); MAY FAIL <GAUGE> TO 0 GAL; AFTERMATH 0 SEC;
  [A-1] ALWAYS <LEVEL> < 55 GAL; [A-2] TURN OFF <FILL>; PERFORM PROGRAM (FILL); END PROGRAM;`;

test.each([{ detail: 'full' }, { detail: 'brief', allure: true }])(
  "with %j, a campaign's finding has its own steps, plot and cause, and the fault-free run says what it is",
  async (options) => {
    const { steps, attached, messages, campaign } = await run(OVERFILLS, {}, options);
    const { time, statements } = campaign.findings[0];
    const tops = steps.filter(({ line }) => !line.startsWith(' '));
    expect(tops[0]).toMatchObject({ line: `Finding 1: HAZARD at ${time} s, with ${statements[0]}`, status: 'failed' });
    expect(tops.at(-1)).toMatchObject({ line: 'The fault-free run: GO at 26 s', status: 'passed' });
    expect(steps.find(({ line }) => line.includes('ALWAYS')).status).toBe('failed');
    expect(attached('Finding 1: What decided it')).toContain(`failed at ${time} s`);
    expect(attached('Finding 1: What decided it')).toMatch(/>seen<[^]*>true<|>true<[^]*>seen</);
    expect(attached('Finding 1: Why?')).toMatch(/^LEVEL rose to 55 GAL/);
    expect(attached('any-with-gauge-failed.test.goal')).toBe(campaign.findings[0].replay);
    expect(messages[0].data.descriptionHtml).toContain('GAUGE stuck at 0 GAL');
  },
);

test("a campaign's coverage does not call a command's tag unchecked", async () => {
  const covered = (await run(OVERFILLS)).attached('What the campaign covered');
  expect(covered).toMatch(/A-1 +checked in/);
  expect(covered).not.toContain('A-2');
});

test('a violation that is accepted is not ticked as passed', async () => {
  const { steps } = await run(`ACCEPT <GAUGE> FOR [A-1] TEXT(Rare); FAIL <GAUGE> TO 0 GAL; [A-1] ALWAYS <LEVEL> < 5 GAL;
    TURN ON <FILL>; VERIFY <LEVEL> > 9 GAL WITHIN 1 MIN; TURN OFF <FILL>;`);
  expect(steps.find(({ line }) => line.includes('ALWAYS'))).toMatchObject({ status: 'broken' });
});

test("a check's plot has its limit, window, hold and failure, the true and the seen value, and its moment", async () => {
  const { attached } = await run(`START COUNTDOWN AT T-1:00; MEANWHILE WAIT 10 SEC AND HOLD COUNTDOWN;
    FAIL <GAUGE> AT 6 SEC; PERFORM PROGRAM (FILL);`);
  const texts = Array.from(attached('What decided it').matchAll(/<text[^>]*>([^<]*)/g), ([, text]) => text);
  const wanted = ['50 GAL', 'WITHIN 30 s', 'hold at T-0:50', 'GAUGE frozen', 'seen', 'true', 'failed at 30 s (T-0:50)'];
  expect(texts).toEqual(expect.arrayContaining(wanted));
});

test.each(['0', '1E308', '-1E308', '1E-300'])('a plot of %s has only finite coordinates', async (value) => {
  const { attached } = await run(`APPLY ${value} TO <LEVEL>; VERIFY <LEVEL> = 1.5E308;`);
  expect(attached('What decided it')).not.toMatch(/NaN|Infinity/);
});

test("users' text stays text in plots and descriptions", async () => {
  const { attachments, messages } = await run(
    `BEGIN PROGRAM ("A" & 'B'); PRINT TEXT(${HOSTILE}); [A-1] IF <VALVE> IS SHUT, SCRUB TEXT(${HOSTILE}); END PROGRAM;`,
    { 'tank.csv': `name,type,description\nVALVE,D,"${HOSTILE.replaceAll('"', '""')}"\n` },
  );
  expect(attachments).toHaveLength(2);
  for (const markup of [...attachments.map(({ text }) => text), messages[0].data.descriptionHtml]) {
    expect(markup).toContain('=1+1 &lt;script&gt;alert(&quot;x&quot;, &#39;y&#39;)');
    expect(markup).not.toMatch(/<script|]]>|&(?!(amp|lt|gt|quot|#39);)/);
  }
  expect(element('a', { b: '"\0' }, '\x1b\ud800').markup).toBe('<a b="&quot;\ufffd">\ufffd\ufffd</a>');
});
