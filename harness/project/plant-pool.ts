import type { Plant } from '../plant/plant.ts';

const MAX_IDLE = 4;

/** Plants of one compiled model. Restoring a used one is much quicker than making another. */
export class PlantPool {
  readonly #create: () => Plant;
  readonly #idle: Plant[] = [];

  constructor(create: () => Plant) {
    this.#create = create;
  }

  take(): Plant {
    return this.#idle.pop() ?? this.#create();
  }

  giveBack(plant: Plant): void {
    plant.release?.();
    if (plant.snapshots && this.#idle.length < MAX_IDLE) this.#idle.push(plant);
  }
}
