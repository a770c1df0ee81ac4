// Lists the checkpoints, with buttons to take one and to rewind.
import type { CheckpointInfo } from '../../live/protocol.ts';
import { formatMoment } from '../format.ts';
import type { Room } from '../room/room.ts';
import { button, el, entryForm, pane, setChildren, textInput } from '../widgets/dom.ts';
import { rovingTabindex, shortcut } from '../widgets/keyboard.ts';
import { attempt, notify } from '../widgets/notice.ts';

const LIST_EVERY_MILLISECONDS = 700;

export function checkpointsPane(room: Room): HTMLElement {
  if (room.description.controllers.length > 0)
    return pane(
      'checkpoints',
      'Checkpoints',
      [],
      el('p', { class: 'quiet' }, 'A run with a controller cannot rewind.'),
    );
  const list = el('ul', {
    class: 'rows',
    'aria-label': 'Checkpoints, named ones and then periodic ones, newest first',
    tabindex: -1,
    ...shortcut('W', 'Go to the latest checkpoint, where Enter rewinds'),
    title: undefined,
  });
  // A rewind cannot be undone, so its key only leads to the button.
  list.addEventListener('focus', () => list.querySelector('button')?.focus());
  const refreshRoving = rovingTabindex(list, 'li');
  let rows = new Map<number, HTMLElement>();

  const rowOf = (point: CheckpointInfo) => {
    const place = `${formatMoment(point)}, ${point.label}`;
    const rewind = async () => {
      if (await attempt(room.call('rewind', { checkpoint: point.checkpoint }))) notify(`Rewound to ${place}`);
    };
    return el(
      'li',
      { class: point.periodic ? 'line periodic' : 'line' },
      el('span', {}, el('time', {}, formatMoment(point)), ' ', point.label),
      button('Rewind', rewind, { 'aria-label': `Rewind to ${place}` }),
    );
  };
  room.poll(LIST_EVERY_MILLISECONDS, async () => {
    const points = (await room.call('checkpoints', {}))
      .toReversed()
      .sort((a, b) => Number(a.periodic) - Number(b.periodic));
    rows = new Map(points.map((point) => [point.checkpoint, rows.get(point.checkpoint) ?? rowOf(point)]));
    setChildren(list, [...rows.values()]);
    refreshRoving();
  });
  const label = textInput('Name of the checkpoint', { placeholder: 'Name', maxlength: 200 });
  const take = async (text: string) => {
    label.blur();
    const point = await attempt(room.call('checkpoint', { label: text.trim() || 'Marked' }));
    if (point) notify(`Checkpoint at ${formatMoment(point)}`);
    return point !== undefined;
  };
  const mark = entryForm(
    { class: 'joined' },
    label,
    take,
    el('button', shortcut('K', 'Take a checkpoint'), 'Mark now'),
  );
  return pane('checkpoints', 'Checkpoints', [mark], list);
}
