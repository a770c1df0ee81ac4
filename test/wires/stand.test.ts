// Runs on a stand, with a clock that the test moves and a device that it can break.
import { expect, test } from 'vitest';
import { TerminalPrompts } from '../../harness/apps/cli/stand/prompts.ts';
import { NoAnswer, Refused } from '../../harness/links/stand/client.ts';
import { programForStand } from '../../harness/links/stand/program.ts';
import { StandRun } from '../../harness/run/stand.ts';
import { projectOf } from '../support/project.ts';

const COILS = ['MAIN', 'IGNITER', 'PURGE', 'VENT', 'DOG'];
const plantWith = (rows = '') =>
  projectOf({
    'rig.model': 'DATABANK RIG; :SYS RIG; :BMOD SENSE; P = TRUTH; :SYSEND;',
    'rig.csv': `name,type,unit,role,modbus
MAIN,D,,command,coil 0
IGNITER,D,,command,coil 1
PURGE,D,,command,coil 2
VENT,D,,command,coil 3
FLOW,C,,command,holding 0 int16
FLAG,D,,command,holding 1 bit 0
P,C,PSI,sensor,input 0 float32
Q,C,PSI,sensor,input 2 float32
TRUTH,C,PSI,physical,
LOOSE,D,,sensor,
${rows}`,
  });
const PLAIN = plantWith();
const GUARDED = plantWith('DOG,D,,command,coil 4 watchdog\nBEAT,C,,sensor,input 4 float32 heartbeat');

const SAFING =
  'ON SCRUB BEGIN SEQUENCE; TURN OFF <MAIN>; TURN ON <PURGE>; WAIT 1 SEC; TURN OFF <PURGE>; END SEQUENCE;\n';
const BURN = `${SAFING} TURN ON <MAIN>; VERIFY <P> > 50 PSI; WAIT 2 SEC; TURN OFF <MAIN>;`;

function screen(text, project = PLAIN) {
  const { program, diagnostics } = project.with({ 'case.goal': text }).prepare({ file: 'case.goal' });
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return { prepared: program, ...programForStand(program.checked, program.names) };
}

/**
 * The device's P is 100 while MAIN is on. `onRequest` may throw to refuse a request, `inputs` changes the readings, and
 * `onTime` is called whenever time has passed. Times are in milliseconds.
 */
async function fire(
  text,
  { project = PLAIN, onRequest = () => {}, inputs = () => ({}), onTime = () => {}, listeners = {} } = {},
) {
  const rig = { now: 0, coils: [0, 0, 0, 0, 0], writes: [], run: undefined };
  const sleep = async (milliseconds) => {
    rig.now += milliseconds;
    if (rig.now > 60_000) throw new Error('The run does not end');
    onTime(rig);
  };
  const device = {
    async read(table, first, count) {
      await onRequest({ table, first }, rig);
      const { P = rig.coils[0] * 100, Q = 7, BEAT = rig.now } = inputs(rig);
      const floats = Buffer.from(Float32Array.of(P, Q, BEAT).buffer).swap32();
      const words = table === 'input' ? floats : Buffer.from(rig.coils.flatMap((coil) => [0, coil]));
      return words.subarray(first * 2, (first + count) * 2);
    },
    async write(table, first, words) {
      const values = Array.from({ length: words.length / 2 }, (_, index) => words.readInt16BE(index * 2));
      const what = values
        .map((value, index) => `${table === 'coil' ? COILS[first + index] : 'FLOW'}=${value}`)
        .join(' ');
      await onRequest({ what }, rig);
      if (table === 'coil') rig.coils.splice(first, values.length, ...values);
      rig.writes.push(`${Math.round(rig.now)} ${what}`);
    },
  };
  const { prepared, ...program } = screen(text, project);
  const { names, timebase } = prepared;
  const setup = {
    device,
    clock: { now: () => rig.now, sleep },
    names,
    timebase,
    variables: program.variables,
    stale: 0.5,
  };
  rig.run = new StandRun(program, setup, listeners);
  const unopened = await rig.run.plant.open();
  const outcome = unopened ? { unopened } : await rig.run.run();
  return { ...outcome, writes: rig.writes, coils: rig.coils, said: outcome.log?.map(({ text }) => text).join('\n') };
}

