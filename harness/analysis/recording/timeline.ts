// Records the timeline of a run from its events: the countdown, the holds, the failures and the programs that it
// performed.
import { formatCountdown } from '../../core/time.ts';
import type { Moment, RunEvent, StatementId } from '../../executive/record.ts';
import { describeAnswer, describeFailure, shorten } from '../wording.ts';

/** The countdown clock was started, held or resumed. */
export interface ClockChange {
  readonly time: number;
  readonly countdown: number;
  readonly running: boolean;
}

/** A stretch of a run, in seconds. */
export interface Span {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

export interface FailureSpan extends Span {
  readonly name: string;
}

export interface TimelineEntry extends Moment {
  readonly kind: 'log' | 'count' | 'hold' | 'failure' | 'recovery' | 'contingency' | 'trip' | 'scrub' | 'omitted';
  readonly text: string;
  /**
   * How often it happened in all. Only a `trip` or a `contingency` has this, since each is listed only the first time.
   */
  times?: number;
}

/** What happened in a run, as plain data of a bounded size. */
export interface Timeline {
  readonly end: Moment;
  readonly clock: readonly ClockChange[];
  readonly holds: readonly Span[];
  readonly failures: readonly FailureSpan[];
  /** The performed programs that took time. */
  readonly programs: readonly Span[];
  readonly entries: readonly TimelineEntry[];
}

/** Each list keeps this many of its first items, and this many of its last. */
const KEPT = 100;
const MAX_TEXT = 300;

/** Keeps how a long series began and how it ended. */
class FirstAndLast<Item> {
  private readonly first: Item[] = [];
  private readonly last: Item[] = [];
  private count = 0;

  add(item: Item): void {
    if (this.count < KEPT) this.first.push(item);
    else this.last[this.count % KEPT] = item;
    this.count++;
  }

  list(gap?: (omitted: number, before: Item) => Item): Item[] {
    const omitted = this.count - 2 * KEPT;
    if (omitted <= 0) return [...this.first, ...this.last];
    const oldest = this.count % KEPT;
    const middle = this.first.slice(-1).flatMap((before) => (gap ? [gap(omitted, before)] : []));
    return [...this.first, ...middle, ...this.last.slice(oldest), ...this.last.slice(0, oldest)];
  }
}

export class TimelineRecorder {
  private readonly entries = new FirstAndLast<TimelineEntry>();
  private readonly clock = new FirstAndLast<ClockChange>();
  private readonly holds = new FirstAndLast<Span>();
  private readonly failures = new FirstAndLast<FailureSpan>();
  private readonly programs = new FirstAndLast<Span>();
  private readonly firsts = new Map<StatementId | null, TimelineEntry>();
  private hold: Omit<Span, 'to'> | undefined;
  private readonly failing = new Map<string, Omit<FailureSpan, 'to'>>();
  private readonly performing = new Map<number | null, Omit<Span, 'to'>[]>();
  private readonly textOf: (statement: StatementId | null) => string;

  constructor(textOf: (statement: StatementId | null) => string) {
    this.textOf = textOf;
  }

