// Keeps what the first order showed, and picks from it the paths on which a second failure is tried at each moment.
import { groupBy } from '../../core/collections.ts';
import type { FailureSpace } from '../space.ts';
import type { Fault, Scenario, TrialResult } from '../trial.ts';
import type { SurveyedRun } from './grids.ts';
import { MAX_GRIDS_IN_A_GROUP, type DecidedCell } from './job.ts';
import { noteLatent, type LatentFaults } from './pairs.ts';

/** Up to this many runs get a second order of their own, before fewer things are taken to tell two of them apart. */
const MAX_BASES = 64;

interface PathExample {
  readonly fault: Fault;
  readonly path: string;
  /** How many of the fault-free run's commands had been given when the run left that path. */
  readonly phase: number;
}

/** What the second order needs to know of the first. It is plain data, and the order of the cells does not change it. */
export interface Examples {
  readonly latent: LatentFaults;
  readonly paths: Map<string, PathExample>;
}

export const noExamples = (): Examples => ({ latent: new Map(), paths: new Map() });

const compareFaults = (a: Fault, b: Fault) =>
  a.mode - b.mode || b.onset - a.onset || a.amount - b.amount || (b.duration ?? 0) - (a.duration ?? 0);

/** `commands` has the times at which the fault-free run commands. */
export function noteExample(
  { latent, paths }: Examples,
  { scenario, departure }: DecidedCell,
  { passed, wentOn, end, path }: TrialResult,
  { space, commands }: { space: FailureSpace; commands: readonly number[] },
): void {
  const [fault] = scenario.faults;
  if (!fault || scenario.values.length > 0 || fault.onset > end) return;
  noteLatent(latent, space, { fault, until: departure?.time ?? end, passed, isDetected: departure !== null });

  // A run that went on past an accepted violation has a path too.
  if (!(passed || wentOn) || !departure) return;
  const phase = commands.findLastIndex((time) => time < departure.time) + 1;
  const key = `${path} ${phase} ${space.mode(fault.mode).variable}`;
  const known = paths.get(key);
  if (!known || compareFaults(fault, known.fault) < 0) paths.set(key, { fault, path, phase });
}

/** Gives the first failures whose runs get a second order. Each path has one, and so has each phase in which one began. */
export function basesOf({ paths }: Examples): Scenario[] {
  const all = [...paths.values()].sort((a, b) => compareFaults(a.fault, b.fault));
  const firstBy = (keyOf: (example: PathExample) => unknown) =>
    Array.from(groupBy(all, keyOf).values(), ([first]) => first);
  const levels = [all, firstBy(({ path, phase }) => `${path} ${phase}`)];
  const byPath = firstBy(({ path }) => path);
  const otherPhases = firstBy(({ phase }) => phase).filter(({ phase }) => !byPath.some((each) => each.phase === phase));
  const chosen = levels.find(({ length }) => length <= MAX_BASES) ?? [...byPath, ...otherPhases];
  return chosen.map(({ fault }) => ({ faults: [fault], values: [] }));
}

/** Puts together the runs that scrub at one time and end at one time, since one job can then share their safing. */
export function groupByScrub<Path extends { readonly run: SurveyedRun }>(paths: readonly Path[]): Path[][] {
  const alike = groupBy(paths, (path) => (path.run.scrub ? `${path.run.scrub.time} ${path.run.end}` : path));
  return [...alike.values()].flatMap((group) => [
    ...groupBy(group, (path) => Math.floor(group.indexOf(path) / MAX_GRIDS_IN_A_GROUP)).values(),
  ]);
}
