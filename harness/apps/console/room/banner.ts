// Shows the banner under the clock: whose hold the count is in and why, or how the run has ended.
import { formatClock } from '../../../core/time.ts';
import type { Hold, Status } from '../../live/protocol.ts';
import { describeNoGo, nameInSentence } from '../../live/wording.ts';
import { asSentence, formatMoment } from '../format.ts';
import { button, el, setAttribute, setText } from '../widgets/dom.ts';
import { VERDICTS, type Tone } from './clock.ts';
import { debriefButton } from './debrief.ts';
import type { Room } from './room.ts';

const OVERRIDE = `The procedure keeps its own time in this hold. If the count runs on without it, it may miss its steps, and T-0 may pass with no launch.

To get through the hold quickly, run ahead instead. Override the hold anyway?`;

export function banner(room: Room): HTMLElement {
  const headline = el('span', { class: 'outcome' });
  const criteria = el('span', { class: 'criteria' });
  // The times stand outside the alert, or a screen reader would repeat it every second.
  const times = el('span', { class: 'times' });
  const override = button('Override', () => confirm(OVERRIDE) && room.command('override hold;'), { hidden: '' });
  const text = el('p', {}, el('span', { role: 'alert' }, headline, ' ', criteria), ' ', times);
  const element = el('div', { class: 'banner', hidden: '' }, text, override, debriefButton(room));
  room.onPaint(() => {
    const { status } = room;
    if (!status) return;
    const isOver = status.verdict !== null || status.reason !== null;
    const hold = isOver ? null : status.hold;
    const [words, tone] = isOver ? outcomeOf(status) : [hold && describeHold(hold), 'caution'];
    element.hidden = !words;
    override.hidden = !(room.isInstructor && hold && !hold.resumable);
    setAttribute(element, 'data-tone', status.noGo.length > 0 ? 'bad' : tone);
    setText(headline, words ?? '');
    setText(criteria, status.noGo.map((criterion) => asSentence(describeNoGo(criterion))).join(' '));
    setText(times, hold ? timesOf(hold, status.time) : '');
  });
  return element;
}

function describeHold({ by, reason, resumable }: Hold): string {
  if (by) return `Held by ${nameInSentence(by)}.`;
  return `Held by the procedure${resumable ? ', for you to resume' : ''}. ${asSentence(reason ?? '')}`;
}

function timesOf({ since, until }: Hold, time: number): string {
  const left = until === null ? '' : `, ${formatClock(Math.ceil(until - time - 1e-6))} to wait`;
  return `${formatClock(Math.floor(time - since + 1e-6))} held${left}`;
}

function outcomeOf(status: Status): readonly [text: string, tone: Tone] {
  const { verdict, countdown, reason } = status;
  const [word, tone] = verdict ? VERDICTS[verdict] : (['CUTOFF', 'bad'] as const);
  const when = verdict || countdown !== null ? ` at ${formatMoment(status)}` : '';
  const next = verdict ? 'The run has ended.' : 'Safing is under way.';
  return [`${asSentence(`${word}${when}${reason ? `: ${reason}` : ''}`)} ${next}`, tone];
}
