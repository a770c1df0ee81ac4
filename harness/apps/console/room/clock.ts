// Shows the countdown clock, and the buttons that hold and resume it.
import { formatClock, formatCountdown } from '../../../core/time.ts';
import type { Status, Verdict } from '../../live/protocol.ts';
import { asSentence, formatDigits } from '../format.ts';
import { button, el, setAttribute, setRefusal, setText } from '../widgets/dom.ts';
import { shortcut, URGENT } from '../widgets/keyboard.ts';
import type { Room } from './room.ts';

export type Tone = 'good' | 'caution' | 'bad' | 'idle';

export const VERDICTS: Readonly<Record<Verdict, readonly [word: string, tone: Tone]>> = {
  go: ['GO', 'good'],
  scrub: ['SCRUB', 'bad'],
  nogo: ['NO-GO', 'bad'],
  hazard: ['HAZARD', 'bad'],
  timeout: ['TIMEOUT', 'bad'],
  error: ['ERROR', 'bad'],
};

function stateOf({ status, isConnected, isStalled }: Room): readonly [word: string, tone: Tone] {
  if (!status || !isConnected) return ['NO DATA', 'idle'];
  if (isStalled) return ['STALLED', 'idle'];
  if (status.verdict) return VERDICTS[status.verdict];
  if (status.reason !== null) return ['CUTOFF', 'bad'];
  if (status.holding) return ['HOLDING', 'caution'];
  if (status.health === 'stopped') return ['STOPPED', 'idle'];
  return [status.countdown === null ? 'RUNNING' : 'COUNTING', 'good'];
}

function paceOf({ verdict, runningTo, health, lastRate, lag }: Status): string {
  if (verdict) return 'ended';
  if (runningTo)
    return `running to ${'time' in runningTo ? formatClock(runningTo.time) : formatCountdown(runningTo.countdown)}`;
  if (health === 'stopped') return `stopped · ×${lastRate}`;
  return `${lastRate === 1 ? 'real time' : `×${lastRate}`}${lag >= 1 ? `, ${Math.round(lag)} s late` : ''}`;
}

export function clock(room: Room): HTMLElement {
  const digits = el('div', { class: 'digits', role: 'timer', 'aria-label': 'Clock' });
  const state = el('div', { class: 'state', role: 'status', 'aria-label': 'State' });
  const detail = el('div', { class: 'detail' });
  const element = el('div', { class: 'clock' }, digits, el('div', {}, state, detail));
  room.onPaint(() => {
    const [word, tone] = stateOf(room);
    setText(state, word);
    setAttribute(element, 'data-tone', tone);
    if (!room.status) return;
    const { countdown, time } = room.status;
    setText(
      digits,
      countdown === null ? formatDigits(time) : `T${countdown > 0 ? '+' : '−'}${formatDigits(countdown)}`,
    );
    setText(detail, `${countdown === null ? '' : `${formatClock(Math.floor(time))} · `}${paceOf(room.status)}`);
  });
  return element;
}

export function countControls(room: Room): HTMLElement {
  const hold = button('Hold', () => room.command('HOLD COUNTDOWN;'), {
    class: 'hold',
    ...URGENT,
    ...shortcut('H', 'Hold the count'),
  });
  const resume = button('Resume', () => room.command('RESUME COUNTDOWN;'), {
    class: 'resume',
    ...shortcut('R', 'Resume the count'),
  });
  const element = el('div', { class: 'count', role: 'group', 'aria-label': 'The count' }, hold, resume);
  room.onPaint(() => {
    const { countdown = null, hold: held = null, reason = null } = room.status ?? {};
    const whyNeither = room.whyNotLive ?? (reason !== null && 'The count has been scrubbed.');
    const whyNotResume = held
      ? !held.resumable &&
        `This hold is the procedure's, which will resume the count itself. ${asSentence(held.reason ?? '')}`
      : 'The count is not held.';
    element.hidden = countdown === null;
    setRefusal(hold, whyNeither || (held !== null && 'The count is already held.'));
    setRefusal(resume, whyNeither || whyNotResume);
  });
  return element;
}
