// Shows the countdown clock, the buttons that hold and resume it, and the banner with the run's outcome.
import { formatClock, formatCountdown } from '../../../core/time.ts';
import type { Status, Verdict } from '../../live/protocol.ts';
import { formatDigits, formatMoment } from '../format.ts';
import { button, el, setAttribute, setEnabled, setText } from '../widgets/dom.ts';
import { shortcut } from '../widgets/keyboard.ts';
import type { Room } from './room.ts';

type Tone = 'good' | 'caution' | 'bad' | 'idle';

const VERDICTS: Readonly<Record<Verdict, readonly [word: string, tone: Tone]>> = {
  go: ['GO', 'good'],
  scrub: ['SCRUB', 'bad'],
  nogo: ['NO-GO', 'bad'],
  hazard: ['HAZARD', 'bad'],
  timeout: ['TIMEOUT', 'bad'],
  error: ['ERROR', 'bad'],
};

function stateOf({ status, isConnected }: Room): readonly [word: string, tone: Tone] {
  if (!status || !isConnected) return ['NO DATA', 'idle'];
  if (status.verdict) return VERDICTS[status.verdict];
  if (status.reason !== null) return ['CUTOFF', 'bad'];
  if (status.holding) return ['HOLDING', 'caution'];
  if (status.health === 'stopped') return ['STOPPED', 'idle'];
  return [status.countdown === null ? 'RUNNING' : 'COUNTING', 'good'];
}

function paceOf({ verdict, runningTo, health, rate, lag }: Status): string {
  if (verdict) return 'ended';
  if (runningTo)
    return `running to ${'time' in runningTo ? formatClock(runningTo.time) : formatCountdown(runningTo.countdown)}`;
  if (health === 'stopped') return 'stopped';
  return `${rate === 1 ? 'real time' : `×${rate}`}${lag >= 1 ? `, ${Math.round(lag)} s late` : ''}`;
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
    ...shortcut('H', 'Hold the count'),
  });
  const resume = button('Resume', () => room.command('RESUME COUNTDOWN;'), {
    class: 'resume',
    ...shortcut('R', 'Resume the count'),
  });
  const element = el('div', { class: 'count', role: 'group', 'aria-label': 'The count' }, hold, resume);
  room.onPaint(() => {
    const { countdown = null, holding = false, reason = null } = room.status ?? {};
    element.hidden = countdown === null;
    setEnabled(hold, room.isLive && reason === null && !holding);
    setEnabled(resume, room.isLive && reason === null && holding);
  });
  return element;
}

export function outcomeBanner(room: Room): HTMLElement {
  const element = el('p', { class: 'outcome', role: 'alert' });
  room.onPaint(() => {
    const { status } = room;
    if (!status || (status.verdict === null && status.reason === null)) return setText(element, '');
    const [word, tone] = status.verdict ? VERDICTS[status.verdict] : ['CUTOFF', 'bad'];
    const when = status.verdict || status.countdown !== null ? ` at ${formatMoment(status)}` : '';
    const why = status.reason ? `: ${status.reason.replace(/\.$/, '')}` : '';
    const next = status.verdict
      ? `The run has ended${room.isInstructor ? '; a checkpoint takes it back' : ''}.`
      : 'Safing is under way.';
    setAttribute(element, 'data-tone', tone);
    setText(element, `${word}${when}${why}. ${next}`);
  });
  return element;
}