  take(event: RunEvent): void {
    const { time, countdown } = event;
    switch (event.kind) {
      case 'log':
        return this.note(event, 'log', event.text);
      case 'countdownStarted':
      case 'countdownResumed':
        if (countdown === null) return;
        if (this.hold && this.hold.from < time) this.holds.add({ ...this.hold, to: time });
        this.hold = undefined;
        this.clock.add({ time, countdown, running: true });
        return this.note(event, 'count', event.kind === 'countdownStarted' ? 'Count started' : 'Count resumed');
      case 'countdownHeld':
        if (countdown === null || this.hold) return;
        this.hold = { from: time, text: `hold at ${formatCountdown(countdown)}` };
        this.clock.add({ time, countdown, running: false });
        return this.note(event, 'hold', 'Count held');
      case 'failureBegan': {
        const { name } = event.failure;
        const text = `${name} ${describeFailure(event.failure)}`;
        this.failing.set(name, { name, from: time, text });
        return this.note(event, 'failure', `Failure: ${text}`);
      }
      case 'failureEnded': {
        const failure = this.failing.get(event.name);
        if (failure) this.failures.add({ ...failure, to: time });
        this.failing.delete(event.name);
        return event.cause === 'replaced' ? undefined : this.note(event, 'recovery', `Failure of ${event.name} ended`);
      }
      case 'check':
        if (event.contingency) this.noteOnce(event, 'contingency');
        return;
      case 'answered':
        if (event.answer.slip) this.note(event, 'failure', `Operator ${describeAnswer(event.answer)}`);
        if (event.contingency) this.noteOnce(event, 'contingency');
        return;
      case 'monitorTripped':
        if (event.monitor === 'whenever') this.noteOnce(event, 'trip');
        return;
      case 'scrub':
        return this.note(event, 'scrub', `SCRUB: ${event.reason}`);
      case 'programEntered': {
        const stack = this.performing.get(event.task) ?? [];
        this.performing.set(event.task, stack);
        stack.push({ from: time, text: event.program });
        return;
      }
      case 'programLeft':
        return this.leave(this.performing.get(event.task)?.splice(-1) ?? [], time);
      case 'taskEnded':
        this.leave(this.performing.get(event.task) ?? [], time);
        this.performing.delete(event.task);
        return;
      case 'asked':
      case 'branch':
      case 'checkRepeated':
      case 'command':
      case 'finally':
      case 'monitorArmed':
      case 'monitorReleased':
      case 'pulseEnded':
      case 'safing':
      case 'statementEnded':
      case 'statementStarted':
      case 'taskStarted':
      case 'verdict':
      case 'waited':
      case 'windDown':
        return;
    }
  }

  finish({ time, countdown }: Moment): Timeline {
    const closed = <Open extends Omit<Span, 'to'>>(open: Iterable<Open>) =>
      [...open].map((span) => ({ ...span, to: time }));
    const inOrder = <Each extends Span>(spans: Each[]) => spans.sort((a, b) => a.from - b.from || b.to - a.to);
    const unfinished = closed([...this.performing.values()].flat()).filter(({ from }) => from < time);
    return {
      end: { time, countdown },
      clock: this.clock.list(),
      holds: [...this.holds.list(), ...closed(this.hold ? [this.hold] : [])],
      failures: inOrder([...this.failures.list(), ...closed(this.failing.values()).slice(-KEPT)]),
      programs: inOrder([...this.programs.list(), ...unfinished.slice(0, KEPT)]),
      entries: withoutEmptyHolds(
        this.entries.list((omitted, { time, countdown }) => ({
          time,
          countdown,
          kind: 'omitted',
          text: `${omitted} more events`,
        })),
      ),
    };
  }

  private leave(programs: readonly Omit<Span, 'to'>[], to: number): void {
    for (const program of programs) if (program.from < to) this.programs.add({ ...program, to });
  }

  private noteOnce({ time, countdown, statement }: RunEvent, kind: 'trip' | 'contingency'): void {
    let entry = this.firsts.get(statement);
    if (!entry) {
      const text = `${kind === 'trip' ? '' : 'Contingency: '}${shorten(this.textOf(statement), MAX_TEXT)}`;
      this.firsts.set(statement, (entry = { time, countdown, kind, text }));
      this.entries.add(entry);
    }
    entry.times = (entry.times ?? 0) + 1;
  }

  private note({ time, countdown }: Moment, kind: TimelineEntry['kind'], text: string): void {
    this.entries.add({ time, countdown, kind, text: shorten(text, MAX_TEXT) });
  }
}

/** A sequencer holds at each hold point, and resumes at once if all is well. */
function withoutEmptyHolds(entries: readonly TimelineEntry[]): TimelineEntry[] {
  const isEmptyHold = (held?: TimelineEntry, resumed?: TimelineEntry) =>
    held?.kind === 'hold' &&
    resumed?.kind === 'count' &&
    held.time === resumed.time &&
    held.countdown === resumed.countdown;
  return entries.filter(
    (entry, index) => !isEmptyHold(entry, entries[index + 1]) && !isEmptyHold(entries[index - 1], entry),
  );
}

/** The countdown clock at some time of a run. */
export function momentAt(time: number, clock: readonly ClockChange[]): Moment {
  const change = clock.findLast((each) => each.time <= time);
  return { time, countdown: change ? change.countdown + (change.running ? time - change.time : 0) : null };
}
