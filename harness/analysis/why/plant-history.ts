// Looks up what variables were at earlier cycles of a run, by running it again within a budget.
import type { Segment } from '../../model/check/plant.ts';
import type { VariableId } from '../../model/check/variable.ts';
import { remember } from '../../core/remember.ts';
import { toSeconds } from '../../core/time.ts';
import type { RunEvent } from '../../executive/record.ts';
import { isEventOf } from '../decision.ts';
import type { Decision } from '../recording/recorder.ts';
import type { PlantView, Replay } from '../../run/replay-types.ts';
import { writesArrays } from './segment.ts';

/** A variable had these values from the end of this cycle on. */
export interface Change {
  readonly cycle: number;
  readonly seen: number;
  readonly actual: number;
}

/** The latest changes of one variable, and the latest commands and failures of it, up to some cycle. */
interface Track {
  readonly variable: VariableId;
  readonly until: number;
  readonly changes: Change[];
  /** Its first value, and the latest at which its true value turned from rising to falling, or back. */
  readonly turns: Change[];
  readonly events: RunEvent[];
  /** Whether it has failed yet. Until it has, its true value need not be read. */
  hasFailed: boolean;
  /** The first cycle that can still be answered for, once old entries have been let go. */
  from: number;
}

/** These bound an explanation's time and memory, whatever the size of the plant and the length of the run. */
const MAX_RERUNS = 8;
const VARIABLES_A_RERUN = 300;
const ENTRIES_A_TRACK = 128;

/**
 * It traces the variables that are asked for and those near them in the model, and runs again when those do not
 * suffice.
 */
export class PlantHistory {
  private readonly tracks = new Map<VariableId, Track[]>();
  private readonly writers = new Map<VariableId, Segment[]>();
  private readonly arrayWriters = new Map<string, Segment[]>();
  private readonly replay: Replay;
  private readonly decision: Decision;
  private reruns = 0;

  /** The history ends at the moment of `decision`. */
  constructor(replay: Replay, decision: Decision) {
    this.replay = replay;
    this.decision = decision;
    for (const segment of replay.plant().segments) {
      for (const output of segment.outputs) remember(this.writers, output, () => []).push(segment);
      if (writesArrays(segment)) remember(this.arrayWriters, segment.system, () => []).push(segment);
    }
  }

  writersOf(variable: VariableId): readonly Segment[] {
    return this.writers.get(variable) ?? [];
  }

  /** The other segments that may have filled the arrays which this one reads. */
  feedersOf(segment: Segment): Segment[] {
    return (this.arrayWriters.get(segment.system) ?? []).filter((other) => other !== segment);
  }

  inputsOf(variable: VariableId): VariableId[] {
    return this.writersOf(variable).flatMap((writer) =>
      [writer, ...this.feedersOf(writer)].flatMap(({ inputs }) => inputs),
    );
  }

  /**
   * Traces some variables and their inputs up to a cycle, unless that has been done. It gives false if the reruns are
   * used up.
   */
  async load(variables: readonly VariableId[], cycle: number): Promise<boolean> {
    const needed = variables.flatMap((variable) => [variable, ...this.inputsOf(variable)]);
    if (needed.every((variable) => this.track(variable, cycle))) return true;
    if (this.reruns++ >= MAX_RERUNS) return false;
    const near = new Set(needed);
    for (const variable of near) {
      if (near.size >= VARIABLES_A_RERUN) break;
      for (const input of this.inputsOf(variable)) near.add(input);
    }
    await this.trace([...near], cycle);
    return true;
  }

  /** From now on it answers only from what it has traced. */
  stopRerunning(): void {
    this.reruns = MAX_RERUNS;
  }

  /** The last two changes up to a cycle that has been loaded, the latest first. */
  changes(variable: VariableId, cycle: number): Change[] {
    const changes = this.track(variable, cycle)?.changes ?? [];
    const last = changes.findLastIndex((change) => change.cycle <= cycle);
    return changes.slice(Math.max(0, last - 1), last + 1).reverse();
  }

  /** The ends of the variable's last two movements up to a cycle that has been loaded, the latest first. */
  turns(variable: VariableId, cycle: number): Change[] {
    const [now] = this.changes(variable, cycle);
    if (!now) return [];
    const earlier = this.track(variable, cycle)!.turns.filter((turn) => turn.cycle < now.cycle);
    return [now, ...earlier.slice(-2).reverse()];
  }

  events(variable: VariableId, cycle: number): RunEvent[] {
    const time = toSeconds(cycle, this.replay.timebase);
    return this.track(variable, cycle)?.events.filter((event) => event.time <= time) ?? [];
  }

  private track(variable: VariableId, cycle: number): Track | undefined {
    return this.tracks.get(variable)?.find(({ from, until }) => from <= cycle && cycle <= until);
  }

  private async trace(variables: readonly VariableId[], until: number): Promise<void> {
    const { names, timebase } = this.replay;
    const tracks = variables.map((variable): Track => ({
      variable,
      until,
      from: 0,
      hasFailed: false,
      changes: [],
      turns: [],
      events: [],
    }));
    const byName = new Map(tracks.map((track) => [names.variables[track.variable]?.name, track]));
    let decided = false;
    const sample = (view: PlantView) => {
      if (decided) return;
      for (const track of tracks) {
        const { changes, variable } = track;
        const seen = view.read(variable);
        const actual = track.hasFailed ? view.readActual(variable) : seen;
        const last = changes[changes.length - 1];
        if (last?.seen === seen && last.actual === actual) continue;
        const change = { cycle: view.cycle, seen, actual };
        noteTurn(track.turns, last, change);
        if (changes.push(change) < 2 * ENTRIES_A_TRACK) continue;
        changes.splice(0, ENTRIES_A_TRACK);
        track.from = Math.max(track.from, changes[1]?.cycle ?? 0);
      }
    };
    await this.replay.play({
      toCycle: until,
      onCycle: sample,
      onEvent: (event, view) => {
        if (isEventOf(this.decision, event)) {
          sample(view);
          decided = true;
        }
        if (decided) return;
        for (const name of namesIn(event)) {
          const track = byName.get(name);
          if (track && event.kind === 'failureBegan') track.hasFailed = true;
          if (!track || track.events.push(event) < 2 * ENTRIES_A_TRACK) continue;
          // However many commands follow it, the failure in force must not be forgotten.
          const failure = track.events.splice(0, ENTRIES_A_TRACK).findLast(({ kind }) => kind.startsWith('failure'));
          track.from = Math.max(track.from, Math.ceil((track.events[0]?.time ?? 0) / toSeconds(1, timebase)));
          if (failure) track.events.unshift(failure);
        }
      },
    });
    for (const track of tracks) remember(this.tracks, track.variable, () => []).push(track);
  }
}

function noteTurn(turns: Change[], last: Change | undefined, next: Change): void {
  if (!last) return void turns.push(next);
  const hasTurned = (last.actual - turns.at(-1)!.actual) * (next.actual - last.actual) < 0;
  if (hasTurned && turns.push(last) >= 2 * ENTRIES_A_TRACK) turns.splice(0, ENTRIES_A_TRACK);
}

function namesIn(event: RunEvent): string[] {
  if (event.kind === 'command') return event.sets.map(({ name }) => name);
  if (event.kind === 'failureBegan') return [event.failure.name];
  return event.kind === 'failureEnded' || event.kind === 'pulseEnded' ? [event.name] : [];
}
