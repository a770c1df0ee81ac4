// Builds the author's view of the running procedure, its tasks and its variables. It sends no requests while it is
// hidden.
import type { Room } from '../room/room.ts';
import { el } from '../widgets/dom.ts';
import { logPane } from '../room/log.ts';
import { SourcePane } from './source.ts';
import { TasksPane } from './tasks.ts';
import { VariablesPane } from './variables.ts';

const CHECK_EVERY_MILLISECONDS = 100;
/** A stopped simulation is refreshed too, since another page can still set a value. */
const STALE_MILLISECONDS = { running: 300, stopped: 1500 };

export function authorView(room: Room): HTMLElement {
  const source = new SourcePane(room);
  const tasks = new TasksPane((place) => void source.show(place));
  const variables = new VariablesPane(room);
  const element = el('div', { class: 'view author' }, source.element, tasks.element, variables.element, logPane(room));

  let last = { status: room.status, at: -Infinity, place: '' };
  room.poll(CHECK_EVERY_MILLISECONDS, async () => {
    const { status } = room;
    const isRunning = status?.health === 'running';
    const isStale = performance.now() - last.at > STALE_MILLISECONDS[isRunning ? 'running' : 'stopped'];
    if (element.hidden || !(isStale || (!isRunning && status !== last.status))) return;
    const inspection = await room.call('inspect', {});
    variables.update(inspection);
    tasks.update(inspection.tasks);
    await source.update(inspection);
    // The source scrolls only when the run moves, so that the author can look elsewhere meanwhile.
    const next = status?.pausedAt ?? tasks.followed?.chain[0]?.at;
    const place = next ? `${next.file}:${next.line}` : '';
    if (next && place !== last.place && (source.isFollowing || status?.pausedAt)) await source.show(next);
    last = { status, at: performance.now(), place };
  });
  return element;
}
