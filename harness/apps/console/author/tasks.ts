// Lists every task with its line, and shows the callers and locals of the chosen one.
import type { LocalView, Place, TaskView } from '../../live/protocol.ts';
import { formatValue } from '../format.ts';
import { el, pane, setChildren } from '../widgets/dom.ts';
import { shortcut } from '../widgets/keyboard.ts';
import { VirtualList } from '../widgets/virtual-list.ts';

const placeOf = ({ file, line }: Place) => `${file.split('/').at(-1)}:${line}`;

export class TasksPane {
  readonly element: HTMLElement;
  readonly #list: VirtualList;
  readonly #detail = el('div', {
    class: 'task-detail',
    tabindex: 0,
    role: 'group',
    'aria-label': 'Callers and locals',
  });
  #tasks: readonly TaskView[] = [];
  #chosen = 0;

  constructor(show: (place: Place) => void) {
    const choose = (index: number) => {
      const { id, chain } = this.#tasks[index]!;
      this.#chosen = id;
      this.update(this.#tasks);
      if (chain[0]) show(chain[0].at);
    };
    const attributes = { 'aria-label': 'Running tasks', ...shortcut('T', 'Go to the tasks'), title: undefined };
    this.#list = new VirtualList(attributes, (index) => this.#row(this.#tasks[index]!), choose);
    this.element = pane('tasks', 'Tasks', [], this.#list.element, this.#detail);
  }

  /** The task that ran last, or that the author has chosen since. With neither, it is the first task. */
  get followed(): TaskView | undefined {
    const tasks = this.#tasks;
    return tasks.find(({ id }) => id === this.#chosen) ?? tasks[0];
  }

  update(tasks: readonly TaskView[]): void {
    const turnOf = (all: readonly TaskView[]) => all.find(({ status }) => status === 'running')?.id;
    if (turnOf(tasks) !== turnOf(this.#tasks)) this.#chosen = turnOf(tasks) ?? this.#chosen;
    this.#tasks = tasks;
    this.#list.setCount(tasks.length);
    const { chain = [], locals = [], callers = [] } = this.followed ?? {};
    setChildren(this.#detail, [
      el('h3', {}, this.followed ? `Task ${this.followed.id}` : 'No task is running'),
      ...chain.map(({ program, at }) => pair(program, placeOf(at))),
      ...localRows('Locals', locals),
      ...callers.flatMap((caller) => localRows(`Locals of ${caller.program}`, caller.locals)),
    ]);
  }

  #row(task: TaskView): HTMLElement {
    const [link] = task.chain;
    return el(
      'div',
      {
        class: `task ${task.status}${task === this.followed ? ' chosen' : ''}`,
        title: link && `${task.status}: ${link.text}`,
      },
      el('b', {}, String(task.id)),
      el('span', { class: 'name' }, link?.program ?? task.status),
      el('span', { class: 'quiet' }, link && placeOf(link.at)),
    );
  }
}

function pair(left: string, right: string): HTMLElement {
  return el('p', { class: 'line' }, el('span', { class: 'name', title: left }, left), el('span', {}, right));
}

function localRows(heading: string, locals: readonly LocalView[]): HTMLElement[] {
  const rows = locals.map(({ name, value, unit, states }) =>
    pair(`(${name})`, formatValue(states ? value !== 0 : value, { unit: unit ?? undefined, states })),
  );
  return rows.length > 0 ? [el('h3', {}, heading), ...rows] : [];
}