const silentBetween = (from, until) => (_, rig) => {
  if (rig.now < from || rig.now >= until) return;
  rig.now += 500;
  throw new NoAnswer('it is silent');
};
const refusing =
  (wanted, until = Infinity) =>
  ({ what }, { now }) => {
    if (what === wanted && now < until) throw new Refused('exception 4');
  };

test('commands go out in order and on time, and a check after one reads the device again', async () => {
  expect(await fire(BURN)).toMatchObject({ verdict: 'go', passed: true, writes: ['0 MAIN=1', '2000 MAIN=0'] });
  expect((await fire('TURN ON <MAIN>, <IGNITER>, <VENT>; APPLY -3 TO <FLOW>;')).writes).toEqual([
    '0 MAIN=1 IGNITER=1',
    '0 VENT=1',
    '0 FLOW=-3',
  ]);
});

test('a slow device does not stretch the waits', async () => {
  const { verdict, writes } = await fire(BURN, { onRequest: (_, rig) => void (rig.now += 60) });
  const [on, off] = writes.map((write) => Number.parseInt(write));
  expect([verdict, Math.abs(off - on - 2000) <= 150]).toEqual(['go', true]);
});

test.each([
  ['nogo', 'VERIFY <P> < 50 PSI;'],
  ['hazard', 'ALWAYS <P> < 50 PSI;'],
  ['error', 'DECLARE NUMBER (N); LET (N) = 1 / (N);'],
  ['nogo', 'FINALLY VERIFY <P> < 50 PSI; TERMINATE;'],
  ['nogo', 'CONCURRENTLY VERIFY <Q> > 50 PSI;'],
])('a run that ends %s runs its safing first: %s', async (verdict, failing) => {
  const result = await fire(`${SAFING} TURN ON <MAIN>; WAIT 1 SEC; ${failing} WAIT 1 SEC; TURN ON <IGNITER>;`);
  expect(result).toMatchObject({
    verdict,
    safingNotRun: [],
    writes: ['0 MAIN=1', '1000 MAIN=0', '1000 PURGE=1', '2000 PURGE=0'],
  });
});

test('the time limit starts the safing, and does not cut it short', async () => {
  const result = await fire(`TIME LIMIT 1 SEC; ${BURN}`);
  expect(result).toMatchObject({
    verdict: 'timeout',
    writes: ['0 MAIN=1', '1000 MAIN=0', '1000 PURGE=1', '2000 PURGE=0'],
  });
});

test('a check that fails in the safing ends only its own action', async () => {
  const result = await fire(
    `${SAFING} ON SCRUB VERIFY <Q> < 1 PSI AND <P> < 1 PSI; ON SCRUB BEGIN SEQUENCE; VERIFY <P> < 1 PSI; TURN ON <VENT>; END SEQUENCE; TURN ON <MAIN>; SCRUB;`,
  );
  expect(result).toMatchObject({ verdict: 'nogo', writes: ['0 MAIN=1', '0 MAIN=0', '0 PURGE=1', '1000 PURGE=0'] });
  expect(result.safingNotRun).toHaveLength(2);
});

test('a hazard during the safing does not stop it', async () => {
  const result = await fire(`${SAFING} ALWAYS <PURGE> IS OFF; SCRUB;`);
  expect(result).toMatchObject({ verdict: 'hazard', writes: ['0 MAIN=0', '0 PURGE=1', '1000 PURGE=0'] });
});

test('after a lost link the safing is the first thing sent, and its waits are whole', async () => {
  const result = await fire(BURN, { onRequest: silentBetween(1000, 6000) });
  expect(result).toMatchObject({ verdict: 'error', reason: expect.stringContaining('link to the device was lost') });
  expect(result.writes).toEqual(['0 MAIN=1', '6180 MAIN=0', '6180 PURGE=1', '7180 PURGE=0']);
  expect(result.said).toMatch(
    /Waiting for the device to acknowledge <MAIN> OFF\nThe device answers again, after 5.18 s/,
  );
});

