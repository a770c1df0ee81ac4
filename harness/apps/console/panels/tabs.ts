// Shows a tab for each console and one for all alarms. Each tab is also a status lamp.
import { hasLimits } from '../../live/alarm-limits.ts';
import type { VariableInfo } from '../../live/protocol.ts';
import type { Room } from '../room/room.ts';
import { button, el, setAttribute, setText } from '../widgets/dom.ts';
import { rovingTabindex, shortcut } from '../widgets/keyboard.ts';
import type { Alarms } from './alarms.ts';
import { groupByConsole } from './groups.ts';

/** Gives the variables that a tab lists at present. */
export type Listing = () => readonly VariableInfo[];

export function consoleTabs(
  room: Room,
  alarms: Alarms,
  onChoose: (name: string, listing: Listing) => void,
): HTMLElement {
  const { variables, plant } = room.description;
  const groups = [...groupByConsole(variables, plant)];
  const tabOf = (name: string, members: readonly VariableInfo[], listing: Listing, key: string | undefined) => {
    const count = el('b');
    const choose = () => {
      for (const { element } of tabs) setAttribute(element, 'aria-selected', element === tab);
      sessionStorage.setItem('console', name);
      onChoose(name, listing);
    };
    const tab: HTMLElement = button(name, choose, { role: 'tab', ...(key && shortcut(key, `Show ${name}`)) });
    tab.append(count);
    return { name, element: tab, count, choose, limited: members.filter(hasLimits) };
  };
  const tabs = [
    ...groups.map(([name, members], at) => tabOf(name, members, () => members, '1234567890'[at])),
    tabOf('Alarms', variables, () => [...alarms.tripped.keys()], 'A'),
  ];
  const element = el('div', { class: 'consoles', role: 'tablist', 'aria-label': 'Consoles' });
  for (const tab of tabs) element.append(tab.element);
  rovingTabindex(element, '[role=tab]')();
  (tabs.find(({ name }) => name === sessionStorage.getItem('console')) ?? tabs[0]!).choose();

  let painted = '';
  room.onPaint(() => {
    const noGo = room.status?.noGo.map(({ console }) => console) ?? [];
    const latest = `${alarms.version} ${room.isConnected} ${noGo.join()}`;
    if (latest === painted) return;
    painted = latest;
    for (const { name, element, count, limited } of tabs) {
      const out = limited.filter((variable) => alarms.active.has(variable)).length;
      const tripped = limited.filter((variable) => alarms.tripped.has(variable)).length;
      const isClear = limited.length > 0 && alarms.isKnown && room.isConnected;
      let [tone, state] = isClear ? ['good', ', in limits'] : ['idle', ''];
      if (tripped > 0) [tone, state] = ['caution', `, ${tripped} to acknowledge`];
      if (out > 0) [tone, state] = ['bad', `, ${out} out of limits`];
      if (noGo.includes(name)) [tone, state] = ['bad', `, no-go${tripped > 0 ? state : ''}`];
      setAttribute(element, 'data-tone', tone);
      setAttribute(element, 'aria-label', name + state);
      setText(count, noGo.includes(name) ? 'no-go' : String(out || tripped || ''));
    }
  });
  return element;
}
