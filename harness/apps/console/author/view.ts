import type { Room } from '../room/room.ts';
import { el } from '../widgets/dom.ts';
import { logPane } from '../room/log.ts';
import { SourcePane } from './source.ts';
import { TasksPane } from './tasks.ts';
import { VariablesPane } from './variables.ts';

const CHECK_EVERY_MILLISECONDS = 100;
/** While it is stopped, a value can still be set from another page. */
const STALE_MILLISECONDS = { running: 300, stopped: 1500 };

/** The running procedure, its tasks and every variable. It asks the server for nothing while it is hidden. */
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
    // The source follows the run, but only when that moves, so that the author can look elsewhere.
    const next = status?.pausedAt ?? tasks.followed?.chain[0]?.at;
    const place = next ? `${next.file}:${next.line}` : '';
    if (next && place !== last.place && (source.isFollowing || status?.pausedAt)) await source.show(next);
    last = { status, at: performance.now(), place };
  });
  return element;
}
