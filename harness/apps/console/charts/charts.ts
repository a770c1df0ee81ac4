// Arranges the strip charts. Variables with the same unit share a strip, and a new strip past the limit replaces the
// oldest.
import { chartWorth } from '../../live/alarm-limits.ts';
import type { Status, VariableInfo } from '../../live/protocol.ts';
import type { Room } from '../room/room.ts';
import { el, option, pane } from '../widgets/dom.ts';
import { shortcut } from '../widgets/keyboard.ts';
import { ChartHistory } from './history.ts';
import { PENS, Strip } from './strip.ts';

const MAX_STRIPS = 3;
const DRAW_EVERY_MILLISECONDS = 150;
const SPANS = { '30 s': 30, '2 min': 120, '10 min': 600, '1 h': 3600, '12 h': 43_200 };

const scaleOf = ({ type, unit }: VariableInfo) => `${type} ${unit}`;

export class Charts {
  readonly element: HTMLElement;
  readonly #room: Room;
  readonly #rack = el('div', { class: 'strips' });
  readonly #span = el('select', { 'aria-label': 'Time span', ...shortcut('C', 'Go to the charts') });
  #groups: VariableInfo[][] = [];
  #strips: Strip[] = [];
  #stopWatching = () => {};
  /** It is replaced whenever what it holds no longer serves. */
  #history = new ChartHistory();
  /** The status as of the last drawing, or undefined if a value has changed since. */
  #drawn: Status | undefined;
  #rewinds = 0;

  constructor(room: Room) {
    this.#room = room;
    this.#span.append(...Object.entries(SPANS).map(([label, seconds]) => option(label, seconds)));
    this.#span.value = sessionStorage.getItem('span') ?? this.#span.value;
    this.#span.addEventListener('change', () => {
      sessionStorage.setItem('span', this.#span.value);
      this.#startAfresh();
    });
    this.element = pane('charts', 'Strip charts', [this.#span], this.#rack);
    room.poll(DRAW_EVERY_MILLISECONDS, () => this.#draw());
    room.onPaint(() => this.#strips.forEach((strip) => strip.showReadings()));
    room.onClose(() => this.#arrange([]));
  }

  /** What the user last charted in this tab comes before `names`. With neither, it charts what seems to matter most. */
  start(names: readonly string[]): void {
    const wanted = sessionStorage.getItem(this.#storageKey)?.split(' ') ?? names;
    const named = wanted.flatMap((name) => this.#room.variables.get(name) ?? []);
    const best = () =>
      this.#room.description.variables.toSorted((a, b) => chartWorth(b) - chartWorth(a)).slice(0, MAX_STRIPS);
    this.#arrange([...new Set(named.length > 0 ? named : best())].reduce(withVariable, []));
  }

  has(name: string): boolean {
    return this.#groups.some((group) => group.some((variable) => variable.name === name));
  }

  toggle(name: string): void {
    const variable = this.#room.variables.get(name)!;
    const without = this.#groups.map((group) => group.filter((other) => other !== variable));
    this.#arrange(this.has(name) ? without.filter(({ length }) => length > 0) : withVariable(this.#groups, variable));
    sessionStorage.setItem(this.#storageKey, this.#names.join(' '));
  }

  get #storageKey(): string {
    return `charts of ${this.#room.description.plant}`;
  }

  get #names(): string[] {
    return this.#groups.flat().map(({ name }) => name);
  }

  #arrange(groups: VariableInfo[][]): void {
    this.#groups = groups;
    const stopEarlier = this.#stopWatching;
    this.#stopWatching = this.#room.watch(this.#names, () => (this.#drawn = undefined));
    stopEarlier();
    const hadFocus = this.#rack.contains(document.activeElement);
    for (const strip of this.#strips) strip.close();
    this.#strips = groups.map((group) => new Strip(this.#room, group, (name) => this.toggle(name)));
    this.#rack.replaceChildren(...this.#strips.map(({ element }) => element));
    if (groups.length === 0) this.#rack.append(el('p', { class: 'quiet' }, 'Press ∿ on a variable to chart it.'));
    if (hadFocus) this.#span.focus();
    this.#startAfresh();
    this.#room.repaint();
  }

  #startAfresh(): void {
    this.#history = new ChartHistory();
    this.#drawn = undefined;
  }

  async #draw(): Promise<void> {
    const { status, isConnected } = this.#room;
    if (!status || !isConnected || status === this.#drawn || this.#strips.length === 0) return;
    if (status.rewinds !== this.#rewinds) this.#startAfresh();
    this.#rewinds = status.rewinds;
    this.#drawn = status;
    const [history, span] = [this.#history, Number(this.#span.value)];
    const start = status.time - span;
    const answer = await this.#room.call('history', { names: this.#names, from: history.neededFrom(start) });
    if (history !== this.#history) return;
    history.take(answer, start);
    for (const strip of this.#strips) strip.draw(history, span);
  }
}

function withVariable(groups: VariableInfo[][], variable: VariableInfo): VariableInfo[][] {
  const home = groups.find((group) => group.length < PENS.length && scaleOf(group[0]!) === scaleOf(variable));
  if (!home) return [...groups, [variable]].slice(-MAX_STRIPS);
  return groups.map((group) => (group === home ? [...group, variable] : group));
}
