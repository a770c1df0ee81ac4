import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OPTIMIZATIONS } from '../../harness/model/optimize/optimizations.ts';
import type { RunEvent } from '../../harness/executive/record.ts';
import { rig } from '../spec/procedures/rig.ts';
import { prepareGoal } from '../support/project.ts';
import { failures, programs, statementOf } from './random-programs.ts';

const SETTINGS = { seed: Number(process.env.SEED ?? 1981), numRuns: Number(process.env.RUNS ?? 40), unbiased: true };

const prepare = (text, options = {}) => prepareGoal(rig, text, options).program;

function start(program, options = {}) {
  const events: RunEvent[] = [];
  const simulation = program.start({ onEvent: (event) => events.push(event), ...options });
  const finish = () => {
    simulation.run();
    const record = { outcome: simulation.outcome, values: simulation.values(), events };
    program.release(simulation);
    return record;
  };
  return { simulation, events, finish };
}

test('a run with no optimisation that skips no cycle gives the same record', () => {
  const verdicts = new Set();
  fc.assert(
    fc.property(programs, (text) => {
      const plain = start(prepare(text, { without: OPTIMIZATIONS }), { everyCycle: true }).finish();
      const program = prepare(text);
      expect(start(program).finish()).toEqual(plain);
      expect(start(program, { onEvent: undefined }).finish().outcome).toEqual(plain.outcome);
      expect(JSON.parse(JSON.stringify(plain.events))).toEqual(plain.events);
      expect(JSON.parse(JSON.stringify(plain.outcome))).toEqual(plain.outcome);
      verdicts.add(plain.outcome.verdict);
    }),
    { ...SETTINGS, numRuns: SETTINGS.numRuns * 2 },
  );
  expect([...verdicts]).toEqual(expect.arrayContaining(['go', 'scrub', 'nogo', 'hazard', 'timeout']));
});

test('a trace hears of every cycle in which a value changed', () => {
  const trace = (program, everyCycle) => {
    const changes = [];
    const { simulation, finish } = start(program, {
      everyCycle,
      onCycle: (cycle) => {
        const values = program.names.variables.map((_, id) => [simulation.read(id), simulation.readActual(id)]).join();
        if (values !== changes.at(-1)?.values) changes.push({ cycle, values });
      },
    });
    return { ...finish(), changes };
  };
  fc.assert(
    fc.property(programs.map(prepare), (program) => void expect(trace(program, false)).toEqual(trace(program, true))),
    SETTINGS,
  );
});

test('a run restored from a checkpoint equals the unbroken run', () => {
  const stop = fc.oneof(
    fc.record({ toCycle: fc.nat(120) }),
    fc.record({ statements: fc.nat(12) }),
    fc.record({ budget: fc.nat(30) }),
  );
  fc.assert(
    fc.property(programs, fc.array(stop, { minLength: 1, maxLength: 5 }), (text, stops) => {
      const program = prepare(text);
      const unbroken = start(program).finish();
      const [first, second] = [start(program), start(program)];
      const marks = stops.map((limits) => {
        first.simulation.run(limits);
        return { checkpoint: first.simulation.checkpoint(), told: first.events.length };
      });
      first.simulation.run();
      expect(first.events).toEqual(unbroken.events);
      for (const { checkpoint, told } of marks) {
        for (const { simulation, events } of [first, second]) {
          events.length = 0;
          simulation.restore(checkpoint);
          simulation.run();
          const rest = { ...unbroken, events: unbroken.events.slice(told) };
          expect({ outcome: simulation.outcome, values: simulation.values(), events }).toEqual(rest);
        }
      }
      for (const { finish } of [first, second]) finish();
    }),
    SETTINGS,
  );
});

test('failures handed in at the start or on a checkpoint equal FAIL AT statements', () => {
  // The statements shift every id, and have events of their own.
  const comparable = ({ outcome, values, events }) => {
    const { verdict, passed, time, reason, location, log, check, margins } = outcome;
    const kept = events.filter(({ kind }) => !kind.startsWith('statement'));
    const record = { verdict, passed, time, reason, location, log, check, margins, values, kept };
    return JSON.parse(JSON.stringify(record, (key, value) => (key === 'statement' ? undefined : value)));
  };
  fc.assert(
    fc.property(programs, failures, fc.nat(), (text, named, choice) => {
      const written = start(prepare(text.replace('\n\n', `\n${named.map(statementOf).join(' ')}\n`))).finish();
      const program = prepare(text);
      const scheduled = named.map((failure) => ({ ...failure, variable: program.names.ids.get(failure.name) }));
      const fromZero = start(program, { failures: scheduled }).finish();
      expect(comparable(fromZero)).toEqual(comparable(written));

      const handedIn = choice % scheduled.length;
      const later = scheduled.slice(handedIn);
      const firstOnset = Math.ceil(Math.min(...later.map(({ onset }) => onset)) * 20);
      const forked = start(program, { failures: scheduled.slice(0, handedIn) });
      if (firstOnset > 0 && forked.simulation.run({ toCycle: choice % firstOnset }) === 'ended')
        return void forked.finish();
      forked.simulation.restore(forked.simulation.checkpoint());
      forked.simulation.schedule(later);
      expect(forked.finish()).toEqual(fromZero);
    }),
    SETTINGS,
  );
});

test('in each task, statements and programs nest', () => {
  fc.assert(
    fc.property(programs, (text) => {
      const { events } = start(prepare(text)).finish();
      const open = new Map([[0, []]]);
      for (const { kind, task, statement, program } of events) {
        if (kind === 'taskStarted') open.set(task, []);
        if (kind === 'statementStarted' || kind === 'programEntered') open.get(task).push(program ?? statement);
        if (kind === 'statementEnded' || kind === 'programLeft')
          expect(open.get(task).pop()).toBe(program ?? statement);
        if (kind === 'taskEnded') expect([open.get(task), open.delete(task)]).toEqual([[], true]);
      }
      expect(events.findIndex(({ kind }) => kind === 'verdict')).toBe(events.length - 1);
    }),
    SETTINGS,
  );
});
