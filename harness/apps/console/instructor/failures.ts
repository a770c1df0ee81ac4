// Shows a form for any `FAIL`, which a declared mode can fill in, and the failures in force with their true values.
import { FAILURE_KINDS, FAILURES, type Range } from '../../../core/failures.ts';
import { ON_OFF } from '../../../core/words.ts';
import type { Failure, ModeInfo, VariableInfo } from '../../live/protocol.ts';
import { formatValue, parseDuration, search } from '../format.ts';
import type { Room } from '../room/room.ts';
import { button, el, form, option, pane, setChildren, setText, textInput } from '../widgets/dom.ts';
import { shortcut } from '../widgets/keyboard.ts';
import { notify } from '../widgets/notice.ts';

const MAX_SUGGESTIONS = 50;
const KINDS = FAILURE_KINDS.map((kind) => FAILURES[kind]);

const numberText = (value: number) => String(Number(value.toPrecision(8)));

/** Gives a clause such as ` FOR 5 SEC`, nothing for an empty field, and undefined for one that holds no duration. */
function clauseOf(keyword: string, field: string): string | undefined {
  if (field.trim() === '') return '';
  const seconds = parseDuration(field);
  return seconds === undefined ? undefined : ` ${keyword} ${numberText(seconds)} SEC`;
}

function amountText(value: number, { type, states = ON_OFF }: VariableInfo): string {
  return type === 'D' ? states[value ? 0 : 1] : numberText(value);
}

/** Such as `will not seat: stuck at 2 to 100 PCT`. */
function describeMode({ words, kind, amount, duration }: ModeInfo, variable: VariableInfo): string {
  const span = ({ low, high }: Range, text: (value: number) => string, between = ' to ') =>
    [...new Set([low, high])].map(text).join(between);
  const amounts = amount && span(amount, (end) => amountText(end, variable), variable.type === 'D' ? ' or ' : ' to ');
  const how = [
    FAILURES[kind].words,
    amounts,
    amounts && variable.unit,
    amounts && FAILURES[kind].amount?.kind === 'rate' && 'per s',
    duration && `for ${span(duration, numberText)} s`,
  ];
  const text = how.filter(Boolean).join(' ');
  return text.startsWith(words) ? text : `${words}: ${text}`;
}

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
  readonly #mode = el('select', { 'aria-label': 'Declared failure mode' });
  readonly #modeLine = el('div', { class: 'line' });
  readonly #kind = el(
    'select',
    { 'aria-label': 'Kind of failure' },
    ...KINDS.map(({ words, amount }) => option(words, amount?.keyword ?? '')),
  );
  readonly #amount = textInput('Amount', { placeholder: 'value', required: '' });
  readonly #period = textInput('Period, if it comes and goes', { placeholder: 'every' });
  readonly #duration = textInput('How long it lasts', { placeholder: 'for' });
  readonly #list = el('ul', { class: 'rows', 'aria-label': 'Failures in force' });
  #rows = new Map<string, HTMLElement>();

  constructor(room: Room) {
    this.#room = room;
    this.#name.addEventListener('input', () => this.#offerModes());
    this.#mode.addEventListener('change', () => this.#fillIn());
    this.#kind.addEventListener('change', () => {
      this.#mode.value = '';
      this.#suggest();
    });
    const fields = form(
      {},
      () => this.#fail(),
      el('div', { class: 'line' }, this.#name, this.#suggestions, this.#kind),
      this.#modeLine,
      el(
        'div',
        { class: 'line' },
        this.#amount,
        this.#period,
        this.#duration,
        el('button', { class: 'danger' }, 'Fail'),
      ),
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
    this.#offerModes();
    (this.#amount.disabled ? this.#kind : this.#amount).focus();
  }

  get #variableName(): string {
    return this.#name.value.trim().replace(/^<|>$/g, '').toUpperCase();
  }

  #offerModes(): void {
    const variable = this.#room.variables.get(this.#variableName);
    const modes = (variable?.modes ?? []).map((mode, index) => option(describeMode(mode, variable!), index));
    this.#mode.replaceChildren(option('Pick a declared mode…', ''), ...modes);
    setChildren(this.#modeLine, modes.length > 0 ? [this.#mode] : []);
    this.#suggest();
  }

  /** Proposes the end of each range that is farthest from zero. The instructor may change it before the failure begins. */
  #fillIn(): void {
    const variable = this.#room.variables.get(this.#variableName);
    const mode = this.#mode.value ? variable?.modes?.[Number(this.#mode.value)] : undefined;
    if (!variable || !mode) return;
    const { kind, amount, duration } = mode;
    const end = amount && (-amount.low > amount.high ? amount.low : amount.high);
    this.#kind.selectedIndex = FAILURE_KINDS.indexOf(kind);
    this.#amount.value = end === undefined ? '' : amountText(end, variable);
    this.#period.value = '';
    this.#duration.value = String(duration?.high ?? '');
    this.#suggest();
  }

  #suggest(): void {
    const found = search(this.#room.description.variables, this.#variableName).slice(0, MAX_SUGGESTIONS);
    this.#suggestions.replaceChildren(...found.map(({ name, description = '' }) => option(description, name)));
    const { type, states = ON_OFF, unit } = this.#room.variables.get(this.#variableName) ?? {};
    const amountKind = KINDS[this.#kind.selectedIndex]?.amount?.kind ?? 'value';
    const perSecond = { value: '', offset: '', rate: ' per s', sigma: '' }[amountKind];
    this.#amount.placeholder = type === 'D' ? states.join(' or ') : `${unit ?? 'value'}${perSecond}`;
    this.#amount.disabled = this.#kind.value === '';
  }

  async #fail(): Promise<void> {
    const how = this.#kind.value && ` ${this.#kind.value} ${this.#amount.value}`;
    const [period, lasting] = [clauseOf('INTERMITTENT', this.#period.value), clauseOf('FOR', this.#duration.value)];
    if (period === undefined || lasting === undefined)
      return notify('Give a duration such as 5 s or 2 min, or leave it empty.', 'refused');
    await this.#room.command(`FAIL <${this.#variableName}>${how}${period}${lasting};`);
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

  #tell({ name, kind, period, value, actual, scheduled }: Failure): string {
    const variable = this.#room.variables.get(name)!;
    const [seen, truth] = [formatValue(value, variable), formatValue(actual, variable)];
    const values = variable.role === 'physical' ? `is ${seen}` : `reads ${seen}, truly ${truth}`;
    return `${kind}${period === undefined ? '' : ', intermittent'}: ${values}${scheduled ? "; the test's own, which no reset ends" : ''}`;
  }
}
