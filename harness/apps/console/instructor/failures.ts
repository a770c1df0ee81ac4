// Shows a form for any `FAIL`, and the failures in force with their true values.
import { FAILURE_KINDS, FAILURES } from '../../../core/failures.ts';
import { ON_OFF } from '../../../core/words.ts';
import type { Failure } from '../../live/protocol.ts';
import { formatValue, search } from '../format.ts';
import type { Room } from '../room/room.ts';
import { button, el, form, option, pane, setChildren, setText, textInput } from '../widgets/dom.ts';
import { shortcut } from '../widgets/keyboard.ts';

const MAX_SUGGESTIONS = 50;
const KINDS = FAILURE_KINDS.map((kind) => FAILURES[kind]);

export class FailuresPane {
  readonly element: HTMLElement;
  readonly #room: Room;
  readonly #name = textInput('Variable to fail', {
    list: 'failable',
    placeholder: 'Variable',
    required: '',
    ...shortcut('F', 'Fail a variable'),
  });
  readonly #suggestions = el('datalist', { id: 'failable' });
  readonly #kind = el(
    'select',
    { 'aria-label': 'Kind of failure' },
    ...KINDS.map(({ words, amount }) => option(words, amount?.keyword ?? '')),
  );
  readonly #amount = textInput('Amount', { placeholder: 'value', required: '' });
  readonly #seconds = textInput('Seconds that it lasts', { placeholder: 'for s', inputmode: 'decimal' });
  readonly #list = el('ul', { class: 'rows', 'aria-label': 'Failures in force' });
  #rows = new Map<string, HTMLElement>();

  constructor(room: Room) {
    this.#room = room;
    this.#name.addEventListener('input', () => this.#suggest());
    this.#kind.addEventListener('change', () => this.#suggest());
    const fields = form(
      {},
      () => this.#fail(),
      el('div', { class: 'line' }, this.#name, this.#suggestions, this.#kind),
      el('div', { class: 'line' }, this.#amount, this.#seconds, el('button', { class: 'danger' }, 'Fail')),
    );
    this.element = pane(
      'failures',
      'Failures',
      [button('Reset all', () => room.command('reset all;'))],
      fields,
      this.#list,
    );
    room.onPaint(() => this.#paint());
  }

  propose(name: string): void {
    this.#name.value = name;
    this.#amount.value = '';
    this.#suggest();
    (this.#amount.disabled ? this.#kind : this.#amount).focus();
  }

  get #variableName(): string {
    return this.#name.value.trim().replace(/^<|>$/g, '').toUpperCase();
  }

  #suggest(): void {
    const found = search(this.#room.description.variables, this.#variableName).slice(0, MAX_SUGGESTIONS);
    this.#suggestions.replaceChildren(...found.map(({ name, description = '' }) => option(description, name)));
    const { type, states = ON_OFF, unit } = this.#room.variables.get(this.#variableName) ?? {};
    const amountKind = KINDS[this.#kind.selectedIndex]?.amount?.kind ?? 'value';
    const perSecond = { value: '', offset: '', rate: ' per s' }[amountKind];
    this.#amount.placeholder = type === 'D' ? states.join(' or ') : `${unit ?? 'value'}${perSecond}`;
    this.#amount.disabled = this.#kind.value === '';
  }

  async #fail(): Promise<void> {
    const how = this.#kind.value && ` ${this.#kind.value} ${this.#amount.value}`;
    const lasting = this.#seconds.value.trim() && ` FOR ${this.#seconds.value} SEC`;
    await this.#room.command(`FAIL <${this.#variableName}>${how}${lasting};`);
  }

  #paint(): void {
    const failures = [...this.#room.failures.values()];
    this.#rows = new Map(failures.map(({ name }) => [name, this.#rows.get(name) ?? this.#row(name)]));
    for (const failure of failures) setText(this.#rows.get(failure.name)!.querySelector('small')!, this.#tell(failure));
    setChildren(this.#list, [...this.#rows.values()]);
  }

  #row(name: string): HTMLElement {
    const reset = button('Reset', () => this.#room.command(`reset fail ${name};`), { 'aria-label': `Reset ${name}` });
    return el('li', { class: 'line' }, el('span', {}, el('code', {}, name), el('small')), reset);
  }

  #tell({ name, kind, value, actual, scheduled }: Failure): string {
    const variable = this.#room.variables.get(name)!;
    const [seen, truth] = [formatValue(value, variable), formatValue(actual, variable)];
    const values = variable.role === 'physical' ? `is ${seen}` : `reads ${seen}, truly ${truth}`;
    return `${kind}: ${values}${scheduled ? "; the test's own, which no reset ends" : ''}`;
  }
}
