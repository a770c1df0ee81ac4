// The whole of `goal-harness`. Its other entry points are listed in `exports` of package.json.
export { createProject, InvalidSourceError, loadProject } from './apps/api/project.ts';
export type {
  Failure,
  FailureSpace,
  GoalProject,
  PlantSimulation,
  RunResult,
  RunSettings,
  Scenario,
  SimulationCheckpoint,
  Value,
} from './apps/api/types.ts';
export type { NamedFault } from './campaign/result.ts';
export type { Diagnostic } from './core/diagnostic.ts';
export type { Location } from './core/location.ts';
export type { LogEntry, Verdict } from './executive/record.ts';
