// Shows the variables of the chosen console or of a search as tiles, one page at a time.
import { hasLimits } from '../../live/alarm-limits.ts';
import type { VariableInfo } from '../../live/protocol.ts';
import { search } from '../format.ts';
import type { Room } from '../room/room.ts';
import { button, el, pane, setChildren, setRefusal, setText, textInput } from '../widgets/dom.ts';
import { rovingTabindex, shortcut } from '../widgets/keyboard.ts';
import { attempt } from '../widgets/notice.ts';
import { Alarms } from './alarms.ts';
import { sectionOf, SECTIONS } from './groups.ts';
import { consoleTabs, type Listing } from './tabs.ts';
import { tileOf, type Tile, type TileActions } from './tile.ts';

/** Only one page of tiles exists and is watched, however large the plant. */
const PAGE = 150;

export function panelsPane(room: Room, actions: TileActions): HTMLElement {
  const alarms = new Alarms(room);
  const query = textInput('Find a variable', {
    type: 'search',
    placeholder: 'Find a variable',
    ...shortcut('/', 'Find a variable'),
  });
  const board = el('div', { class: 'tiles', role: 'tabpanel' });
  const refreshRoving = rovingTabindex(board, '.tile');
  const headings = new Map(SECTIONS.map((section) => [section, el('h3', {}, section)]));
  const nothing = el('p', { class: 'quiet' }, 'None.');
  const range = el('span', { class: 'quiet' });
  const back = button('‹', () => show(page - 1), { 'aria-label': 'Previous page', 'data-repeats': '' });
  const forward = button('›', () => show(page + 1), { 'aria-label': 'Next page', 'data-repeats': '' });
  const pager = el('div', { class: 'line' }, range, back, forward);
  const forget = () => attempt(room.call('acknowledge', {}));
  const acknowledge = button('Acknowledge', forget, shortcut('X', 'Acknowledge past alarms'));
  const announcement = el('p', { class: 'unseen', role: 'status' });
  let listing: Listing = () => [];
  let tiles = new Map<VariableInfo, Tile>();
  let page = 0;
  let watched = { names: '', stop() {} };

  function show(wanted: number): void {
    const all = inSections(query.value.trim() ? search(room.description.variables, query.value) : listing());
    const last = Math.max(0, Math.ceil(all.length / PAGE) - 1);
    if (wanted !== page) board.scrollTop = 0;
    page = Math.min(wanted, last);
    const shown = all.slice(page * PAGE, (page + 1) * PAGE);
    tiles = new Map(shown.map((variable) => [variable, tiles.get(variable) ?? tileOf(room, variable, actions)]));
    const children = shown.flatMap((variable, at) => {
      const opens = at === 0 || sectionOf(shown[at - 1]!) !== sectionOf(variable);
      return [...(opens ? [headings.get(sectionOf(variable))!] : []), tiles.get(variable)!.element];
    });
    setChildren(board, shown.length > 0 ? children : [nothing]);
    refreshRoving();
    pager.hidden = last === 0;
    setText(range, `${page * PAGE + 1}–${page * PAGE + shown.length} of ${all.length}`);
    setRefusal(back, page === 0 && 'This is the first page.');
    setRefusal(forward, page === last && 'This is the last page.');
    watch(shown.map(({ name }) => name));
    room.repaint();
  }

  function watch(names: readonly string[]): void {
    if (names.join() === watched.names) return;
    const before = watched;
    watched = { names: names.join(), stop: room.watch(names) };
    before.stop();
  }

  query.addEventListener('input', () => show(0));
  const tabs = consoleTabs(room, alarms, (name, chosen) => {
    listing = chosen;
    query.value = '';
    board.ariaLabel = name;
    board.scrollTop = 0;
    show(0);
  });
  let version = alarms.version;
  room.onPaint(() => {
    if (version !== alarms.version) {
      version = alarms.version;
      show(page);
      const latest = [...alarms.active].at(-1);
      setText(announcement, latest ? `${alarms.active.size} out of limits, latest ${latest.name}` : '');
    }
    for (const [variable, tile] of tiles) tile.paint(alarms.tripped.get(variable));
    setRefusal(acknowledge, alarms.tripped.size === alarms.active.size && 'No alarm is back in limits.');
  });
  return pane('panels', 'Consoles', [acknowledge, query], tabs, board, pager, announcement);
}

/** Within a section, the variables that have limits come first. */
function inSections(variables: readonly VariableInfo[]): VariableInfo[] {
  const rank = (variable: VariableInfo) => 2 * SECTIONS.indexOf(sectionOf(variable)) + Number(!hasLimits(variable));
  return variables.toSorted((a, b) => rank(a) - rank(b));
}
