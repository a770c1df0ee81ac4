// Renders the log of a run for a terminal.
import { MAX_LOG_ENTRIES } from '../../core/limits.ts';
import { formatClock, formatCountdown } from '../../core/time.ts';
import { countOf } from '../../core/words.ts';
import type { Moment, RunEvent } from '../../executive/record.ts';
import { describeAnswer, describeFailure } from '../../analysis/wording.ts';
import { PLAIN, type Colors } from './colors.ts';
import { formatColumns } from './columns.ts';

const HELD = 'count held';

interface Entry extends Moment {
  readonly text: string;
  /** An entry with no tint is a line that the procedure printed. */
  readonly tint?: 'cyan' | 'yellow' | 'red';
}

/** The log of a run, with the holds, failures, contingencies and scrub that happened between its lines. */
export class Timeline {
  #entries: Entry[] = [];
  #count = 0;
  #heldAt: number | undefined;

  readonly onEvent = (event: RunEvent): void => {
    // A hold that ends in the cycle in which it began is not shown.
    const last = this.#entries.at(-1);
    if (event.kind === 'countdownResumed' && last?.tint && last.text === HELD && last.time === event.time) {
      this.#entries.pop();
      this.#count--;
      this.#heldAt = undefined;
      return;
    }
    const said = this.describe(event);
    if (!said) return;
    this.#count++;
    if (this.#entries.push({ time: event.time, countdown: event.countdown, ...said }) >= 2 * MAX_LOG_ENTRIES)
      this.#entries = this.#entries.slice(-MAX_LOG_ENTRIES);
  };

  /** The text is empty if nothing happened. */
  format(colors: Colors = PLAIN): string {
    const entries = this.#entries.slice(-MAX_LOG_ENTRIES);
    if (entries.length === 0) return '';
    const counts = alignPoints(entries.map(({ countdown }) => (countdown === null ? '' : formatCountdown(countdown))));
    const times = alignPoints(entries.map(({ time }) => formatClock(time)));
    const [heading, ...rows] = formatColumns(
      [
        ['COUNT', 'ELAPSED', ''],
        ...entries.map(({ text, tint }, i) => [counts[i]!, times[i]!, tint ? `* ${text}` : text]),
      ],
      [0, 1],
    );
    const dropped = this.#count - entries.length;
    return [
      colors.dim(heading),
      ...(dropped ? [colors.dim(`(after ${countOf(dropped, 'earlier line')})`)] : []),
      ...rows.map((row, i) => (entries[i]!.tint ? colors[entries[i]!.tint](row) : row)),
    ].join('\n');
  }

  /** It must be given each event once, here or by way of `onEvent`. */
  describe(event: RunEvent): Pick<Entry, 'text' | 'tint'> | undefined {
    switch (event.kind) {
      case 'log':
        return { text: event.text };
      case 'countdownStarted':
        this.#heldAt = undefined;
        return { text: 'count started', tint: 'cyan' };
      case 'countdownHeld':
        this.#heldAt ??= event.time;
        return { text: HELD, tint: 'cyan' };
      case 'countdownResumed': {
        const held = event.time - (this.#heldAt ?? event.time);
        this.#heldAt = undefined;
        return { text: `count resumed after a hold of ${formatClock(held)}`, tint: 'cyan' };
      }
      case 'failureBegan':
        return { text: `failure: ${event.failure.name} ${describeFailure(event.failure)}`, tint: 'yellow' };
      case 'failureEnded':
        return event.cause === 'replaced' ? undefined : { text: `failure of ${event.name} ended`, tint: 'yellow' };
      case 'check': {
        const { subject, actual, expected } = event.result;
        return event.contingency
          ? { text: `contingency: ${subject} is ${actual}, expected ${expected}`, tint: 'yellow' }
          : undefined;
      }
      case 'answered': {
        const { passed, slip, by } = event.answer;
        // A person's answer has a line of the log.
        return by
          ? undefined
          : { text: `operator ${describeAnswer(event.answer)}`, tint: passed && !slip ? 'cyan' : 'yellow' };
      }
      case 'scrub':
        return { text: `scrub: ${event.reason}`, tint: 'red' };
      case 'asked':
      case 'branch':
      case 'checkRepeated':
      case 'command':
      case 'finally':
      case 'monitorArmed':
      case 'monitorReleased':
      case 'monitorTripped':
      case 'programEntered':
      case 'programLeft':
      case 'pulseEnded':
      case 'safing':
      case 'statementEnded':
      case 'statementStarted':
      case 'taskEnded':
      case 'taskStarted':
      case 'verdict':
      case 'waited':
      case 'windDown':
        return undefined;
    }
  }
}

/** Pads clock times so that, set flush right, their whole seconds line up. */
function alignPoints(times: readonly string[]): string[] {
  const fraction = (time: string) => /\.\d+$/.exec(time)?.[0].length ?? 0;
  const longest = times.reduce((most, time) => Math.max(most, fraction(time)), 0);
  return times.map((time) => time && time + ' '.repeat(longest - fraction(time)));
}
