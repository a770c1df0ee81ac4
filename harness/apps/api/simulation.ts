// Gives the public API its simulation, which a caller advances step by step.
import { variableName } from '../../core/variable-name.ts';
import { FAILURE_KINDS, FAILURES, FIXED_KINDS } from '../../core/failures.ts';
import type { Variable, VariableId } from '../../model/check/variable.ts';
import { nearest } from '../../core/nearest.ts';
import { NEVER, toCycles, toSeconds } from '../../core/time.ts';
import type { FailureRequest, OutsideCommand } from '../../executive/controls.ts';
import type { Checkpoint, Simulation } from '../../executive/simulation.ts';
import { explainFailure } from '../../report/terminal/failure.ts';
import { announce } from './announce.ts';
import type { Failure, NameOf, PlantSimulation, SimulationCheckpoint, Value, Values } from './types.ts';

const BUILT_IN: Readonly<Record<string, (simulation: Simulation) => Value>> = {
  CDT: ({ countdown }) => countdown ?? 0,
  ELAPSED: ({ time }) => time,
  HOLDING: ({ holding }) => holding,
};

const OPTIONS = FAILURE_KINDS.flatMap((kind) => FAILURES[kind].amount?.option ?? []);

/**
 * Wraps a simulation so that it takes names for ids and booleans for discretes, and throws on misuse or an `error`
 * verdict.
 */
export function steppable<Plant extends Values<Plant>>(simulation: Simulation): PlantSimulation<Plant> {
  const checkpoints = new WeakMap<SimulationCheckpoint, Checkpoint>();

  const find = (name: string): Variable & { id: VariableId } => {
    const { ids, variables, name: plant } = simulation.names;
    const id = ids.get(variableName(name));
    if (id !== undefined) return { ...variables[id]!, id };
    if (Object.hasOwn(BUILT_IN, name.toUpperCase())) throw new RangeError(`${name} is built in, and can only be read.`);
    const similar = nearest(name.toUpperCase(), ids.keys());
    throw new RangeError(`${plant} has no variable ${name}.${similar ? ` Did you mean ${similar}?` : ''}`);
  };
  const reader =
    (actual: boolean) =>
    <Name extends NameOf<Plant>>(name: Name) => {
      const builtIn = BUILT_IN[name.toUpperCase()];
      if (builtIn) return builtIn(simulation) as Plant[Name];
      const { id, type, role } = find(name);
      const value = actual && role !== 'physical' ? simulation.readActual(id) : simulation.read(id);
      return (type === 'D' ? value !== 0 : value) as Plant[Name];
    };
  const proceed = (act: () => unknown) => {
    const before = simulation.outcome;
    if (before) throw new Error(`The run has ended, with the verdict ${before.verdict}, at ${before.time} s.`);
    act();
    throwIfBroken(simulation);
    if (simulation.outcome) announce({ kind: 'stepped', simulation: wrapper, outcome: simulation.outcome });
  };
  const sendCommand = (command: OutsideCommand) =>
    proceed(() => {
      simulation.command(command);
      simulation.run({ toCycle: simulation.cycle });
    });
  const cycleAfter = (seconds: number) => {
    const cycle = simulation.cycle + toCycles(duration(seconds), simulation.timebase);
    if (cycle >= NEVER)
      throw new RangeError(`The clock cannot run past ${toSeconds(NEVER - 1, simulation.timebase)} s.`);
    return cycle;
  };

  const wrapper: PlantSimulation<Plant> = {
    cycle: toSeconds(1, simulation.timebase),
    get time() {
      return simulation.time;
    },
    get countdown() {
      return simulation.countdown;
    },
    get verdict() {
      return simulation.outcome?.verdict;
    },
    get log() {
      return simulation.log();
    },
    read: reader(false),
    readActual: reader(true),
    set(name, value, options = {}) {
      const variable = find(name);
      const pulse = options.for === undefined ? undefined : duration(options.for);
      if (pulse !== undefined && variable.type === 'C')
        throw new TypeError(`${variable.name} is continuous, and only a discrete can be pulsed.`);
      sendCommand({ kind: 'set', sets: [{ variable: variable.id, value: numberFor(variable, value) }], pulse });
    },
    fail: (name, failure = {}) => sendCommand({ kind: 'fail', ...failureRequest(find(name), failure) }),
    reset: (name) => sendCommand({ kind: 'reset', variables: name === undefined ? 'all' : [find(name).id] }),
    step: () => proceed(() => simulation.step()),
    advance: (seconds) => proceed(() => simulation.run({ toCycle: cycleAfter(seconds) })),
    advanceUntil(condition, seconds) {
      const last = cycleAfter(seconds);
      for (;;) {
        const holds: unknown = condition(wrapper);
        if (typeof holds !== 'boolean')
          throw new TypeError(`A condition must give true or false, not ${String(holds)}.`);
        if (holds || simulation.cycle >= last) return holds;
        wrapper.step();
      }
    },
    checkpoint() {
      const handle = { time: simulation.time };
      checkpoints.set(handle, simulation.checkpoint());
      return handle;
    },
    restore(handle) {
      const checkpoint = checkpoints.get(handle);
      if (!checkpoint) throw new TypeError('That is not a checkpoint of this simulation.');
      simulation.restore(checkpoint);
    },
  };
  wrapper.step();
  return wrapper;
}

function throwIfBroken({ outcome }: Simulation): void {
  if (outcome?.verdict === 'error') throw new Error(explainFailure(outcome));
}

function duration(seconds: number): number {
  if (!Number.isFinite(seconds) || seconds < 0)
    throw new RangeError(`A duration is a number of seconds from 0 up, not ${seconds}.`);
  return seconds;
}

function numberFor({ name, type }: Variable, value: unknown): number {
  if (type === 'D' ? typeof value === 'boolean' : Number.isFinite(value)) return Number(value);
  const wanted = type === 'D' ? 'discrete, and takes true or false' : 'continuous, and takes a finite number';
  throw new TypeError(
    `${name} is ${wanted}, not ${typeof value === 'string' ? JSON.stringify(value) : String(value)}.`,
  );
}

function failureRequest(variable: Variable & { id: VariableId }, asked: Failure): FailureRequest {
  const given = Object.entries(asked).filter(
    ([key, value]) => key !== 'for' && key !== 'intermittent' && (value !== undefined || !OPTIONS.includes(key)),
  );
  const [option, amount] = given[0] ?? [];
  const failure = FAILURE_KINDS.find((kind) => FAILURES[kind].amount?.option === option);
  if (typeof asked !== 'object' || given.length > 1 || !failure) {
    const options = new Intl.ListFormat('en-GB').format(OPTIONS.map((name) => `\`${name}\``));
    throw new TypeError(
      `A failure is an object with at most one of ${options}, and perhaps \`intermittent\` and \`for\`.`,
    );
  }
  if (variable.type === 'D' && FAILURES[failure].followsTruth)
    throw new TypeError(`${variable.name} is discrete, and can only be ${FIXED_KINDS.join(' or ')}.`);
  return {
    variable: variable.id,
    failure,
    amount: option === undefined ? undefined : numberFor(variable, amount),
    period: asked.intermittent === undefined ? undefined : duration(asked.intermittent),
    duration: asked.for === undefined ? undefined : duration(asked.for),
  };
}
