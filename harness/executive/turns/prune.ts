// Removes the tasks and monitors that have ended from a run's lists.
import type { Round, RunState } from '../run/state.ts';
import { isLive } from './tasks.ts';

/** The round's position is adjusted, so that it goes on with the one that was next. */
export function pruneEnded(state: RunState): void {
  const { round, tasks, monitors, invariants } = state;
  if (tasks.length >= state.liveTasks) state.tasks = keep(tasks, isLive, round, 'tasks');
  if (monitors.length + invariants.length > state.liveMonitors) {
    state.monitors = keep(monitors, ({ released }) => !released, round, 'monitors');
    state.invariants = invariants.filter(({ released }) => !released);
  }
}

function keep<Item>(items: Item[], isKept: (item: Item) => boolean, round: Round, lane: Round['lane']): Item[] {
  if (round.lane === lane) round.index = items.slice(0, round.index).filter(isKept).length;
  return items.filter(isKept);
}
