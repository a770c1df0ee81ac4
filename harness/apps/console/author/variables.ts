// Lists every variable, and marks those that the last step changed.
import type { Inspection, Values, VariableInfo } from '../../live/protocol.ts';
import { formatValue, search } from '../format.ts';
import type { Room } from '../room/room.ts';
import { el, pane, setText, textInput } from '../widgets/dom.ts';
import { shortcut } from '../widgets/keyboard.ts';
import { VirtualList } from '../widgets/virtual-list.ts';
import { notify } from '../widgets/notice.ts';

export class VariablesPane {
  readonly element: HTMLElement;
  readonly #room: Room;
  readonly #list: VirtualList;
  readonly #onlyChanged = el('input', { type: 'checkbox' });
  readonly #tally = el('span', { class: 'quiet' });
  #found: readonly VariableInfo[];
  #shown: readonly VariableInfo[] = [];
  #values: Values = {};
  #changed: ReadonlySet<string> = new Set();

  constructor(room: Room) {
    this.#room = room;
    this.#found = room.description.variables;
    const query = textInput('Filter the variables', {
      type: 'search',
      placeholder: 'Filter',
      ...shortcut('/', 'Filter the variables'),
    });
    query.addEventListener('input', () => {
      this.#found = search(room.description.variables, query.value);
      this.#show();
    });
    this.#onlyChanged.addEventListener('change', () => this.#show());
    this.#list = new VirtualList(
      { 'aria-label': 'All variables', ...shortcut('V', 'Go to the variables'), title: undefined },
      (index) => this.#row(this.#shown[index]!),
      (index) => this.#tell(this.#shown[index]!),
    );
    const filters = el('div', { class: 'line' }, query, el('label', {}, this.#onlyChanged, ' Changed only'));
    this.element = pane('variables', 'Variables', [this.#tally], filters, this.#list.element);
  }

  update({ values, changed }: Inspection): void {
    this.#values = values;
    this.#changed = new Set(changed);
    setText(this.#tally, `${changed.length} of ${this.#room.variables.size} changed`);
    this.#show();
  }

  #show(): void {
    this.#shown = this.#onlyChanged.checked ? this.#found.filter(({ name }) => this.#changed.has(name)) : this.#found;
    this.#list.setCount(this.#shown.length);
  }

  #row({ name, unit, states, description }: VariableInfo): HTMLElement {
    const isChanged = this.#changed.has(name);
    return el(
      'div',
      { class: `variable-row${isChanged ? ' changed' : ''}`, title: description },
      el('span', { class: 'name' }, name),
      isChanged && el('span', { class: 'unseen' }, ' changed '),
      this.#room.failures.has(name) && el('span', { class: 'truth' }, 'failed'),
      el('span', {}, formatValue(this.#values[name], { unit, states })),
    );
  }

  /** The list shows rounded values, so this shows every digit. */
  #tell({ name, unit = '', description }: VariableInfo): void {
    notify(`${name} = ${String(this.#values[name])} ${unit}${description ? ` · ${description}` : ''}`);
  }
}
