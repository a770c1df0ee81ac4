// Declares the interface by which analyses run a program again and observe it.
import type { CheckedPlant } from '../model/check/plant.ts';
import type { PlantNames } from '../model/check/variable.ts';
import type { Timebase } from '../core/time.ts';
import type { RunEvent } from '../executive/record.ts';
import type { Simulation } from '../executive/simulation.ts';

export type PlantView = Pick<Simulation, 'cycle' | 'time' | 'countdown' | 'holding' | 'read' | 'readActual'>;

export interface ReplayObserver {
  readonly onEvent?: (event: RunEvent, view: PlantView) => void;
  /**
   * It is called at the end of each cycle in which anything may have changed, and of the last. It may come twice in one
   * cycle.
   */
  readonly onCycle?: (view: PlantView) => void;
  /** By default, the run goes on to its verdict. */
  readonly toCycle?: number;
}

/**
 * A run is a pure function of its sources, so nothing has to record it in full. An analysis runs it again and observes
 * what it needs.
 */
export interface Replay {
  readonly names: PlantNames;
  readonly timebase: Timebase;
  plant(): CheckedPlant;
  play(observer: ReplayObserver): Promise<void>;
}