test('a link that is lost at any request makes no go, and leaves the stand safe', async () => {
  let requests = 0;
  const text = `${SAFING} ALWAYS <Q> < 9 PSI; TURN ON <IGNITER> FOR 0.1 SEC; TURN ON <MAIN>; VERIFY <P> > 50 PSI FOR 0.2 SEC; TURN OFF <MAIN>; FINALLY VERIFY <P> < 1 PSI;`;
  expect(await fire(text, { onRequest: () => void requests++ })).toMatchObject({ verdict: 'go' });
  expect(requests).toBeGreaterThan(15);
  // The first two requests open the run.
  for (let lost = 3; lost <= requests; lost++) {
    let count = 0;
    const onRequest = () =>
      ++count >= lost && count < lost + 3 ? Promise.reject(new NoAnswer('it is silent')) : undefined;
    const { verdict, coils, writes } = await fire(text, { onRequest });
    expect([lost, verdict, coils, writes.some((write) => write.endsWith('PURGE=1'))]).toEqual([
      lost,
      'error',
      [0, 0, 0, 0, 0],
      true,
    ]);
  }
});

test("a link that is lost during the procedure's own safing loses none of it", async () => {
  const result = await fire(`EXPECT SCRUB; ${SAFING} SCRUB;`, { onRequest: silentBetween(1000, 1400) });
  expect(result).toMatchObject({ verdict: 'error', passed: false, writes: ['0 MAIN=0', '0 PURGE=1', '1500 PURGE=0'] });
});

const noReadsFrom = (from) => (request, rig) => request.table && silentBetween(from, Infinity)(request, rig);

test.each([
  ['in the procedure', BURN, ['0 MAIN=1', '1000 MAIN=0', '1000 PURGE=1', '2050 PURGE=0']],
  ['in its safing', `${SAFING} SCRUB;`, ['0 MAIN=0', '0 PURGE=1', '1500 PURGE=0']],
])('a device that stops answering only reads, %s, still gets all of the safing', async (_, text, writes) => {
  expect(await fire(text, { onRequest: noReadsFrom(500) })).toMatchObject({ verdict: 'error', writes });
});

test('a check in the safing waits for a link that is down, but not for a device that takes only commands', async () => {
  const text = `ON SCRUB BEGIN SEQUENCE; TURN OFF <MAIN>; WAIT 1 SEC; VERIFY <Q> > 9 PSI WITHIN 2 SEC ELSE TURN ON <VENT>;
    TURN ON <PURGE>; END SEQUENCE; WAIT 0.5 SEC; SCRUB;`;
  const inputs = ({ now }) => ({ Q: now / 200 });
  for (const from of [1000, 1600])
    expect(await fire(text, { inputs, onRequest: silentBetween(from, 20_000) })).toMatchObject({
      verdict: 'error',
      coils: [0, 0, 1, 0, 0],
    });
  expect(await fire(text, { inputs, onRequest: noReadsFrom(200) })).toMatchObject({
    verdict: 'error',
    coils: [0, 0, 1, 1, 0],
  });
});

test('a wait for a reading that is lost ends its own action, and holds up no other', async () => {
  const waiting = (condition) =>
    `${SAFING} ON SCRUB BEGIN SEQUENCE; TURN OFF <IGNITER>; WAIT UNTIL ${condition}; TURN ON <VENT>; END SEQUENCE;
    TURN ON <MAIN>; WAIT 2 SEC;`;
  const inputs = ({ now }) => ({ P: now >= 1000 ? NaN : 9, Q: now / 100 });
  const abandoned = { verdict: 'error', coils: [0, 0, 0, 0, 0], safingNotRun: [expect.anything()] };
  expect(await fire(waiting('<P> < 5 PSI'), { onRequest: noReadsFrom(500) })).toMatchObject(abandoned);
  expect(await fire(waiting('<P> < 5 PSI AND <Q> > 30 PSI'), { inputs })).toMatchObject(abandoned);
  const whole = { verdict: 'error', coils: [0, 0, 0, 1, 0], safingNotRun: [] };
  expect(await fire(waiting('<P> < 5 PSI OR <Q> > 30 PSI'), { inputs })).toMatchObject(whole);
  expect(await fire(waiting('<Q> > 5 PSI'), { onRequest: silentBetween(500, 9000) })).toMatchObject(whole);
});

