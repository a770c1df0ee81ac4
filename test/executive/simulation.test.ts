import { describe, expect, test, vi } from 'vitest';
import { Simulation } from '../../harness/executive/simulation.ts';
import { rig } from '../spec/procedures/rig.ts';
import { compiledTest, onPlantUnderTest } from '../support/plants.ts';
import { prepareGoal } from '../support/project.ts';

const prepare = (text) => prepareGoal(rig, text).program;
const start = (text, options = {}) => prepare(text).start(options);
const id = (name) => prepare('WAIT 1 SEC;').names.ids.get(name);
const set = (name, value, pulse?) => ({ kind: 'set', sets: [{ variable: id(name), value }], pulse });
const idle = (options = {}) => onPlantUnderTest(rig.preparePlant(rig.plant('RIG')).program).start(options);
const logOf = (simulation) => simulation.log().map(({ time, text }) => `${time} ${text}`);

describe('running', () => {
  test('a budget stops a busy cycle, and a busy plant', () => {
    const spinning = start('S 1 GOTO S 1;');
    expect([spinning.run({ budget: 100 }), spinning.time]).toEqual(['budget', 0]);
    const filling = start('TURN ON <PUMP>; WAIT 1 HR;');
    expect([filling.run({ budget: 102 }), filling.cycle]).toEqual(['budget', 100]);
  });

  test('to a cycle, and by cycles', () => {
    const simulation = start('WAIT 1 SEC; TURN ON <A>; WAIT 1 SEC;');
    expect([simulation.step(), simulation.cycle]).toEqual(['cycle', 0]);
    simulation.run({ toCycle: 19 });
    expect(simulation.read(id('A'))).toBe(0);
    simulation.step();
    expect([simulation.time, simulation.read(id('LAMP')), simulation.outcome]).toEqual([1, 1, undefined]);
    expect([simulation.run({ toCycle: 99 }), simulation.time, simulation.run()]).toEqual(['ended', 2, 'ended']);
  });

  test("by statements and to breakpoints, showing each task's line", () => {
    const simulation = start(`BEGIN PROGRAM (MAIN); CONCURRENTLY WAIT 9 SEC;
      S 1 PERFORM PROGRAM (SUB) WITH 7 PSI; GOTO S 1; END PROGRAM;
      BEGIN PROGRAM (SUB) WITH (W); WAIT 1 SEC;
      TURN ON <A>;
      PRINT (W); END PROGRAM;`);
    const lines = () => simulation.tasks().map(({ status, chain }) => `${status} ${chain.map(({ at }) => at.line)}`);
    const breakpoints = new Set([simulation.statements.find(({ at }) => at.line === 4).id]);
    expect([simulation.run({ breakpoints }), simulation.time, simulation.read(id('A'))]).toEqual(['breakpoint', 1, 0]);
    expect(lines()).toEqual(['running 4,2', 'waiting 1,1']);
    expect(simulation.tasks()[0].locals).toEqual([{ name: 'W', value: 7, unit: 'PSI' }]);
    expect([simulation.run({ statements: 1, breakpoints }), simulation.read(id('A'))]).toEqual(['statement', 1]);
    expect(lines()[0]).toBe('running 5,2');
    expect([simulation.run({ breakpoints }), simulation.time]).toEqual(['breakpoint', 2]);
  });

  compiledTest('JavaScript is entered only when something moves', () => {
    const { checked, names, plant, timebase } = prepare(
      'AFTERMATH 0 SEC; TURN ON <PUMP>; ALWAYS <LEVEL> .LT. 5000; WAIT UNTIL <GAUGE> .GE. 3600;',
    );
    const compiled = plant.instances({ timebase }).take();
    const advance = vi.spyOn(compiled, 'advance');
    const counted = new Simulation({ program: checked, names, plant: compiled });
    counted.run();
    expect([counted.time, advance.mock.calls.length]).toEqual([3600, 1]);
  });

  test('options take the place of the header, and values stand before the failures', () => {
    const simulation = start('TIME LIMIT 1 SEC; EXPECT NOGO TEXT(X); PRINT <P>, <GAP>; WAIT 2 SEC; SCRUB;', {
      timeLimit: 5,
      expected: ['go', 'scrub'],
      values: [{ variable: id('P'), value: 12 }],
      failures: [{ variable: id('P'), failure: 'frozen', onset: 0 }],
    });
    simulation.run();
    expect(simulation.outcome).toMatchObject({ verdict: 'scrub', passed: true, log: [{ text: '12 PSI 12 PSI' }] });
  });

  test('a listener cannot run the simulation', () => {
    const simulation = start('WAIT 1 SEC;', { onCycle: () => simulation.step() });
    expect(() => simulation.run()).toThrow('A listener may read');
  });
});

