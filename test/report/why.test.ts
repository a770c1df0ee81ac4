import { expect, test } from 'vitest';
import { createProject } from '../../harness/index.ts';

/** `declared` lists discretes, then continuous variables with their initial values. The places are left off the chains. */
async function why(discretes, numbers, segments, text) {
  const declared = [
    ...discretes.split(' ').flatMap((name) => (name ? [`:INIT D ${name} /OFF/;`] : [])),
    ...Object.entries(numbers).map(([name, value]) => `:INIT C ${name} /${value}/;`),
  ];
  const model = `DATABANK B; :SYS S; ${declared.join(' ')}\n${segments}\n:SYSEND;`;
  const result = await createProject({ 'b.model': model }).runText(text);
  return (await result.why()).map((chain) => chain.replace(/ \([^()]*:\d+\)$/, ''));
}

test('an and that is OFF blames only its OFF input, even beside a failure', async () => {
  const chains = await why('A B Y', {}, ':DMOD; Y = A & B;', 'FAIL <A> TO ON; VERIFY <Y> IS ON;');
  expect(chains).toEqual(['Y is OFF ← B is OFF ← never commanded']);
});

test.each([
  ['the branch not taken', 'Y = LFS(D, Q, P);'],
  ['a factor beside a zero', 'Y = Q * P;'],
  ['the loser of a MIN', 'Y = MIN(Q, P);'],
  ['a statement that a DIF skips', 'Y = P; DIF [D] Y = Q;'],
  ['a statement that is jumped over', 'XXV = P; DIF [-D] GO TO 5; XXV = Q; 5 CONTINUE; Y = XXV;'],
  ['an element that is not read', '.A(1) = P; .A(2) = Q; Y = .A(1);'],
  ['a value that loses a vote', '.A(1) = Q; .A(2) = P; .A(3) = -1; CALL ASRT(.I, .A, 3, 2); Y = .A(.I(2));'],
])('%s is not blamed', async (_, statements) => {
  const text = 'FAIL <Q> TO 7; WAIT 1 SEC; APPLY 0 TO <P>; VERIFY <Y> > 1;';
  const chains = await why('D', { P: 3, Q: 4, Y: 0 }, `:DIM .A(3); :DIM .I(3); :BMOD; ${statements}`, text);
  expect(chains[0]).toBe('Y fell to 0 ← P is 0 ← commanded to 0 at 1 s');
  expect(chains.join()).not.toContain('Q');
});

test.each([
  ['reads itself', ':DMOD; L = L + TRIP;'],
  ['is set under a DIF', ':BMOD; DIF [TRIP] L = ON;'],
  ['is a feedback loop', ':DMOD; L = M + TRIP; M = L;'],
])('a latch that %s is traced to the moment that it was set, however much has changed since', async (_, latch) => {
  const segments = `:CMOD; CALL INTGRL(X, 1); :BMOD; P = X / 1000; :DMOD; TRIP = P .GT. 50; ${latch}`;
  const chains = await why(
    'L M TRIP',
    { X: 0, P: 0 },
    segments,
    'FAIL <P> TO 99 AT 5 SEC FOR 1 SEC; WAIT 5 MIN; VERIFY <L> IS OFF;',
  );
  expect(chains[0]).toMatch(
    /^L has stayed ON since 5 s ← TRIP was ON at 5 s ← P was 99 at 5 s .* ← failed at 5 s, stuck at 99$/,
  );
});

test('a transport delay is followed back to when the value was sent', async () => {
  const text = 'APPLY 5 TO <X>; WAIT 1 SEC; APPLY 9 TO <X>; WAIT 1.5 SEC; VERIFY <Y> > 8;';
  const chains = await why('', { X: 0, Y: 0 }, ':CMOD; CALL PROP(X, 10, Y, 2.0);', text);
  expect(chains).toEqual(['Y rose to 5 ← X was 5 at 0.5 s ← commanded to 5 at 0 s']);
});

test('a relay that is still timing says so', async () => {
  const [chain] = await why('A Y', {}, ':DMOD; Y(5, 0) = A;', 'TURN ON <A>; VERIFY <Y> IS ON WITHIN 2 SEC;');
  expect(chain).toBe('Y stayed OFF (its delay of 5 s had not run out) ← A is ON ← commanded ON at 0 s');
});

test('an integral remembers a failure that is over', async () => {
  const text = 'TURN ON <V>; FAIL <V> TO OFF AT 2 SEC FOR 5 SEC; VERIFY <X> > 9 WITHIN 10 SEC;';
  const [chain] = await why('V', { X: 0 }, ':CMOD; CALL INTGRL(X, LFS(V, 1, 0));', text);
  expect(chain).toBe('X rose to 5 ← V is ON ← failed from 2 s to 7 s, stuck OFF');
});