test('a command that ends a pulse early is sent until it is taken', async () => {
  const text = `${SAFING} TURN ON <IGNITER> FOR 3 SEC; WAIT 1 SEC; TURN OFF <IGNITER>, <VENT>;`;
  expect(await fire(text, { onRequest: refusing('IGNITER=0', 1500) })).toMatchObject({
    verdict: 'error',
    coils: [0, 0, 0, 0, 0],
  });
});

test('a command that got no answer is not sent again, and is undone if it arrives after the safing', async () => {
  let isLate = true;
  const onTime = (rig) => {
    if (isLate && rig.writes.length > 0) [rig.coils[0], isLate] = [1, false];
  };
  const onRequest = ({ what }) => (what === 'MAIN=1' ? Promise.reject(new NoAnswer('it is silent')) : undefined);
  const result = await fire('ON SCRUB TURN OFF <MAIN>; TURN ON <MAIN>; TURN ON <IGNITER>;', { onRequest, onTime });
  expect(result).toMatchObject({ verdict: 'error', writes: ['0 MAIN=0', '50 MAIN=0'], coils: [0, 0, 0, 0, 0] });
});

test('nothing follows a refused command but the safing, even if it was the last', async () => {
  const result = await fire(`${SAFING} TURN ON <IGNITER>, <VENT>; TURN ON <MAIN>;`, {
    onRequest: refusing('IGNITER=1'),
  });
  expect(result).toMatchObject({ verdict: 'error', reason: 'The device refused <IGNITER> ON (exception 4)' });
  expect(result.writes).toEqual(['0 MAIN=0', '0 PURGE=1', '1000 PURGE=0']);
  expect(await fire('TURN ON <VENT>;', { onRequest: refusing('VENT=1') })).toMatchObject({
    verdict: 'error',
    said: expect.stringContaining('No ON SCRUB'),
  });
});

test('a refused command of the safing holds up no other, and is tried until it is taken', async () => {
  const result = await fire(`${SAFING} TURN ON <MAIN>; SCRUB;`, { onRequest: refusing('MAIN=0', 3000) });
  expect(result).toMatchObject({ verdict: 'error', writes: ['0 MAIN=1', '0 PURGE=1', '1000 PURGE=0', '3000 MAIN=0'] });
});

test('a safing that is given up says what the device never took', async () => {
  const onTime = ({ now, run }) => now > 3000 && run.giveUp();
  const { verdict, reason, safingNotRun } = await fire(BURN, { onRequest: silentBetween(1000, Infinity), onTime });
  expect([verdict, safingNotRun.length]).toEqual(['error', 1]);
  expect(reason).toMatch(/link to the device was lost.*may NOT be safe.*has not acknowledged <MAIN> OFF/);
});

test('a value that does not fit its register is not sent', async () => {
  const result = await fire('DECLARE NUMBER (N) = 40000; APPLY (N) TO <FLOW>;');
  expect(result).toMatchObject({ verdict: 'error', writes: [], reason: expect.stringContaining('does not fit') });
});

test('an interruption runs the safing, and a pulse is still ended', async () => {
  const onTime = ({ now, run }) => now === 500 && !run.isSafing && run.interrupt('Stopped');
  const result = await fire(`TURN ON <IGNITER> FOR 3 SEC; ${BURN}`, { onTime });
  expect(result).toMatchObject({ verdict: 'error', reason: 'Stopped' });
  expect(result.writes).toEqual([
    '0 IGNITER=1',
    '0 MAIN=1',
    '500 MAIN=0',
    '500 PURGE=1',
    '1500 PURGE=0',
    '3000 IGNITER=0',
  ]);
});

test('a run that has itself been held up gives no late command', async () => {
  const onTime = (rig) => rig.now === 1000 && (rig.now += 5000);
  const result = await fire(`${SAFING} WAIT 1 SEC; TURN ON <MAIN>;`, { onTime });
  expect(result).toMatchObject({ verdict: 'error', writes: ['6000 MAIN=0', '6000 PURGE=1', '7000 PURGE=0'] });
});