describe('plants and checkpoints', () => {
  test('a used plant starts afresh, and its last simulation keeps only its outcome', () => {
    const program = prepare(
      'VERIFY <A> IS OFF; FAIL <A> TO ON; START COUNTDOWN AT T-0:05; ALWAYS <P> .GT. 0; WAIT 1 SEC;',
    );
    const first = program.start();
    first.run();
    program.release(first);
    const second = program.start();
    expect([second.time, second.countdown, second.read(id('A'))]).toEqual([0, null, 0]);
    expect(() => first.values()).toThrow('taken over');
    second.run();
    expect(first.outcome).toEqual(second.outcome);
  });

  test("another program's checkpoint is refused", () => {
    const checkpoint = start('WAIT 1 SEC;').checkpoint();
    expect(() => start('WAIT 2 SEC;').restore(checkpoint)).toThrow('another program');
  });

  test("a failure scheduled late still stands before the program's own", () => {
    const simulation = start('FAIL <P> TO 1 AT 2 SEC; WAIT 2 SEC;');
    simulation.run({ toCycle: 20 });
    simulation.schedule([{ variable: id('P'), failure: 'stuck', amount: 2, onset: 2 }]);
    simulation.run();
    expect(simulation.values().P).toBe(1);
  });

  test('what a busy turn releases does not pile up', () => {
    const simulation = start('S 1 WHENEVER <A> IS ON, SCRUB; CONCURRENTLY WAIT 1 SEC; RELEASE ALL; GOTO S 1;');
    simulation.run({ budget: 1000 });
    const { tasks, monitors } = simulation.checkpoint().state;
    expect(tasks.length + monitors.length).toBeLessThanOrEqual(2);
  });

  test('a failure cannot be scheduled for a cycle that has begun', () => {
    const simulation = start('WAIT 9 SEC;');
    simulation.run({ toCycle: 20 });
    expect(() => simulation.schedule([{ variable: id('A'), failure: 'frozen', onset: 1 }])).toThrow(RangeError);
  });

  compiledTest('nothing in a checkpoint grows with simulated time', () => {
    const simulation = start(`WHENEVER <LATE> IS ON, FAIL <P> BY 1 FOR 1 SEC AND VERIFY <P> .GT. 0 FOR 1 SEC;
      EVERY 4 SEC CONCURRENTLY BEGIN SEQUENCE; S 1 ALWAYS <P> .LT. 50; TURN ON <A> FOR 2 SEC; WAIT 3 SEC; RELEASE STEP 1; END SEQUENCE;
      WAIT 9 HRS;`);
    const sizeAt = (toCycle) => {
      simulation.run({ toCycle });
      const { plant, state } = simulation.checkpoint();
      const spread = (_, value) => (value instanceof Map || value instanceof Set ? [...value] : value);
      return [plant.byteLength, JSON.stringify(state, spread).replace(/[\d.]+/g, '0').length];
    };
    expect(sizeAt(830)).toEqual(sizeAt(80_030));
  });
});

