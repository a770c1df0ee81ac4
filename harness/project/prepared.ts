import type { PlantNames } from '../model/check/variable.ts';
import type { CheckedProgram } from '../goal/check/program.ts';
import { hasErrors, type Diagnostic } from '../core/diagnostic.ts';
import type { Timebase } from '../core/time.ts';
import type { Machine } from '../plant/plant.ts';
import type { Outcome } from '../executive/record.ts';
import { Simulation } from '../executive/simulation.ts';
import type { Link } from '../links/link.ts';
import { controllersOf, LinkedSimulation, type LinkOptions } from '../links/controller/linked-simulation.ts';
import type { MachinePool } from './machine-pool.ts';
import type { Plant } from './plant.ts';
import { runToEnd, type DriveOptions } from './run-to-end.ts';

export interface PrepareOptions {
  /** Makes the cycle and every `T` this many times shorter. */
  readonly refinement?: number | undefined;
  /** Leaves the cycle as it is, so that the refinement only shortens each `T`, down to one cycle. */
  readonly keepsCycle?: boolean | undefined;
  /** False runs every CMOD at every `T`, to show that skipping changes nothing. */
  readonly skipping?: boolean | undefined;
}

export interface Preparation<Program extends CheckedProgram | undefined = CheckedProgram> {
  /** Undefined if any of the diagnostics is an error. */
  readonly program: Prepared<Program> | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

export interface PlantOptions extends PrepareOptions {
  /** In seconds; by default the plant's own. */
  readonly cycle?: number | undefined;
}

export interface RunOptions extends LinkOptions, DriveOptions {}

/** A compiled plant and a program to run on it, any number of times. With no program, the plant runs alone. */
export class Prepared<Program extends CheckedProgram | undefined = CheckedProgram> {
  readonly checked: Program;
  readonly plant: Plant;
  readonly timebase: Timebase;
  /** The controllers that it attaches. With any, a run has no checkpoints. */
  readonly links: readonly Link[];
  readonly #pool: MachinePool;
  readonly #machines = new WeakMap<Simulation, Machine>();

  constructor(checked: Program, plant: Plant, timebase: Timebase, skipping: boolean, links: readonly Link[]) {
    this.links = links;
    this.checked = checked;
    this.plant = plant;
    this.timebase = timebase;
    this.#pool = plant.machines({ timebase, skipping });
  }

  get names(): PlantNames {
    return this.plant.names;
  }

  /** A new simulation, before cycle 0. Any number may be alive at once. */
  start(options?: LinkOptions): Simulation {
    const machine = this.#pool.take();
    const parts = { program: this.checked, names: this.names, machine };
    const simulation =
      this.links.length > 0 ? new LinkedSimulation(parts, this.links, options) : new Simulation(parts, options);
    this.#machines.set(simulation, machine);
    return simulation;
  }

  /** Lets the next simulation have its machine: its outcome stays good, but it can no longer run or be read. */
  release(simulation: Simulation): void {
    void controllersOf(simulation)?.close();
    const machine = this.#machines.get(simulation);
    if (machine && this.#machines.delete(simulation)) this.#pool.giveBack(machine);
  }

  /** Starts a simulation for `work`, and releases it afterward. */
  async use<Result>(options: LinkOptions, work: (simulation: Simulation) => Promise<Result> | Result): Promise<Result> {
    const simulation = this.start(options);
    try {
      return await work(simulation);
    } finally {
      this.release(simulation);
    }
  }

  /** One whole run. To read the plant at its end, call `runToEnd` within `use`. */
  run(options: RunOptions = {}): Promise<Outcome> {
    return this.use(options, (simulation) => runToEnd(simulation, options));
  }
}

/** `found` is what checking the program and the plant gave, with the timing of the cycle as it is written. */
export function prepare<Program extends CheckedProgram | undefined>(
  program: Program,
  plant: Plant,
  found: readonly Diagnostic[],
  { cycle, refinement = 1, keepsCycle = false, skipping = true }: PlantOptions,
  links: readonly Link[] = [],
): Preparation<Program> {
  const timebase = keepsCycle ? { ...plant.timebase(cycle), refinement } : plant.timebase(cycle, refinement);
  // On a shorter cycle, a long delay may pass a limit.
  const refused = refinement === 1 ? [] : plant.timing(timebase).filter(({ severity }) => severity === 'error');
  const diagnostics = [...found, ...refused];
  return {
    program: hasErrors(diagnostics) ? undefined : new Prepared(program, plant, timebase, skipping, links),
    diagnostics,
  };
}
