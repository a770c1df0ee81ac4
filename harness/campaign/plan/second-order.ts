// Plans two faults from what the first order showed: a run for each pair of modes, and the paths on which a second
// failure is tried at each moment.
import { groupBy } from '../../core/collections.ts';
import type { FailureSpace } from '../space.ts';
import type { Fault, Scenario, TrialResult } from '../trial.ts';
import type { SurveyedRun } from './grids.ts';
import { MAX_GRIDS_IN_A_GROUP, type DecidedCell } from './job.ts';

/** Up to this many runs get a second order of their own, before fewer things are taken to tell two of them apart. */
const MAX_BASES = 64;

/** A fault that the procedure survived alone. */
interface Example {
  readonly fault: Fault;
  /** When it was detected or, if it never was, when the procedure ended. */
  readonly until: number;
  readonly passed: boolean;
}

interface PathExample {
  readonly fault: Fault;
  readonly path: string;
  /** How many of the fault-free run's commands had been given when the run left that path. */
  readonly phase: number;
}

/** What the second order needs to know of the first. It is plain data, and the order of the cells does not change it. */
export interface Examples {
  /** For each mode, the fault that stayed in force undetected for longest, and so leaves most room for another. */
  readonly latent: Map<number, Example>;
  readonly paths: Map<string, PathExample>;
}

export const noExamples = (): Examples => ({ latent: new Map(), paths: new Map() });

const compareFaults = (a: Fault, b: Fault) =>
  a.mode - b.mode || b.onset - a.onset || a.amount - b.amount || (b.duration ?? 0) - (a.duration ?? 0);

const hiddenFor = ({ fault, until }: Example) => Math.min(until - fault.onset, fault.duration ?? Infinity);

/** `commands` has the times at which the fault-free run commands. */
export function noteExample(
  { latent, paths }: Examples,
  { scenario, departure }: DecidedCell,
  { passed, wentOn, end, path }: TrialResult,
  { space, commands }: { space: FailureSpace; commands: readonly number[] },
): void {
  const [fault] = scenario.faults;
  if (!fault || scenario.values.length > 0 || fault.onset > end) return;
  const example = { fault, until: departure?.time ?? end, passed };
  const rival = latent.get(fault.mode);
  const gain = rival && (Number(passed) - Number(rival.passed) || hiddenFor(example) - hiddenFor(rival));
  if (!rival || (gain || compareFaults(rival.fault, fault)) > 0) latent.set(fault.mode, example);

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

/** Lists the later modes that can fail together with this one. */
export function partnersOf(space: FailureSpace, mode: number): number[] {
  const { variable } = space.mode(mode);
  return space.modes.slice(mode + 1).filter((other) => space.mode(other).variable !== variable);
}

/** Counts what `partnersOf` lists, for every mode, without listing them. */
export function partnerCounts(space: FailureSpace): number[] {
  const later = new Map<number, number>();
  return space.modes
    .toReversed()
    .map((mode, after) => {
      const { variable } = space.mode(mode);
      later.set(variable, (later.get(variable) ?? 0) + 1);
      return after + 1 - later.get(variable)!;
    })
    .reverse();
}

/** Puts two modes in force together, as far as their `AT`s allow. */
export function pairOf({ latent }: Examples, space: FailureSpace, one: number, other: number): Scenario {
  const exampleOf = (mode: number) => {
    const fresh = { fault: space.fitFault({ mode, amount: 0, onset: 0, duration: null }), until: Infinity };
    const example = latent.get(mode) ?? fresh;
    // The other failure may bring the step forward, so a lasting slip waits for it from the start.
    return space.mode(mode).slip?.once === false ? { ...example, fault: { ...example.fault, onset: 0 } } : example;
  };
  const [first, second] = [exampleOf(one), exampleOf(other)].sort((a, b) => a.fault.onset - b.fault.onset) as [
    Example,
    Example,
  ];
  const lastChance = Math.min(
    first.until,
    first.fault.onset + Math.max(0, (first.fault.duration ?? Infinity) - space.cycle),
  );
  const later = space.fitFault({ ...second.fault, onset: Math.min(second.fault.onset, lastChance) });
  // If the second may not begin so early, the first waits for it.
  const earlier = later.onset > lastChance ? { ...first.fault, onset: later.onset } : first.fault;
  return space.fit({ faults: [earlier, later], values: [] });
}