describe('outside commands', () => {
  compiledTest('with no procedure the plant runs until it is told otherwise', () => {
    const simulation = idle();
    simulation.command(set('PUMP', 1, 5));
    expect(simulation.run({ toCycle: 20 * 3600 * 200 })).toBe('cycle');
    expect(simulation.values().LEVEL).toBeCloseTo(5);
  });

  test('at once, the procedures and ALWAYS see them in the same cycle', () => {
    const simulation = start('WHENEVER <LAMP> IS ON, PRINT TEXT(SEEN); ALWAYS <P> .LT. 50; WAIT 1 MIN;');
    simulation.run({ toCycle: 20 });
    simulation.command(set('A', 1));
    expect(logOf(simulation)).toEqual(['1 SEEN']);
    simulation.command({ kind: 'fail', variable: id('P'), failure: 'stuck', amount: 60 });
    expect(simulation.outcome).toMatchObject({ verdict: 'hazard', time: 1 });
    expect(() => simulation.command(set('A', 0))).toThrow('has ended');
  });

  test('queued, they come in step 1 of the next cycle, after the ends of pulses', () => {
    const simulation = start('TURN ON <A> FOR 1 SEC; WAIT 1 SEC; PRINT <LAMP>, <HOLDING>; WAIT 1 MIN;');
    simulation.run({ toCycle: 19 });
    for (const command of [set('A', 1), { kind: 'startCountdown', time: -5 }, { kind: 'holdCountdown' }])
      simulation.queue(command);
    expect(simulation.countdown).toBeNull();
    simulation.run();
    expect(logOf(simulation)).toEqual(['1 ON ON']);
  });

  test('failures are listed, and reset as a procedure would', () => {
    const simulation = idle({ failures: [{ variable: id('A'), failure: 'stuck', amount: 1, onset: 0 }] });
    simulation.step();
    simulation.command({ kind: 'fail', variable: id('P'), failure: 'bias', amount: 2 });
    expect([simulation.read(id('P')), simulation.readActual(id('P')), simulation.failures().length]).toEqual([
      12, 10, 2,
    ]);
    simulation.command({ kind: 'reset', variables: 'all' });
    expect(simulation.failures().map(({ name }) => name)).toEqual(['A']);
  });

  test('a program runs as a task of the test, and a checkpoint holds it', () => {
    const simulation = idle();
    simulation.run({ toCycle: 20 });
    const before = simulation.checkpoint();
    const program = prepare(`BEGIN PROGRAM (POKE); PRINT TEXT(IN); PERFORM PROGRAM (LOOK); END PROGRAM;
      BEGIN PROGRAM (LOOK); VERIFY <A> IS ON WITHIN 2 SEC; END PROGRAM;`).checked;
    simulation.command({ kind: 'perform', program });
    expect(logOf(simulation)).toEqual(['1 IN']);
    const other = idle();
    other.restore(simulation.checkpoint());
    other.run();
    expect(other.outcome).toMatchObject({
      verdict: 'nogo',
      time: 3,
      chain: [{ program: 'LOOK' }, { program: 'POKE' }],
    });
    simulation.restore(before);
    simulation.queue({ kind: 'perform', program });
    simulation.run();
    expect([logOf(simulation), simulation.time]).toEqual([['1.05 IN'], 3.05]);
  });

  test.each([
    ['P', { kind: 'set', value: NaN }, 'finite'],
    ['A', { kind: 'set', value: 2 }, 'ON or OFF'],
    ['P', { kind: 'set', value: 1, pulse: 1 }, 'cannot be pulsed'],
    ['P', { kind: 'fail', failure: 'stuck' }, 'finite'],
    ['P', { kind: 'fail', failure: 'frozen', duration: -1 }, 'duration'],
    ['A', { kind: 'fail', failure: 'bias', amount: 1 }, 'stuck or frozen'],
    ['LEVEL', { kind: 'fail', failure: 'drift', amount: 1 }, 'stuck or frozen'],
    ['NOPE', { kind: 'set', value: 1 }, 'no variable'],
  ])('%s refuses %o', (name, command, message) => {
    const variable = id(name);
    expect(() => idle().command({ ...command, variable, sets: [{ variable, value: command.value }] })).toThrow(message);
  });

  test("a model's error ends the run", () => {
    const simulation = idle();
    simulation.command(set('X', -1));
    expect(simulation.outcome).toMatchObject({ verdict: 'error', location: { file: 'rig.model' } });
  });
});

describe('exchanges with controllers', () => {
  function exchanges(text, periods, interrupts, answer = (simulation) => simulation) {
    const simulation = start(text, { exchanges: { periods, interrupts: interrupts.map(id) } });
    const seen = [];
    while (simulation.run() === 'exchange') {
      const { due, interrupts: raised } = simulation.exchange;
      seen.push(
        [simulation.time, ...due, ...raised.map((variable) => simulation.names.variables[variable].name)].join(' '),
      );
      answer(simulation);
    }
    return { seen, simulation };
  }

  test('come in cycle 0 and then in each period', () => {
    expect(exchanges('WAIT 1 SEC;', [0.5, 0.2], []).seen).toEqual([
      '0 0 1',
      '0.2 1',
      '0.4 1',
      '0.5 0',
      '0.6 1',
      '0.8 1',
      '1 0 1',
    ]);
  });

  test('come when a discrete has gone ON since the last, however briefly', () => {
    const { seen } = exchanges(
      'WAIT 1 SEC; TURN ON <A>; TURN ON <B>; TURN OFF <B>; WAIT 5 SEC; TURN OFF <A>; WAIT 5 SEC;',
      [],
      ['B', 'LATE'],
    );
    expect(seen).toEqual(['1.05 B', '2 LATE']);
  });

  test('come after the plant has settled and before the turns', () => {
    const { simulation } = exchanges('TURN ON <A>; WAIT 1 SEC; PRINT <GAP>;', [1], [], (paused) => {
      paused.note(`LATE=${paused.read(id('LATE'))}`);
      paused.command({ ...set('Q', paused.time), controller: 'PLC' });
    });
    expect(logOf(simulation)).toEqual(['0 LATE=0', '1 LATE=1', '1 9 PSI']);
  });

  test('may end the run with an error, even after its verdict', () => {
    const { simulation } = exchanges(
      'WAIT 9 SEC;',
      [1],
      [],
      (paused) => paused.time === 2 && paused.abort('DRIVE exited'),
    );
    expect(simulation.outcome).toMatchObject({ verdict: 'error', time: 2, reason: 'DRIVE exited' });
    const ended = exchanges('WAIT 1 SEC;', [1], []).simulation;
    ended.abort('DRIVE sent no report');
    expect(ended.outcome).toMatchObject({ verdict: 'error', passed: false });
  });
});
