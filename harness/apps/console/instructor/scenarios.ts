// Shows the menu of failures from the project's tests. It is hidden if there are none.
import { SimApiError, type CheckpointInfo, type Scenario } from '../../live/protocol.ts';
import { formatMoment } from '../format.ts';
import type { Room } from '../room/room.ts';
import { button, el, form, option, pane, setRefusal } from '../widgets/dom.ts';
import { shortcut } from '../widgets/keyboard.ts';
import { attempt, explain, notify } from '../widgets/notice.ts';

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
    tell();
    try {
      await room.call('inject', { file, program });
      notify(`Injected ${program}`);
    } catch (error) {
      if (error instanceof SimApiError && error.data?.checkpoint) offerRewind(error.message, error.data.checkpoint);
      else notify(explain(error), 'refused');
    }
  };
  const offerRewind = (why: string, point: CheckpointInfo) => {
    const rewind = async () => {
      if (await attempt(room.call('rewind', { checkpoint: point.checkpoint }))) await submit();
    };
    const offer = button(`Rewind to ${formatMoment(point)} and inject`, rewind);
    story.replaceChildren(el('p', { class: 'problem', role: 'alert' }, why), offer);
  };
  const element = pane('scenarios', 'Past failures', [], form({ class: 'line' }, submit, menu, inject), story);
  element.hidden = true;
  menu.addEventListener('change', tell);
  room.onPaint(() => setRefusal(inject, room.whyNotLive));
  void attempt(room.call('scenarios', {})).then((found = []) => {
    if (found.length === 0) return;
    scenarios = found.toSorted((a, b) => a.program.localeCompare(b.program, 'en', { numeric: true }));
    for (const { program } of scenarios) menu.append(option(program));
    element.hidden = false;
    tell();
  });
  return element;
}
