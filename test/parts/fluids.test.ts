import { describe, expect, test } from 'vitest';
import { near, rig } from './rig.ts';

const ATMOSPHERE = 14.696;

describe('VALVE', () => {
  const run = rig({ CMD: false }, ':SUBSYS VALVE AS V(CMD, 4, 0);');

  test('travels at a steady rate, with neither switch made on the way', async () => {
    expect(await run()).toMatchObject({ 'V:POS': 0, 'V:SHUT': true, 'V:OPEN': false });
    expect(await run('TURN ON <CMD>; WAIT 1 SEC;')).toMatchObject({
      'V:POS': near(25),
      'V:SHUT': false,
      'V:OPEN': false,
    });
    expect(await run('TURN ON <CMD>; WAIT UNTIL <V:OPEN> IS ON;')).toMatchObject({ ELAPSED: 4, 'V:POS': near(100) });
  });

  test.each([
    ['0.15', '50 MSEC', 0.15],
    ['0.15', '10 MSEC', 0.15],
    ['0.15', '1 SEC', 1],
    ['STROKE', '10 MSEC', 0.15],
  ])('with a stroke of %s and a cycle of %s, opens in %s s', async (stroke, cycle, seconds) => {
    const fast = rig({ CMD: false, STROKE: 0.15 }, `:SUBSYS VALVE AS V(CMD, ${stroke}, 0);`);
    expect(await fast(`CYCLE ${cycle}; TURN ON <CMD>; WAIT UNTIL <V:OPEN> IS ON;`)).toMatchObject({ ELAPSED: seconds });
  });

  test('takes as long to come back as it had gone', async () => {
    expect(await run('TURN ON <CMD> FOR 3 SEC; WAIT 5 SEC;')).toMatchObject({ 'V:POS': near(25) });
  });

  test('makes no switch when it is seized', async () => {
    const values = await run('TURN ON <CMD>; WAIT 2 SEC; FAIL <V:POS>; WAIT 1 MIN;');
    expect(values).toMatchObject({ 'V:POS': near(50), 'V:OPEN': false, 'V:SHUT': false });
  });
});

test('CHECK_VALVE follows the orifice law above its cracking pressure, and passes nothing back unless it seeps', async () => {
  const run = rig({ UP: 100 }, ':SUBSYS CHECK_VALVE AS V(UP, 100, 3, 2);');
  expect(await run('APPLY 118 TO <UP>;')).toMatchObject({ 'V:RATE': near(12) });
  expect(await run('APPLY 102 TO <UP>;')).toMatchObject({ 'V:RATE': near(0) });
  expect(await run('APPLY 0 TO <UP>;')).toMatchObject({ 'V:RATE': near(0) });
  expect(await run('APPLY 0 TO <UP>; FAIL <V:SEEP> TO 0.05;')).toMatchObject({ 'V:RATE': near(-1.5) });
});

// prettier-ignore
test.each([[30, 0], [36, 0], [37, 25], [40, 100], [90, 100]])('RELIEF_VALVE at %d PSI is %d PCT open', async (P, open) => {
  expect(await rig({ P }, ':SUBSYS RELIEF_VALVE AS V(P, 36, 40);')()).toMatchObject({ 'V:POS': near(open) });
});

test('REGULATOR sags with demand, and never exceeds its supply', async () => {
  const run = rig({ SUPPLY: 4000, DEMAND: 20 }, ':SUBSYS REGULATOR AS R(SUPPLY, DEMAND, 750, 0.5);');
  expect(await run()).toMatchObject({ 'R:PRESSURE': 740 });
  expect(await run('APPLY 600 TO <SUPPLY>;')).toMatchObject({ 'R:PRESSURE': 600 });
  expect(await run('FAIL <R:CREEP> DRIFTING 0.1; WAIT 100 SEC;')).toMatchObject({ 'R:PRESSURE': near(750) });
  expect(await run('FAIL <R:CREEP> TO 10000;')).toMatchObject({ 'R:PRESSURE': 4000 });
});

describe('PUMP', () => {
  test('follows the affinity laws', async () => {
    const run = rig({ RUN: true, Q: 0 }, ':SUBSYS PUMP AS P(RUN, Q, 200, 1000, 10);');
    expect(await run('APPLY 600 TO <Q>; WAIT 20 SEC;')).toMatchObject({ 'P:SPEED': 100, 'P:HEAD': near(128) });
    expect(await run('APPLY 300 TO <Q>; WAIT 5 SEC;')).toMatchObject({ 'P:SPEED': near(50), 'P:HEAD': near(128 / 4) });
  });

  test('drives a FLOW network at the point where its curve meets the line', async () => {
    // The pump's own curve is a link of the conductance RUNOUT / sqrt(SHUTOFF).
    const run = rig(
      { RUN: true, Q: 0 },
      `:SUBSYS PUMP AS P(RUN, 0, 100, 1000, 10); :DIM .G(3, 3); :DIM .HP(3, 3); :DIM .P(3); :DIM .Q(3, 3);
      :BMOD; .G(2, 1) = 100; .HP(2, 1) = P:HEAD; .G(1, 3) = 75; CALL FLOW(3, 1, .G, .HP, .P, .Q); Q = .Q(1, 3);`,
    );
    expect(await run('WAIT 20 SEC;')).toMatchObject({ Q: near(600) });
  });
});

