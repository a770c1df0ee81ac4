// Gives read-only views of a run's tasks and values, for callers outside the executive.
import type { TaskView } from '../controls.ts';
import { readBuiltin } from '../../plant/conditions/evaluate.ts';
import type { ChainLink, StatementId } from '../record.ts';
import { frameOf, isLive } from '../turns/tasks.ts';
import { present, type Run } from './run.ts';

export function linksOf(run: Run, chain: readonly StatementId[]): ChainLink[] {
  return chain.map((statement) => {
    const { routine, at, text } = run.info(statement);
    return { program: routine, statement, at, text };
  });
}

export function taskViews(run: Run): TaskView[] {
  const { main, tasks, running, code } = run.state;
  return [main, ...tasks].filter(isLive).map((task) => {
    const { routine, locals } = frameOf(task).activation;
    return {
      id: task.id,
      status: task.wait ? 'waiting' : task === running.at(-1) ? 'running' : 'ready',
      chain: linksOf(run, run.chainOf(task)),
      locals: present(code.routines[routine]).locals.map(({ name, unit }, local) => ({
        name,
        value: present(locals[local]),
        unit: unit ?? null,
      })),
    };
  });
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
