// The executive on plants that lack capabilities. The compiled plant, which has them all, gives the right answers.
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runProgram } from '../../harness/run/run.ts';
import { rig } from '../spec/procedures/rig.ts';
import { onInterpreter } from '../support/plants.ts';
import { prepareGoal } from '../support/project.ts';
import { programs } from './random-programs.ts';

/** Only what every plant has. */
const bare = (whole, advance = (until, eachChange) => whole.advance(until, eachChange)) => ({
  timebase: whole.timebase,
  get cycle() {
    return whole.cycle;
  },
  read: (variable) => whole.read(variable),
  write: (variable, value) => whole.write(variable, value),
  settle: () => whole.settle(),
  advance,
});

/** As a device would be: it answers later, and minds being touched meanwhile. */
function slow(whole) {
  let isAdvancing = false;
  const plant = bare(whole, async (until, eachChange) => {
    isAdvancing = true;
    await (whole.cycle % 16 === 0 ? setImmediate() : undefined);
    isAdvancing = false;
    return whole.advance(until, eachChange);
  });
  return new Proxy(plant, { get: (target, key) => (isAdvancing ? expect.fail(`${key} was used`) : target[key]) });
}

const prepare = (text) => prepareGoal(rig, text).program;

async function recordOf(program) {
  let values;
  const events = [];
  const onEnd = (simulation) => (values = simulation.values());
  const { verdict, time, reason, log, margins } = await runProgram(program, {
    onEvent: (event) => events.push(event),
    onEnd,
  });
  return { verdict, time, reason, log, margins, values, events };
}

test('a plant that advances asynchronously gives the same record', async () => {
  const asynchronous = (whole) => Object.assign(slow(whole), { failures: whole.failures });
  const property = fc.asyncProperty(programs.map(prepare), async (program) => {
    expect(await recordOf(onInterpreter(program, asynchronous))).toEqual(await recordOf(program));
  });
  await fc.assert(property, { seed: 13, numRuns: 25, unbiased: true });
});

describe('a plant with no capabilities', () => {
  test.each([
    ['a stuck command', 'FAIL <A> TO OFF FOR 3 SEC; TURN ON <A>; WAIT UNTIL <LATE> IS ON; PRINT <A>;'],
    ['a frozen input', 'FAIL <P> FOR 2 SEC; APPLY 4 TO <P>; WAIT 1 SEC; PRINT <GAP>, ACTUAL <P>; WAIT 2 SEC;'],
    ['a biased input', 'FAIL <P> BY 2; APPLY 4 TO <P>; WAIT 1 SEC; PRINT <GAP>; RESET ALL; WAIT 1 SEC;'],
    ['a drifting input', 'FAIL <P> DRIFTING 1 AT 1 SEC; WAIT UNTIL <GAP> > 12;'],
    ['a stuck sensor', 'TURN ON <PUMP>; FAIL <GAUGE> TO 1 AT 2 SEC; WAIT 5 SEC; PRINT <GAUGE>, ACTUAL <GAUGE>;'],
    ['a frozen sensor', 'TURN ON <PUMP>; WAIT 2 SEC; FAIL <GAUGE>; VERIFY <GAUGE> > 3 WITHIN 5 SEC;'],
    ['a drifting sensor', 'FAIL <GAUGE> DRIFTING 2; WAIT UNTIL <GAUGE> > 5;'],
    ['an aftermath that holds', 'AFTERMATH 20 SEC; ALWAYS <LEVEL> < 30; TURN ON <PUMP>; WAIT 2 SEC;'],
    ['an aftermath that does not', 'ALWAYS <LEVEL> < 30; TURN ON <PUMP>; WAIT 2 SEC;'],
  ])('agrees on %s', async (_, text) => {
    const program = prepare(text);
    const expected = await recordOf(program);
    expect(expected.time).toBeGreaterThan(1);
    expect(await recordOf(onInterpreter(program, slow))).toEqual(expected);
  });

  test('has no checkpoints', () => {
    expect(() => onInterpreter(prepare('WAIT 1 SEC;'), bare).start().checkpoint()).toThrow('no checkpoints');
  });

  test('ends with an error if its advance is rejected for a broken rule', async () => {
    const program = prepare('FAIL <X> DRIFTING -1; WAIT 9 SEC;');
    const { verdict, time, reason } = await recordOf(program);
    expect(verdict).toBe('error');
    expect(await recordOf(onInterpreter(program, slow))).toMatchObject({ verdict, time });
    expect(reason).toContain('ROOT');
  });

  test('is stopped at the wall timeout, even while it advances', async () => {
    const hung = (whole) => bare(whole, () => new Promise(() => undefined));
    const result = await runProgram(onInterpreter(prepare('WAIT 9 SEC;'), hung), { timeout: 20 });
    expect(result).toMatchObject({ stopped: true, verdict: 'error', passed: false, location: { line: 1 } });
  });
});
