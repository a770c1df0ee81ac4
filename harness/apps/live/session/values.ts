// Reads a simulation's values and failures in the forms that the protocol sends.
import type { Simulation } from '../../../executive/simulation.ts';
import { declaredModesOf } from '../../../model/check/declared-modes.ts';
import { isSettableByCrew } from '../crew.ts';
import type { Failure, Reading, Value, VariableInfo } from '../protocol.ts';

/**
 * Copying more values than this before every cycle is costly, so a larger plant is not tracked until someone inspects
 * it.
 */
const MAX_VARIABLES_UNASKED = 2000;

/** `name` is a variable of the plant or a built-in one. */
export function readerOf(simulation: Simulation, name: string): () => Value {
  const id = simulation.names.ids.get(name);
  if (id !== undefined) {
    const isDiscrete = simulation.names.variables[id]!.type === 'D';
    return isDiscrete ? () => simulation.read(id) !== 0 : () => simulation.read(id) + 0;
  }
  if (name === 'HOLDING') return () => simulation.holding;
  return name === 'CDT' ? () => simulation.countdown ?? 0 : () => simulation.time;
}

export function readingsOf(simulation: Simulation, names: readonly string[], withFailed: boolean) {
  const { ids, variables } = simulation.names;
  const failed = new Set(simulation.failures().map(({ name }) => name));
  return Object.fromEntries(
    names.map((name): [string, Reading] => {
      const value = readerOf(simulation, name)();
      const initialized = variables[ids.get(name) ?? -1]?.initialized ?? true;
      const reading = { value, type: typeof value === 'boolean' ? 'D' : 'C', initialized } as const;
      return [name, withFailed ? { ...reading, failed: failed.has(name) } : reading];
    }),
  );
}

export function failuresOf(simulation: Simulation): Failure[] {
  return simulation.failures().map(({ statement: _, ...failure }) => {
    const id = simulation.names.ids.get(failure.name)!;
    const { type, role } = simulation.names.variables[id]!;
    const value = simulation.read(id);
    // For a physical variable, the failed value is the truth.
    const actual = role === 'physical' ? value : simulation.readActual(id);
    return type === 'D' ? { ...failure, value: value !== 0, actual: actual !== 0 } : { ...failure, value, actual };
  });
}

export function describeVariables({ names }: Simulation): VariableInfo[] {
  return names.variables.map((variable) => {
    const { name, type, unit, states, low, high, alarmLow, alarmHigh, role, console, description, computed } = variable;
    const settable = isSettableByCrew(variable);
    const info = {
      name,
      type,
      unit,
      states,
      low,
      high,
      alarmLow,
      alarmHigh,
      role,
      console,
      description,
      computed,
      settable,
    };
    const modes = declaredModesOf(variable).flatMap(({ words, failure: kind, amount, duration, obstacle }) =>
      obstacle === 'no-offset' ? [] : { words: words[0], kind, amount, duration },
    );
    return modes.length > 0 ? { ...info, modes } : info;
  });
}

/** Remembers the values before the latest step, to tell which of them it changed. */
export class ChangeTracker {
  readonly #simulation: Simulation;
  readonly #values: Float64Array;
  #isWanted: boolean;

  constructor(simulation: Simulation) {
    this.#simulation = simulation;
    this.#values = new Float64Array(simulation.names.variables.length);
    this.#isWanted = this.#values.length <= MAX_VARIABLES_UNASKED;
    this.take();
  }

  take(): void {
    for (let id = 0; id < this.#values.length; id++) this.#values[id] = this.#simulation.read(id);
  }

  takeIfWanted(): void {
    if (this.#isWanted) this.take();
  }

  changed(): string[] {
    this.#isWanted = true;
    const { variables } = this.#simulation.names;
    return variables.filter((_, id) => this.#simulation.read(id) !== this.#values[id]).map(({ name }) => name);
  }
}
