// Shows the debrief of a run that has scrubbed or ended. The crew see it once the instructor has shown it to them.
import { countOf } from '../../../core/words.ts';
import type { Debrief, LogEntry } from '../../live/protocol.ts';
import { describeUnmet } from '../../live/wording.ts';
import { asSentence, formatMoment } from '../format.ts';
import { button, el, setAttribute, showDialog, type Child } from '../widgets/dom.ts';
import { shortcut } from '../widgets/keyboard.ts';
import { attempt } from '../widgets/notice.ts';
import { VERDICTS } from './clock.ts';
import { lineOf } from './log.ts';
import type { Room } from './room.ts';

const HEADINGS = ['What was injected', 'What the crew did', 'What the instructor did', 'What followed'] as const;

export function debriefButton(room: Room): HTMLElement {
  let dialog: HTMLDialogElement | undefined;
  let wasOffered = false;
  const share = button('Show the crew', () => attempt(room.call('debrief', { share: !room.status?.debriefShared })));
  const open = async () => {
    const debrief = await attempt(room.call('debrief', {}));
    dialog?.close();
    if (debrief) dialog = showDialog('Debrief', [room.isInstructor && share], ...contentOf(debrief));
  };
  const element = button('Debrief', open, { hidden: '', ...shortcut('D', 'Open the debrief') });
  room.onPaint(() => {
    const { verdict = null, reason = null, debriefShared = false } = room.status ?? {};
    const isOffered = room.isInstructor ? verdict !== null || reason !== null : debriefShared;
    element.hidden = !isOffered;
    setAttribute(share, 'aria-pressed', debriefShared);
    if (!isOffered) dialog?.close();
    else if (!wasOffered && !room.isInstructor) void open();
    wasOffered = isOffered;
  });
  room.onClose(() => dialog?.close());
  return element;
}

function contentOf(debrief: Debrief): Child[] {
  const { verdict, reason, criteria, events, dropped } = debrief;
  const [word, tone] = VERDICTS[verdict ?? 'scrub'];
  const outcome = el(
    'div',
    { class: 'verdict', 'data-tone': tone },
    el('h3', {}, `${word} at ${formatMoment(debrief)}`),
    ...criteria.map((criterion) => el('p', { class: 'requirement' }, describeUnmet(criterion))),
    reason !== null && el('p', {}, asSentence(reason)),
  );
  const sections = HEADINGS.map((heading, index) => {
    const lines = events.filter((event) => headingOf(event) === heading).map(lineOf);
    // That nothing was injected, or that the crew did nothing, is worth saying.
    if (lines.length === 0 && index > 1) return false;
    const body = lines.length > 0 ? lines : [el('p', {}, 'Nothing.')];
    return el('section', { 'aria-label': heading }, el('h3', {}, heading), el('div', { class: 'lines' }, ...body));
  });
  return [
    outcome,
    ...sections,
    dropped > 0 && el('p', { class: 'quiet' }, `Not kept: ${countOf(dropped, 'earlier event')}.`),
  ];
}

function headingOf({ kind, by }: LogEntry): (typeof HEADINGS)[number] {
  if (kind === 'failure') return 'What was injected';
  return by ? `What the ${by.role} did` : 'What followed';
}