test('a reading that is no number fails the run, and proves nothing in the safing', async () => {
  const text = `ON SCRUB BEGIN SEQUENCE; PRINT <P>; VERIFY NOT <P> > 5 PSI ELSE TURN ON <VENT>; IF <P> < 5 PSI OR <Q> < 9 PSI, TURN ON <PURGE>; END SEQUENCE;
    ALWAYS <P> < 500 PSI; WAIT 2 SEC;`;
  const result = await fire(text, { inputs: ({ now }) => (now >= 1000 ? { P: NaN } : {}) });
  expect(result).toMatchObject({
    verdict: 'error',
    reason: expect.stringContaining('<P> as NaN'),
    writes: ['1000 VENT=1', '1000 PURGE=1'],
  });
  expect(result.said).toMatch(/^ERROR: .*\nunknown$/);
});

test('a device that answers with a stopped heartbeat is made safe, and its watchdog is starved', async () => {
  const { verdict, reason, writes } = await fire(BURN, {
    project: GUARDED,
    inputs: ({ now }) => ({ BEAT: Math.min(now, 1000) }),
  });
  expect([verdict, reason]).toEqual(['error', expect.stringContaining('heartbeat <BEAT>')]);
  expect(writes.slice(-5)).toEqual(['1350 DOG=0', '1450 DOG=1', '1550 MAIN=0', '1550 PURGE=1', '2550 PURGE=0']);
});

test('a heartbeat must be seen to change before the run starts, and before it ends go', async () => {
  const stoppingAt = (time) => fire(BURN, { project: GUARDED, inputs: ({ now }) => ({ BEAT: Math.min(now, time) }) });
  expect(await stoppingAt(0)).toMatchObject({ unopened: expect.stringContaining('heartbeat'), writes: [] });
  expect(await stoppingAt(1900)).toMatchObject({ verdict: 'error' });
  expect(await stoppingAt(Infinity)).toMatchObject({ verdict: 'go' });
});

test('a stated aftermath is watched in real time', async () => {
  const inputs = ({ now }) => ({ Q: now / 100 });
  expect(await fire(`${SAFING} ALWAYS <Q> < 20 PSI;`, { inputs })).toMatchObject({ verdict: 'go', time: 0 });
  expect(await fire(`AFTERMATH 3 SEC; ${SAFING} ALWAYS <Q> < 20 PSI;`, { inputs })).toMatchObject({
    verdict: 'hazard',
    writes: ['2000 MAIN=0', '2000 PURGE=1', '3000 PURGE=0'],
  });
});

test('a listener that throws does not keep the stand from being made safe', async () => {
  const onEvent = ({ time }) => time >= 2 && JSON.parse('');
  const result = await fire(`${BURN} TURN ON <IGNITER>;`, { listeners: { onEvent } });
  expect(result).toMatchObject({ verdict: 'error', coils: [0, 0, 0, 0, 0] });
});

test('checks of the truth are listed and left out, and the run is then no go', async () => {
  const text = `ALWAYS <TRUTH> > 1 PSI; FINALLY VERIFY ACTUAL <P> > 1 PSI; PRINT <TRUTH>; ${BURN}`;
  expect(screen(text).diagnostics.map(({ code }) => code)).toEqual(['unchecked-on-stand', 'unchecked-on-stand']);
  const result = await fire(text);
  expect(result).toMatchObject({ verdict: 'nogo', passed: false, writes: ['0 MAIN=1', '2000 MAIN=0'] });
  expect([result.reason, result.said]).toEqual([
    expect.stringContaining('2 checks could not be made'),
    expect.stringContaining('(not measured)'),
  ]);
});

test('a scrub does not pass either, if a check was left out', async () => {
  const text = `ALWAYS <TRUTH> > 1 PSI; ${SAFING} SCRUB;`;
  expect(await fire(`EXPECT SCRUB; ${text}`)).toMatchObject({ verdict: 'nogo', passed: false });
  expect(await fire(text)).toMatchObject({ verdict: 'scrub', passed: false });
});

