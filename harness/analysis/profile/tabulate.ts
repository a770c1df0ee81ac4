// Turns the samples and counts of a measurement into a profile by system, segment and line.
import type { CheckedPlant, Segment } from '../../model/check/plant.ts';
import { periodInCycles } from '../../model/check/timing.ts';
import { ACTIVITY } from '../../model/codegen/memory.ts';
import { asOneSection } from '../../model/check/wired.ts';
import { firstProbes } from '../../model/schedule/probes.ts';
import { lowerPlant } from '../../model/lower/lower.ts';
import { usageOf } from '../../model/lower/usage.ts';
import { at } from '../../core/at.ts';
import { groupBy } from '../../core/collections.ts';
import { describeLocation, type Location } from '../../core/location.ts';
import { type Timebase, toCycles, toSeconds } from '../../core/time.ts';
import type { Outcome } from '../../executive/record.ts';
import { type SegmentActivity, hintFor } from './hints.ts';
import { type LineProfile, type Profile, PROFILE_VERSION, type SegmentProfile, type Share } from './profile.ts';
import { shareOf, sum } from './statistics.ts';

export interface Measurement {
  readonly outcome: Outcome;
  /** What each segment did in one run. `changes` says how often each variable changed in it. */
  readonly counts: readonly { readonly runs: number; readonly byClock: number; readonly sleeps: number }[];
  readonly changes: readonly number[];
  /** The wall time of a run with no probes, and the samples of runs with them, by probe or `ACTIVITY`. */
  readonly rounds: readonly { readonly seconds: number; readonly samples: ReadonlyMap<number, number> }[];
}

const EXECUTIVE = [
  ['the queue and the timers', ACTIVITY.queue],
  ['waiting conditions', ACTIVITY.watches],
  ['procedures', ACTIVITY.procedures],
] as const;

const MAX_CAUSES = 3;
/** A CMOD never sleeps if it is awake for this share of the run. */
const SLEEPLESS = 0.9;

const ranked = <Item extends Share>(items: Item[]) => items.sort((left, right) => right.samples - left.samples);

function activityOf(
  plant: CheckedPlant,
  timebase: Timebase,
  { outcome, counts, changes }: Measurement,
): SegmentActivity[] {
  const lowered = lowerPlant(asOneSection(plant), timebase);
  return plant.segments.map((segment, index) => {
    const { runs, byClock, sleeps } = at(counts, index);
    const cycles = periodInCycles(segment, timebase);
    const { assigned } = usageOf(segment);
    const wokenBy = segment.inputs
      .filter((input) => at(changes, input) > 0 && !assigned.has(input))
      .map((input) => ({ variable: at(plant.variables, input).name, changes: at(changes, input) }))
      .sort((left, right) => right.changes - left.changes)
      .slice(0, MAX_CAUSES);
    const periods = toCycles(outcome.time, timebase) / cycles;
    const neverSleeps = cycles > 0 && periods >= 2 && runs >= SLEEPLESS * periods && sleeps <= (1 - SLEEPLESS) * runs;
    // The first run is caused by neither an input nor the clock.
    return {
      runs,
      wakeUps: Math.max(0, runs - byClock - 1),
      wokenBy,
      neverSleeps,
      alwaysActive: at(lowered, index).alwaysActive,
      period: toSeconds(cycles, timebase),
    };
  });
}

export function tabulateProfile(
  plant: CheckedPlant,
  timebase: Timebase,
  measurement: Measurement,
  lineAt: (at: Location) => string,
): Profile {
  const { outcome, rounds } = measurement;
  const probes = firstProbes(plant);
  const totals = rounds.map(({ samples }) => sum([...samples.values()]));
  const total = sum(totals);
  const samplesOf = (probe: number) => sum(rounds.map(({ samples }) => samples.get(probe) ?? 0));
  const probesOf = (segment: Segment, index: number) =>
    [segment, ...segment.statements].map((part, offset) => ({ at: part.at, probe: at(probes, index) + offset }));
  const mergeLines = (lines: readonly LineProfile[]) =>
    ranked(
      Array.from(groupBy(lines, describeLocation).values(), (same) => ({
        ...same[0],
        ...shareOf(sum(same.map(({ samples }) => samples)), total),
      })),
    );

  const activity = activityOf(plant, timebase, measurement);
  const listed = plant.segments.flatMap((segment, index) => {
    const own = probesOf(segment, index);
    const sampled = own.filter(({ probe }) => samplesOf(probe) > 0);
    const { runs, wakeUps, wokenBy, neverSleeps } = at(activity, index);
    if (sampled.length === 0 && !neverSleeps) return [];
    const lines = mergeLines(
      sampled.map(({ at, probe }) => ({
        file: at.file,
        line: at.line,
        text: lineAt(at),
        ...shareOf(samplesOf(probe), total),
      })),
    );
    const profile: SegmentProfile = {
      system: segment.system,
      name: [segment.kind, segment.name].filter(Boolean).join(' '),
      file: segment.at.file,
      line: segment.at.line,
      ...shareOf(sum(lines.map(({ samples }) => samples)), total),
      runs,
      wakeUps,
      wokenBy,
      neverSleeps,
      hint: hintFor(segment, plant, at(activity, index)),
      lines,
    };
    return [
      { profile, byRound: rounds.map(({ samples }) => sum(sampled.map(({ probe }) => samples.get(probe) ?? 0))) },
    ];
  });

  const systems = Array.from(groupBy(listed, ({ profile }) => profile.system).values(), (members) => {
    const byRound = rounds.map((_, round) => sum(members.map((member) => at(member.byRound, round))));
    return {
      name: members[0].profile.system,
      ...shareOf(sum(byRound), total),
      rounds: byRound.map((samples, round) => samples / Math.max(1, at(totals, round))),
    };
  });
  const segments = ranked(listed.map(({ profile }) => profile));
  return {
    version: PROFILE_VERSION,
    program: outcome.program,
    verdict: outcome.verdict,
    time: outcome.time,
    samples: total,
    rounds: rounds.map(({ seconds }) => seconds),
    executive: ranked(EXECUTIVE.map(([name, activity]) => ({ name, ...shareOf(samplesOf(activity), total) }))),
    systems: ranked(systems),
    segments,
    lines: mergeLines(segments.flatMap(({ lines }) => lines)),
  };
}
