// Lists the conditions that a run waits on.
import type { Condition } from '../../goal/check/condition.ts';
import type { AwaitedCondition } from '../controls.ts';
import type { Run } from './run.ts';
import type { Monitor, Task } from './state.ts';

/** Gives those that `isWanted` picks, in an order that depends only on the run's state. */
export function awaitedConditions(run: Run, isWanted: (condition: Condition) => boolean): AwaitedCondition[] {
  const { main, tasks, monitors, invariants } = run.state;
  const awaited: AwaitedCondition[] = [];
  const addTask = ({ wait, frames }: Task) => {
    const frame = wait && frames.at(-1);
    if (!frame) return;
    const step = run.instruction(frame.address);
    const condition = step.kind === 'wait' ? step.until : 'condition' in step ? step.condition : undefined;
    if (condition && isWanted(condition)) awaited.push({ condition, locals: frame.activation.locals, isAlways: false });
  };
  const addMonitor = ({ condition, released, origin, kind }: Monitor) => {
    if (condition && !released && isWanted(condition))
      awaited.push({ condition, locals: origin.activation.locals, isAlways: kind === 'always' });
  };
  addTask(main);
  tasks.forEach(addTask);
  monitors.forEach(addMonitor);
  invariants.forEach(addMonitor);
  return awaited;
}
