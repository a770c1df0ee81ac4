import type { CheckedPlant } from '../model/check/plant.ts';
import type { PlantNames } from '../model/check/variable.ts';
import type { Timebase } from '../core/time.ts';
import type { RunEvent } from '../executive/record.ts';
import type { Simulation } from '../executive/simulation.ts';

export type PlantView = Pick<Simulation, 'cycle' | 'time' | 'countdown' | 'holding' | 'read' | 'readActual'>;

export interface Observer {
  readonly onEvent?: (event: RunEvent, view: PlantView) => void;
  /** At the end of each cycle in which anything may have changed, and of the last; perhaps twice for one cycle. */
  readonly onCycle?: (view: PlantView) => void;
  /** By default, the run goes on to its verdict. */
  readonly toCycle?: number;
}

/** A run is a pure function of its sources, so a report keeps no record of everything: it runs again and looks closer. */
export interface Replay {
  readonly names: PlantNames;
  readonly timebase: Timebase;
  plant(): CheckedPlant;
  play(observer: Observer): Promise<void>;
}