test('Ctrl-C before the first statement lets none run', async () => {
  const onRequest = (_, { run, now }) => now === 0 && !run.isSafing && run.interrupt('Stopped');
  expect(await fire(`TURN ON <VENT>; ${BURN}`, { onRequest })).toMatchObject({ verdict: 'error', writes: [] });
});

test.each([
  ['FAIL <P> TO 0 PSI;', 'not-for-stand'],
  ['IF <P> > 1 PSI, MEANWHILE FAIL <Q>;', 'not-for-stand'],
  ['MAY FAIL <P>; ALWAYS SEEN <P> < 9 PSI;', 'not-for-stand'],
  ['EXPECT NOGO; WAIT 1 SEC;', 'not-for-stand'],
  ['VERIFY <TRUTH> < 5 PSI;', 'not-for-stand'],
  ['WHENEVER ACTUAL <P> > 5 PSI, SCRUB;', 'not-for-stand'],
  ['ALWAYS SEEN <LOOSE> IS OFF;', 'not-on-device'],
  [`${SAFING} TURN ON <LOOSE>;`, 'not-on-device'],
  [`${SAFING} TURN ON <FLAG>;`, 'not-on-device'],
  [`${SAFING} APPLY 40000 TO <FLOW>;`, 'not-on-device'],
  ['TURN ON <MAIN>;', 'no-safing'],
])('%s gets %s', (text, code) => {
  expect(screen(text).diagnostics.map((each) => each.code)).toEqual([code]);
});

/** Types each line at its time. */
async function converse(text, lines) {
  const shown = [];
  const prompts = new TerminalPrompts('Ada', (said) => shown.push(said));
  let run;
  const onTime = (rig) => {
    run = rig.run;
    if (lines[rig.now]) prompts.onLine(lines[rig.now]);
  };
  const listeners = {
    onEvent: (event) => prompts.onEvent(event),
    onAnswers: (give) => prompts.deliver(run.simulation.time, give),
  };
  return { ...(await fire(SAFING + text, { onTime, listeners })), shown };
}

test('a person answers, with the unit checked, and what they do by hand is not sent', async () => {
  const text = `DECLARE QUANTITY (SEEN AT) = 0 PSI; CONFIRM (CLEAR) TEXT(Clear?) THAT <TRUTH> > 9 PSI WITHIN 5 SEC;
    DIRECT (OPENING) TEXT(Open the vent) TO TURN ON <VENT> WITHIN 5 SEC;
    ENTER (SEEN AT) TEXT(Read the dial) FROM <TRUTH> WITHIN 5 SEC; PRINT (SEEN AT);`;
  const { verdict, writes, said, shown } = await converse(text, {
    100: 'y',
    200: 'Done',
    300: '2',
    400: '2 V',
    500: '1,000 psi',
    600: '2 bar',
  });
  expect([verdict, writes]).toEqual(['go', []]);
  expect(said).toMatch(/Ada answered \(CLEAR\): YES[^]*\n29.0075 PSI$/);
  expect(shown.slice(3)).toEqual([
    expect.stringContaining('unit such as PSI'),
    expect.stringContaining('unit such as PSI'),
    'Type 1,0000 or 1000.',
  ]);
});

test('an answer that comes before its question, or is meant for the one before, is not taken', async () => {
  const ask = (step, more = '') => `CONFIRM (${step}) TEXT(Ready?) THAT <Q> > 0 PSI WITHIN 1 SEC${more};`;
  expect(await converse(`WAIT 1 SEC; ${ask('A')}`, { 500: 'yes' })).toMatchObject({
    verdict: 'nogo',
    writes: ['2000 MAIN=0', '2000 PURGE=1', '3000 PURGE=0'],
  });
  const two = `${ask('A', ' ELSE TURN ON <VENT>')} ${ask('B')}`;
  expect(await converse(two, { 1100: 'yes' })).toMatchObject({ verdict: 'nogo' });
  expect(await converse(two, { 1100: 'b: yes' })).toMatchObject({ verdict: 'go' });
});
