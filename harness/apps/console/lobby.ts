// Lists the simulations, and opens the one that the user picked or else the newest.
import type { Client } from '../live/client/client.ts';
import type { Descriptor } from '../live/protocol.ts';
import { Loader } from './loader.ts';
import { layOut } from './room/layout.ts';
import { Room } from './room/room.ts';
import { button, el, setChildren, setText } from './widgets/dom.ts';
import { attempt, notify } from './widgets/notice.ts';
import { poll } from './widgets/poll.ts';

const LIST_EVERY_MILLISECONDS = 1000;
const CATALOG_EVERY_MILLISECONDS = 1500;

/** The key includes the load time, because a reload keeps the id, and a restarted server gives out the same ids again. */
const keyOf = ({ id, loadTime }: Descriptor) => `${id} ${loadTime}`;

export class Lobby {
  readonly #client: Client;
  readonly #page: HTMLElement;
  readonly #loader: Loader | undefined;
  readonly #stops: readonly (() => void)[];
  readonly #list = el('ul', { class: 'simulations', 'aria-label': 'Simulations' });
  readonly #empty = el('p');
  readonly #rows = new Map<string, HTMLElement>();
  #shown: { readonly simulation: Descriptor; room?: Room } | undefined;
  /** True once the user has asked for the list, after which no simulation opens by itself. */
  #isBrowsing = false;

  constructor(client: Client, page: HTMLElement) {
    this.#client = client;
    this.#page = page;
    this.#loader = client.role === 'instructor' ? new Loader(client, (loaded) => this.#enter(loaded)) : undefined;
    this.#showList();
    this.#stops = [
      poll(LIST_EVERY_MILLISECONDS, () => this.#refresh()),
      poll(CATALOG_EVERY_MILLISECONDS, async () => (this.#shown ? undefined : this.#loader?.refresh())),
    ];
  }

  close(): void {
    for (const stop of this.#stops) stop();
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
    if (this.#loader) this.#loader.simulations = simulations;
    const shown = this.#shown?.simulation;
    if (shown && !simulations.some((simulation) => keyOf(simulation) === keyOf(shown))) {
      const successor = simulations.find(({ id, name }) => id === shown.id && name === shown.name);
      if (successor) {
        notify(`${successor.name} has been reloaded.`);
        return this.#enter(successor);
      }
      notify('That simulation is no longer on the server.', 'refused');
      this.#showList();
    }
    const last = sessionStorage.getItem('simulation');
    const wanted = simulations.find((simulation) => keyOf(simulation) === last) ?? simulations.at(-1);
    if (wanted && !this.#shown && !this.#isBrowsing) await this.#enter(wanted);
  }

  async #enter(simulation: Descriptor): Promise<void> {
    this.#leave();
    const shown: { simulation: Descriptor; room?: Room } = (this.#shown = { simulation });
    const room = await attempt(Room.open(this.#client, simulation));
    if (this.#shown !== shown) return room?.close();
    if (!room) return this.#leave();
    shown.room = room;
    room.onGone(() => void this.#refresh());
    this.#isBrowsing = false;
    sessionStorage.setItem('simulation', keyOf(simulation));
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
    const title = el('h1', { tabindex: -1 }, 'Simulations');
    this.#page.replaceChildren(el('main', { class: 'card' }, title, this.#empty, this.#list, this.#loader?.element));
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
    setText(row.children[1]!, owner ? `${health}, loaded by ${owner}` : health);
    return row;
  }
}
