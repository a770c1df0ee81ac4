// Gives read-only views of a run's tasks and values, for callers outside the executive.
import { NEVER } from '../../core/time.ts';
import { ON_OFF } from '../../core/words.ts';
import type { LocalView, TaskView } from '../controls.ts';
import { readBuiltin } from '../../plant/conditions/evaluate.ts';
import type { ChainLink, StatementId } from '../record.ts';
import { isLive } from '../turns/tasks.ts';
import { present, type Run } from './run.ts';
import type { Activation } from './state.ts';

export function linksOf(run: Run, chain: readonly StatementId[]): ChainLink[] {
  return chain.map((statement) => {
    const { routine, at, text } = run.info(statement);
    return { program: routine, statement, at, text };
  });
}

export function taskViews(run: Run): TaskView[] {
  const { main, tasks, running } = run.state;
  return [main, ...tasks].filter(isLive).map((task) => {
    const { wait, frames } = task;
    const [own, ...callers] = new Set(frames.map(({ activation }) => activation).reverse());
    return {
      id: task.id,
      status: wait ? 'waiting' : task === running.at(-1) ? 'running' : 'ready',
      chain: linksOf(run, run.chainOf(task)),
      locals: localViews(run, present(own)),
      callers: callers.map((caller) => ({ program: run.routineName(caller.routine), locals: localViews(run, caller) })),
      wait: wait && { until: wait.due < NEVER ? run.seconds(wait.due) : null, isMet: wait.seen === 'true' },
    };
  });
}

function localViews(run: Run, { routine, locals }: Activation): LocalView[] {
  return present(run.state.code.routines[routine]).locals.map(({ name, type, unit, states = ON_OFF }, local) => ({
    name,
    value: present(locals[local]),
    unit: unit ?? null,
    ...(type === 'state' && { states }),
  }));
}

export function valuesOf({ plant, setup }: Run): Record<string, number | boolean> {
  const values: Record<string, number | boolean> = {};
  setup.names.variables.forEach(({ name, type }, variable) => {
    values[name] = type === 'D' ? plant.read(variable) !== 0 : plant.read(variable);
  });
  values.CDT = readBuiltin('CDT', plant) + 0;
  values.ELAPSED = readBuiltin('ELAPSED', plant);
  values.HOLDING = readBuiltin('HOLDING', plant) !== 0;
  return values;
}