describe('CRYO_TANK', () => {
  const run = rig({ IN: 0, BOIL: 0, GAS: 0, VENT: 0 }, ':SUBSYS CRYO_TANK AS T(IN, BOIL, GAS, VENT, 10000, 53);');

  test('holds all that went in, as liquid or as boil-off', async () => {
    const values = await run('APPLY 300 TO <IN>; APPLY 20 TO <BOIL>; APPLY 500 TO <VENT>; WAIT 20 MIN;');
    expect(values['T:LIQUID'] + values['T:BOILED']).toEqual(near(6000));
    expect(values).toMatchObject({ 'T:BOILED': near(400, 0.002), 'T:WET': true });
  });

  test('boils away no more than it held', async () => {
    const values = await run('APPLY 100.1 TO <T:LIQUID>; APPLY 20 TO <BOIL>; APPLY 500 TO <VENT>; WAIT 1 HR;');
    expect(values).toMatchObject({ 'T:LIQUID': near(0), 'T:BOILED': near(100.1, 0.005), 'T:WET': false });
  });

  test("compresses a shut ullage by Boyle's law", async () => {
    expect(await run('APPLY 250 TO <IN>; WAIT 20 MIN;')).toMatchObject({ 'T:PRESSURE': near(2 * ATMOSPHERE, 0.001) });
  });

  test('gains an atmosphere for each ullage of pressurant', async () => {
    const values = await run('APPLY 9000 TO <T:LIQUID>; APPLY 500 TO <GAS>; WAIT 4 MIN;');
    expect(values).toMatchObject({ 'T:PRESSURE': near(3 * ATMOSPHERE) });
  });

  test('settles where the vent passes the boil-off, or where pressure quenches it', async () => {
    const boiling = 'APPLY 9000 TO <T:LIQUID>; APPLY 2 TO <BOIL>;';
    expect(await run(`${boiling} APPLY 52 TO <VENT>; WAIT 30 MIN;`)).toMatchObject({
      'T:PRESSURE': near(ATMOSPHERE + 2, 0.001),
    });
    expect(await run(`${boiling} WAIT 2 HRS;`)).toMatchObject({ 'T:PRESSURE': near(ATMOSPHERE + 15, 0.001) });
  });
});

test('GAS_BOTTLE loses an atmosphere for each of its volumes drawn, and stops at one', async () => {
  const run = rig({ DRAW: 30 }, ':SUBSYS GAS_BOTTLE AS B(DRAW, 10, 4500);');
  expect(await run('WAIT 10 MIN;')).toMatchObject({ 'B:PRESSURE': near(4500 - 30 * ATMOSPHERE) });
  expect(await run('FAIL <B:SEEP> TO 5; WAIT 10 MIN;')).toMatchObject({ 'B:PRESSURE': near(4500 - 35 * ATMOSPHERE) });
  expect(await run('WAIT 3 HRS;')).toMatchObject({ 'B:PRESSURE': ATMOSPHERE });
});

describe('LEAK into a COMPARTMENT', () => {
  const run = rig({ P: 25, PURGE: 998 }, ':SUBSYS LEAK AS L(P, 0.4); :SUBSYS COMPARTMENT AS C(L:RATE, PURGE, 5000);');

  test('follows the orifice law, one way', async () => {
    expect(await run()).toMatchObject({ 'L:RATE': near(2) });
    expect(await run('APPLY -5 TO <P>;')).toMatchObject({ 'L:RATE': near(0) });
  });

  test('rises exponentially to its share of the whole flow', async () => {
    expect(await run('WAIT 5 MIN;')).toMatchObject({ 'C:PPM': near(2000 * (1 - 1 / Math.E), 0.002) });
    expect(await run('WAIT 2 HRS;')).toMatchObject({ 'C:PPM': near(2000, 0.001) });
  });

  test('gathers all that leaks when the purge is lost', async () => {
    expect(await run('FAIL <PURGE> TO 0; WAIT 10 MIN;')).toMatchObject({
      'C:PPM': near(1e6 * (1 - Math.exp(-20 / 5000)), 1e-4),
    });
  });
});