const OVEN = `:CMOD(1); CALL INTGRL(T, HEAT - T / 100 - LFS(FAN, 1, 0)); :BMOD; HEAT = LFS(POWER, 10, 0); GAUGE = 2 * T; HOT = T .GT. 45;`;
const oven = (text) =>
  why(
    'POWER FAN HOT',
    { T: 0, HEAT: 0, GAUGE: 0 },
    OVEN,
    `TURN ON <POWER>; WAIT UNTIL <T> > 50; TURN OFF <POWER>; ${text}`,
  );

test.each([
  ['VERIFY <T> < 45;', /^T rose to [\d.]+ ← HEAT was 10 /],
  ['WAIT 0.5 SEC; VERIFY <T> IS BETWEEN 40 AND 45;', /^T rose to [\d.]+ ← HEAT was 10 /],
  ['WAIT 5 SEC; VERIFY <T> < 45;', /^T is [\d.]+, having risen to [\d.]+ by \d s ← HEAT was 10 /],
  ['WAIT 5 SEC; VERIFY <GAUGE> < 90;', /^GAUGE fell to [\d.]+ ← T is .* ← HEAT was 10 /],
  ['WAIT 5 SEC; VERIFY <HOT> IS OFF;', /^HOT has stayed ON .* ← HEAT was 10 /],
  ['IF <T> > 45, SCRUB;', /^T rose to [\d.]+ ← HEAT was 10 /],
])('an integral that is too high owes that to its rise, and not to what ended it: %s', async (text, chain) => {
  const chains = await oven(text);
  expect(chains[0]).toMatch(chain);
  expect(chains[0]).toMatch(/← commanded ON at 0 s$/);
  expect(chains.join()).not.toContain('commanded OFF');
});

test.each(['VERIFY <T> > 70;', 'WAIT 5 SEC; VERIFY <T> > 70;', 'VERIFY <T> > 70 WITHIN 5 SEC;'])(
  'one that is too low owes that to what ended its rise: %s',
  async (text) => expect((await oven(text))[0]).toMatch(/← HEAT is 0 ← POWER .* ← commanded OFF/),
);

test('a failure that keeps it from falling back is still told first', async () => {
  const [chain] = await oven('TURN ON <FAN>; FAIL <FAN> TO OFF; WAIT 10 SEC; VERIFY <T> < 45;');
  expect(chain).toMatch(/← FAN is OFF \(truly ON\) ← failed at/);
});

test('a flow is traced to the shut valve upstream', async () => {
  const network = `:DIM .G(3,3); :DIM .H(3,3); :DIM .P(3); :DIM .Q(3,3);
    :BMOD; .P(2) = 100; .P(3) = 0; .G(2,1) = LFS(INLET, 1, 0); .G(1,3) = 1; CALL FLOW(3, 1, .G, .H, .P, .Q); OUT = .Q(1,3);`;
  const [chain] = await why('INLET', { OUT: 0 }, network, 'TURN ON <INLET>; FAIL <INLET> TO OFF; VERIFY <OUT> > 1;');
  expect(chain).toBe('OUT is 0 ← INLET is OFF (truly ON) ← failed at 0 s, stuck OFF');
});

test('the true value is not blamed on the failure of its sensor', async () => {
  const chains = await why(
    '',
    { X: 0, S: 0 },
    ':BMOD; S = X;',
    'FAIL <S> TO 0; APPLY 9 TO <X>; VERIFY ACTUAL <S> < 5;',
  );
  expect(chains).toEqual(['ACTUAL S is 9 ← X is 9 ← commanded to 9 at 0 s']);
});

test('only the tests that decided a condition are followed', async () => {
  const chains = await why('A B', {}, '', 'FAIL <A> TO ON; VERIFY <A> IS ON AND <B> IS ON;');
  expect(chains).toEqual(['B is OFF ← never commanded']);
});

test.each([
  'WHENEVER <Y> IS ON, SCRUB; WAIT 1 SEC; TURN ON <A>; WAIT 1 SEC;',
  'WAIT 1 SEC; TURN ON <A>; VERIFY <Y> IS OFF ELSE GOTO S 9; TERMINATE; S 9 SCRUB;',
])('a scrub is explained as things stood before the safing: %s', async (text) => {
  const chains = await why('A Y', {}, ':DMOD; Y = A;', `ON SCRUB TURN OFF <A>; ${text}`);
  expect(chains).toEqual(['Y went ON ← A is ON ← commanded ON at 1 s']);
});

test('a chain longer than the bounds of the search says that it was cut short', async () => {
  const names = Array.from({ length: 500 }, (_, index) => `V${index}`);
  const segments = `:DMOD; ${names
    .slice(1)
    .map((name, index) => `${name} = V${index};`)
    .join('\n')}`;
  const [chain] = await why(names.join(' '), {}, segments, 'VERIFY <V499> IS ON;');
  expect(chain).toMatch(/^V499 is OFF ← .* ← … ← .* ← not traced further$/);
});
