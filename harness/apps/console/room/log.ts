// Shows the simulation's log.
import type { LogEntry } from '../../live/protocol.ts';
import { nameOf } from '../../live/wording.ts';
import { formatMoment } from '../format.ts';
import { el, pane } from '../widgets/dom.ts';
import { shortcut } from '../widgets/keyboard.ts';
import type { Room } from './room.ts';

const KEPT_LINES = 1000;

export function lineOf(entry: LogEntry): HTMLElement {
  const { kind, by, text } = entry;
  const words = el('span', {}, by && el('b', {}, `${nameOf(by)}: `), text);
  return el('p', { 'data-kind': kind }, el('time', {}, formatMoment(entry)), words);
}

export function logPane(room: Room): HTMLElement {
  const lines = el('div', {
    class: 'lines',
    role: 'log',
    'aria-label': 'Log lines',
    tabindex: 0,
    ...shortcut('L', 'Go to the log'),
    title: undefined,
  });
  // It follows the newest line, unless the reader has scrolled back.
  let isFollowing = true;
  let lastTop = 0;
  const follow = () => {
    if (isFollowing) lines.scrollTop = lines.scrollHeight;
    lastTop = lines.scrollTop;
  };
  lines.addEventListener('scroll', () => {
    const isAtEnd = lines.scrollTop + lines.clientHeight >= lines.scrollHeight - 8;
    isFollowing = isAtEnd || (isFollowing && lines.scrollTop >= lastTop);
  });
  new ResizeObserver(follow).observe(lines);
  room.subscribe('log', ({ entries, reset }) => {
    if (reset) lines.replaceChildren();
    lines.append(...entries.map(lineOf));
    while (lines.childElementCount > KEPT_LINES) lines.firstElementChild!.remove();
    follow();
  });
  return pane('log', 'Log', [], lines);
}
