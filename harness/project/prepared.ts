import type { PlantNames } from '../model/check/variable.ts';
import type { CompileOptions } from '../model/compile.ts';
import type { CheckedProgram } from '../goal/check/program.ts';
import { hasErrors, type Diagnostic } from '../core/diagnostic.ts';
import type { Timebase } from '../core/time.ts';
import type { Plant } from '../plant/plant.ts';
import type { Setting, SimulationOptions } from '../executive/controls.ts';
import { Simulation } from '../executive/simulation.ts';
import type { Link } from '../links/link.ts';
import type { PlantPool } from './plant-pool.ts';
import type { PlantModel } from './plant-model.ts';

export interface PrepareOptions {
  /** Makes the cycle and every `T` this many times shorter. */
  readonly refinement?: number | undefined;
  /** Leaves the cycle as it is, so that the refinement only shortens each `T`, down to one cycle, and an FMU's step. */
  readonly keepsCycle?: boolean | undefined;
  /** Optimisations to switch off, to show that they change nothing and to measure what they gain. */
  readonly without?: CompileOptions['without'];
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

/** A compiled plant and a program to run on it, any number of times. With no program, the plant runs alone. */
export class Prepared<Program extends CheckedProgram | undefined = CheckedProgram> {
  readonly checked: Program;
  readonly plant: PlantModel;
  readonly timebase: Timebase;
  /** The controllers that it attaches. With any, a run has no checkpoints. */
  readonly links: readonly Link[];
  readonly #pool: PlantPool;
  readonly #plants = new WeakMap<Simulation, Plant>();

  constructor(
    checked: Program,
    plant: PlantModel,
    timebase: Timebase,
    without: CompileOptions['without'],
    links: readonly Link[],
  ) {
    this.links = links;
    this.checked = checked;
    this.plant = plant;
    this.timebase = timebase;
    this.#pool = plant.instances({ timebase, without });
  }

  get names(): PlantNames {
    return this.plant.names;
  }

  /**
   * A new simulation, before cycle 0. Any number may be alive at once. `initial` takes the place of initial values.
   * @throws TypeError if the program has controllers and the options make no exchanges for them; see `Execution`.
   */
  start(options: SimulationOptions = {}, initial: readonly Setting[] = []): Simulation {
    const [link] = this.links;
    // Without its controller the plant would be another plant, and a `go` would mean nothing.
    if (link && !options.exchanges)
      throw new TypeError(`A step cannot wait for the controller ${link.name}. Use run or runText.`);
    const plant = this.#pool.take();
    const simulation = new Simulation({ program: this.checked, names: this.names, plant }, options);
    for (const { variable, value } of initial) plant.write(variable, value);
    this.#plants.set(simulation, plant);
    return simulation;
  }

  /** Lets the next simulation have its plant: its outcome stays good, but it can no longer run or be read. */
  release(simulation: Simulation): void {
    const plant = this.#plants.get(simulation);
    // A plant that was still advancing when its run was stopped is in no known state.
    if (plant && this.#plants.delete(simulation) && !simulation.pendingAdvance) this.#pool.giveBack(plant);
  }
}

/** `found` is what checking the program and the plant gave, with the timing of the cycle as it is written. */
export function prepare<Program extends CheckedProgram | undefined>(
  program: Program,
  plant: PlantModel,
  found: readonly Diagnostic[],
  { cycle, refinement = 1, keepsCycle = false, without }: PlantOptions,
  links: readonly Link[] = [],
): Preparation<Program> {
  const timebase = keepsCycle
    ? { ...plant.timebase(cycle), refinement, keepsCycle }
    : plant.timebase(cycle, refinement);
  // On a shorter cycle, a long delay may pass a limit.
  const refused = refinement === 1 ? [] : plant.timing(timebase).filter(({ severity }) => severity === 'error');
  const diagnostics = [...found, ...refused];
  return {
    program: hasErrors(diagnostics) ? undefined : new Prepared(program, plant, timebase, without, links),
    diagnostics,
  };
}
