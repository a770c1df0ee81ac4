// Shows the menu of failures from the project's tests. It is hidden if there are none.
import type { Scenario } from '../../live/protocol.ts';
import type { Room } from '../room/room.ts';
import { el, form, option, pane, setEnabled } from '../widgets/dom.ts';
import { shortcut } from '../widgets/keyboard.ts';
import { attempt, notify } from '../widgets/notice.ts';

export function scenariosPane(room: Room): HTMLElement {
  const menu = el('select', { 'aria-label': 'Failure to inject', ...shortcut('M', 'Go to the menu of failures') });
  const story = el('div', { class: 'story', tabindex: 0, role: 'note', 'aria-label': 'What it does' });
  const inject = el('button', { class: 'danger' }, 'Inject');
  let scenarios: readonly Scenario[] = [];
  const tell = () => {
    const { description, statements } = scenarios[menu.selectedIndex]!;
    story.replaceChildren(el('p', {}, description), ...statements.map((statement) => el('code', {}, statement)));
  };
  const submit = async () => {
    const { file, program } = scenarios[menu.selectedIndex]!;
    if (await attempt(room.call('inject', { file, program }))) notify(`Injected ${program}`);
  };
  const element = pane('scenarios', 'Past failures', [], form({ class: 'line' }, submit, menu, inject), story);
  element.hidden = true;
  menu.addEventListener('change', tell);
  room.onPaint(() => setEnabled(inject, room.isLive));
  void attempt(room.call('scenarios', {})).then((found = []) => {
    if (found.length === 0) return;
    scenarios = found.toSorted((a, b) => a.program.localeCompare(b.program, 'en', { numeric: true }));
    for (const { program } of scenarios) menu.append(option(program));
    element.hidden = false;
    tell();
  });
  return element;
}
