// Lays out the whole page for one simulation.
import { authorView } from '../author/view.ts';
import { Charts } from '../charts/charts.ts';
import { drawingPane } from '../drawing/pane.ts';
import { checkpointsPane } from '../instructor/checkpoints.ts';
import { FailuresPane } from '../instructor/failures.ts';
import { paceBar } from '../instructor/pace.ts';
import { scenariosPane } from '../instructor/scenarios.ts';
import { panelsPane } from '../panels/pane.ts';
import { button, el, form, setAttribute, textInput } from '../widgets/dom.ts';
import { shortcut, showHelp } from '../widgets/keyboard.ts';
import { attempt } from '../widgets/notice.ts';
import { banner } from './banner.ts';
import { clock, countControls } from './clock.ts';
import { logPane } from './log.ts';
import { promptsPane } from './prompts.ts';
import type { Room } from './room.ts';

export function layOut(room: Room, showSimulations: () => void): HTMLElement {
  const charts = new Charts(room);
  const failures = room.isInstructor ? new FailuresPane(room) : undefined;
  const floor = el(
    'div',
    { class: 'floor' },
    drawingPane(room, (names) => charts.start(names)),
    panelsPane(room, { charts, fail: failures && ((name) => failures.propose(name)) }),
    charts.element,
    logPane(room),
  );
  const desk = failures && el('div', { class: 'desk' }, scenariosPane(room), failures.element, checkpointsPane(room));
  const controlRoom = el('div', { class: 'view' }, floor, desk);
  const author = room.isInstructor ? authorView(room) : undefined;

  const title = el(
    'div',
    { class: 'title' },
    el('p', { class: 'label' }, `Firing room · ${room.isInstructor ? 'Instructor' : 'Crew'}`),
    el('h1', { title: room.name }, room.name),
  );
  const views = el(
    'nav',
    { 'aria-label': 'Views' },
    nameField(room),
    ...(author ? viewButtons(room, controlRoom, author) : []),
    button('Simulations', showSimulations),
    button('?', showHelp, { 'aria-label': 'Keyboard help', ...shortcut('?', 'Show the keys') }),
  );
  // On a page that scrolls, the header stays in view.
  const header = el('header', {}, clock(room), countControls(room), banner(room), promptsPane(room));
  const main = el('main', {}, controlRoom, author);
  return el('div', { class: 'room' }, title, header, views, room.isInstructor && paceBar(room), main);
}

function nameField({ client }: Room): HTMLElement {
  const name = textInput('Your name, for the log', { placeholder: 'Your name', maxlength: 40, value: client.user });
  name.addEventListener('change', () => {
    sessionStorage.setItem('user', name.value.trim());
    void attempt(client.rename(name.value.trim()));
  });
  return form({}, () => name.blur(), name);
}

function viewButtons(room: Room, controlRoom: HTMLElement, author: HTMLElement): HTMLElement[] {
  const show = (view: HTMLElement) => {
    controlRoom.hidden = view !== controlRoom;
    author.hidden = view !== author;
    setAttribute(toControlRoom, 'aria-pressed', view === controlRoom);
    setAttribute(toAuthor, 'aria-pressed', view === author);
    sessionStorage.setItem('view', view === author ? 'author' : 'instructor');
    room.repaint();
  };
  const toControlRoom = button('Instructor', () => show(controlRoom), shortcut('I', "Show the instructor's view"));
  const toAuthor = button('Author', () => show(author), shortcut('U', "Show the author's view"));
  show(sessionStorage.getItem('view') === 'author' ? author : controlRoom);
  return [toControlRoom, toAuthor];
}
