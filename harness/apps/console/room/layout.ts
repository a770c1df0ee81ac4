// Lays out the whole page for one simulation.
import { authorView } from '../author/view.ts';
import { Charts } from '../charts/charts.ts';
import { drawingPane } from '../drawing/pane.ts';
import { checkpointsPane } from '../instructor/checkpoints.ts';
import { FailuresPane } from '../instructor/failures.ts';
import { paceBar } from '../instructor/pace.ts';
import { scenariosPane } from '../instructor/scenarios.ts';
import { panelsPane } from '../panels/pane.ts';
import { button, el, setAttribute } from '../widgets/dom.ts';
import { shortcut, showHelp } from '../widgets/keyboard.ts';
import { clock, countControls, outcomeBanner } from './clock.ts';
import { logPane } from './log.ts';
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

  const header = el(
    'header',
    { class: 'top' },
    el(
      'div',
      { class: 'title' },
      el('p', { class: 'label' }, `Firing room · ${room.isInstructor ? 'Instructor' : 'Crew'}`),
      el('h1', { title: room.name }, room.name),
    ),
    clock(room),
    countControls(room),
    el(
      'nav',
      { 'aria-label': 'Views' },
      ...(author ? viewButtons(room, controlRoom, author) : []),
      button('Simulations', showSimulations),
      button('?', showHelp, { 'aria-label': 'Keyboard help', ...shortcut('?', 'Show the keys') }),
    ),
  );
  const main = el('main', {}, controlRoom, author);
  return el('div', { class: 'room' }, header, room.isInstructor && paceBar(room), outcomeBanner(room), main);
}

function viewButtons(room: Room, controlRoom: HTMLElement, author: HTMLElement): HTMLElement[] {
  const show = (view: HTMLElement) => {
    controlRoom.hidden = view !== controlRoom;
    author.hidden = view !== author;
    setAttribute(toControlRoom, 'aria-pressed', view === controlRoom);
    setAttribute(toAuthor, 'aria-pressed', view === author);
    room.repaint();
  };
  const toControlRoom = button('Instructor', () => show(controlRoom), shortcut('I', "Show the instructor's view"));
  const toAuthor = button('Author', () => show(author), shortcut('U', "Show the author's view"));
  show(controlRoom);
  return [toControlRoom, toAuthor];
}
