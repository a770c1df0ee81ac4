import type { Machine } from '../plant/plant.ts';

const MAX_IDLE = 4;

/** Machines of one compiled plant. Restoring a used one is much quicker than making another. */
export class MachinePool {
  readonly #create: () => Machine;
  readonly #idle: Machine[] = [];

  constructor(create: () => Machine) {
    this.#create = create;
  }

  take(): Machine {
    return this.#idle.pop() ?? this.#create();
  }

  giveBack(machine: Machine): void {
    if (this.#idle.length < MAX_IDLE) this.#idle.push(machine);
  }
}
