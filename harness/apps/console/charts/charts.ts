// Arranges the strip charts. Variables with the same unit share a strip, and a new strip past the limit replaces the
// oldest.
import type { VariableInfo } from '../../live/protocol.ts';
import { hasLimits } from '../format.ts';
import type { Room } from '../room/room.ts';
import { el, option, pane } from '../widgets/dom.ts';
import { shortcut } from '../widgets/keyboard.ts';
import { History } from './history.ts';
import { PENS, Strip } from './strip.ts';

const MAX_STRIPS = 3;
const DRAW_EVERY_MILLISECONDS = 100;
const SPANS = { '30 s': 30, '2 min': 120, '10 min': 600, '1 h': 3600, '12 h': 43_200 };

const scaleOf = ({ type, unit }: VariableInfo) => `${type} ${unit}`;

export class Charts {
  readonly element: HTMLElement;
  readonly #room: Room;
  readonly #history = new History();
  readonly #stops = new Map<string, () => void>();
  readonly #rack = el('div', { class: 'strips' });
  readonly #span = el('select', { 'aria-label': 'Time span', ...shortcut('C', 'Go to the charts') });
  #groups: VariableInfo[][] = [];
  #strips: Strip[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(room: Room) {
    this.#room = room;
    this.#span.append(...Object.entries(SPANS).map(([label, seconds]) => option(label, seconds)));
    this.#span.addEventListener('change', () => this.#draw());
    this.element = pane('charts', 'Strip charts', [this.#span], this.#rack);
    room.subscribe('status', ({ time }) => this.#sample(time));
    room.onClose(() => this.#arrange([]));
  }

  /** With no names, it charts the measurements that seem to matter most. */
  start(names: readonly string[]): void {
    const named = names.flatMap((name) => this.#room.variables.get(name) ?? []);
    const worth = (variable: VariableInfo) =>
      4 * Number(variable.type === 'C') + 2 * Number(hasLimits(variable)) + Number(variable.computed);
    const best = () => this.#room.description.variables.toSorted((a, b) => worth(b) - worth(a)).slice(0, MAX_STRIPS);
    this.#arrange([...new Set(named.length > 0 ? named : best())].reduce(withVariable, []));
  }

  has(name: string): boolean {
    return this.#stops.has(name);
  }

  toggle(name: string): void {
    const variable = this.#room.variables.get(name)!;
    const without = this.#groups.map((group) => group.filter((other) => other !== variable));
    this.#arrange(this.has(name) ? without.filter(({ length }) => length > 0) : withVariable(this.#groups, variable));
  }

  #arrange(groups: VariableInfo[][]): void {
    this.#groups = groups;
    const names = groups.flat().map(({ name }) => name);
    for (const [name, stop] of this.#stops) {
      if (names.includes(name)) continue;
      stop();
      this.#stops.delete(name);
      this.#history.columns.delete(name);
    }
    for (const name of names.filter((name) => !this.has(name))) {
      this.#history.add(name);
      this.#stops.set(
        name,
        this.#room.watch([name], ({ time }) => this.#sample(Math.max(time, this.#room.status?.time ?? 0))),
      );
    }
    const hadFocus = this.#rack.contains(document.activeElement);
    for (const strip of this.#strips) strip.close();
    this.#strips = groups.map((group) => new Strip(this.#room, group, (name) => this.toggle(name)));
    this.#rack.replaceChildren(...this.#strips.map(({ element }) => element));
    if (groups.length === 0) this.#rack.append(el('p', { class: 'quiet' }, 'Press ∿ on a variable to chart it.'));
    if (hadFocus) this.#span.focus();
    this.#draw();
    this.#room.repaint();
  }

  #sample(time: number): void {
    this.#history.sample(time, (name) => {
      const value = this.#room.value(name);
      return value === undefined ? null : Number(value);
    });
    if (this.#timer !== undefined) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#draw();
    }, DRAW_EVERY_MILLISECONDS);
  }

  #draw(): void {
    for (const strip of this.#strips) strip.draw(this.#history, Number(this.#span.value));
  }
}

function withVariable(groups: VariableInfo[][], variable: VariableInfo): VariableInfo[][] {
  const home = groups.find((group) => group.length < PENS.length && scaleOf(group[0]!) === scaleOf(variable));
  if (!home) return [...groups, [variable]].slice(-MAX_STRIPS);
  return groups.map((group) => (group === home ? [...group, variable] : group));
}
