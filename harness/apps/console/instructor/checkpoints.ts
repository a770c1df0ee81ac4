// Lists the checkpoints, with buttons to take one and to rewind.
import type { CheckpointInfo } from '../../live/protocol.ts';
import { formatMoment } from '../format.ts';
import type { Room } from '../room/room.ts';
import { button, el, pane, setChildren } from '../widgets/dom.ts';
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
  const list = el('ul', { class: 'rows', 'aria-label': 'Checkpoints, newest first' });
  const refreshRoving = rovingTabindex(list, 'li');
  let rows = new Map<number, HTMLElement>();

  const rowOf = (point: CheckpointInfo) => {
    const place = `${formatMoment(point)}, ${point.label}`;
    const rewind = async () => {
      if (await attempt(room.call('rewind', { checkpoint: point.checkpoint }))) notify(`Rewound to ${place}`);
    };
    return el(
      'li',
      { class: 'line' },
      el('time', {}, formatMoment(point)),
      el('span', { class: 'about', title: point.label }, point.label),
      button('Rewind', rewind, { 'aria-label': `Rewind to ${place}` }),
    );
  };
  room.poll(LIST_EVERY_MILLISECONDS, async () => {
    const points = (await room.call('checkpoints', {})).toReversed();
    rows = new Map(points.map((point) => [point.checkpoint, rows.get(point.checkpoint) ?? rowOf(point)]));
    setChildren(list, [...rows.values()]);
    refreshRoving();
  });
  const take = async () => {
    const point = await attempt(room.call('checkpoint', { label: 'Marked' }));
    if (point) notify(`Checkpoint at ${formatMoment(point)}`);
  };
  return pane('checkpoints', 'Checkpoints', [button('Mark now', take, shortcut('K', 'Take a checkpoint'))], list);
}
