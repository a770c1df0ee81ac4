// Lists the simulations, and opens the one that the user picked or else the newest.
import type { Client } from '../live/client/client.ts';
import type { Descriptor, LoadTarget } from '../live/protocol.ts';
import { layOut } from './room/layout.ts';
import { Room } from './room/room.ts';
import { button, el, form, option, setChildren, setText } from './widgets/dom.ts';
import { attempt, notify } from './widgets/notice.ts';

const LIST_EVERY_MILLISECONDS = 1000;

/** The key includes the load time, because a restarted server gives out the same ids again. */
const keyOf = ({ id, loadTime }: Descriptor) => `${id} ${loadTime}`;

export class Lobby {
  readonly #client: Client;
  readonly #page: HTMLElement;
  readonly #timer = setInterval(() => void this.#refresh(), LIST_EVERY_MILLISECONDS);
  readonly #list = el('ul', { class: 'simulations', 'aria-label': 'Simulations' });
  readonly #empty = el('p');
  readonly #rows = new Map<string, HTMLElement>();
  #shown: { readonly key: string; room?: Room } | undefined;
  /** True once the user has asked for the list, after which no simulation opens by itself. */
  #isBrowsing = false;

  constructor(client: Client, page: HTMLElement) {
    this.#client = client;
    this.#page = page;
    this.#showList();
    void this.#refresh();
  }

  close(): void {
    clearInterval(this.#timer);
    this.#leave();
  }

  async #refresh(): Promise<void> {
    const simulations = await this.#client.call('list', {}).catch(() => undefined);
    if (!simulations) return;
    setChildren(
      this.#list,
      simulations.map((simulation) => this.#rowOf(simulation)),
    );
    const wait = this.#client.role === 'crew' ? ' This page opens the first that the instructor loads.' : '';
    setText(this.#empty, simulations.length > 0 ? '' : `No simulation is loaded.${wait}`);
    if (this.#shown && !simulations.some((simulation) => keyOf(simulation) === this.#shown?.key)) {
      notify('That simulation is no longer on the server.', 'refused');
      this.#showList();
    }
    const last = sessionStorage.getItem('simulation');
    const wanted = simulations.find((simulation) => keyOf(simulation) === last) ?? simulations.at(-1);
    if (wanted && !this.#shown && !this.#isBrowsing) await this.#enter(wanted);
  }

  async #enter(simulation: Descriptor): Promise<void> {
    this.#leave();
    const shown: { key: string; room?: Room } = (this.#shown = { key: keyOf(simulation) });
    const room = await attempt(Room.open(this.#client, simulation));
    if (this.#shown !== shown) return room?.close();
    if (!room) return this.#leave();
    shown.room = room;
    this.#isBrowsing = false;
    sessionStorage.setItem('simulation', shown.key);
    document.title = `${simulation.name} · ${this.#client.role} · Firing room`;
    this.#page.replaceChildren(
      layOut(room, () => {
        this.#isBrowsing = true;
        this.#showList();
      }),
    );
  }

  #leave(): void {
    this.#shown?.room?.close();
    this.#shown = undefined;
  }

  #showList(): void {
    this.#leave();
    const loader = this.#client.role === 'instructor' && this.#loader();
    const title = el('h1', { tabindex: -1 }, 'Simulations');
    this.#page.replaceChildren(el('main', { class: 'card' }, title, this.#empty, this.#list, loader));
    title.focus();
  }

  #rowOf(simulation: Descriptor): HTMLElement {
    const { id, name, owner, health } = simulation;
    const kill = async () => {
      if (!confirm(`Remove ${name} for everyone? What is not saved is lost.`)) return;
      await attempt(this.#client.call('kill', { id }));
      await this.#refresh();
    };
    const row =
      this.#rows.get(keyOf(simulation)) ??
      el(
        'li',
        { class: 'line' },
        button(`${id} · ${name}`, () => this.#enter(simulation)),
        el('span', { class: 'quiet' }),
        this.#client.role === 'instructor' && button('Remove', kill, { 'aria-label': `Remove ${id}, ${name}` }),
      );
    this.#rows.set(keyOf(simulation), row);
    setText(row.children[1]!, `${health}, loaded by ${owner}`);
    return row;
  }

  #loader(): HTMLElement {
    const choice = el('select', { 'aria-label': 'Program or plant', required: '' });
    let targets: LoadTarget[] = [];
    void attempt(this.#client.call('catalog', {})).then((catalog) => {
      if (!catalog) return;
      targets = [...catalog.programs, ...catalog.plants.map((plant) => ({ plant }))];
      const labelOf = (target: LoadTarget) =>
        'plant' in target ? `The plant ${target.plant} alone` : `${target.program} (${target.file})`;
      for (const target of targets) choice.append(option(labelOf(target)));
    });
    const load = async () => {
      const loaded = await attempt(this.#client.call('load', targets[choice.selectedIndex]!));
      if (loaded) await this.#enter(loaded);
    };
    return form({ class: 'line' }, load, choice, el('button', {}, 'Load'));
  }
}
