// Builds the instructor's toolbar, which runs, steps, saves and reloads the simulation and takes typed commands.
import { parseDestination } from '../format.ts';
import { reload, whyNotLoaded } from '../loader.ts';
import { operatorButton } from '../room/prompts.ts';
import type { Room } from '../room/room.ts';
import { button, el, entryForm, setAttribute, setRefusal, setText, textInput } from '../widgets/dom.ts';
import { shortcut, TAKES_NO_WORDS, URGENT } from '../widgets/keyboard.ts';
import { attempt, notify } from '../widgets/notice.ts';

const RATES = [0.2, 1, 10, 100, 1000];

export function paceBar(room: Room): HTMLElement {
  const isRunning = () => room.status?.health === 'running';
  const run = button('Run', () => room.command(isRunning() ? 'stop' : `resume ${room.status?.lastRate ?? 1}`), {
    class: 'run',
    ...URGENT,
    ...shortcut('P', 'Run or stop the simulation'),
  });
  const rates = RATES.map((choice) => button(`×${choice}`, () => room.command(`resume ${choice}`)));
  const repeats = { 'data-repeats': '' };
  const cycle = button('Step cycle', () => room.command('step'), { ...repeats, ...shortcut('.', 'Step by a cycle') });
  const statement = button('Step statement', () => attempt(room.call('stepStatement', {})), {
    ...repeats,
    ...shortcut('N', 'Step by a statement'),
  });
  const save = async () => {
    const saved = await attempt(room.call('save', {}));
    if (saved) notify(`Saved as ${saved.file}`);
  };
  const report = async () => {
    const answer = await attempt(room.call('report', {}));
    if (answer)
      notify(answer.lines.length > 0 ? 'The reports are in the log.' : 'The controllers had nothing to report.');
  };
  const errors = el('p', { class: 'errors', role: 'alert' });
  const loadAgain = async () => {
    setText(errors, '');
    await reload(room.client, room.id).catch((error: unknown) => {
      notify('It was not reloaded.', 'refused');
      setText(errors, `This is still the old run.\n${whyNotLoaded(error)}`);
    });
  };

  room.onPaint(() => {
    setText(run, isRunning() ? 'Stop' : 'Run');
    for (const [at, choice] of rates.entries())
      setAttribute(choice, 'aria-pressed', room.status?.lastRate === RATES[at]);
    for (const control of [run, ...rates, cycle, statement]) setRefusal(control, room.whyNotLive);
  });
  return el(
    'section',
    { class: 'pace', 'aria-label': 'Simulation' },
    run,
    el('div', { class: 'joined', role: 'group', 'aria-label': 'Rate' }, ...rates),
    runAhead(room),
    el('div', { class: 'joined' }, cycle, statement),
    operatorButton(room),
    commandLine(room),
    room.description.controllers.length > 0 &&
      button('Report', report, { title: 'Ask each controller for its report' }),
    button('Save as test', save, shortcut('S', 'Save what happened as a test')),
    button('Reload', loadAgain, shortcut('E', 'Start again from the edited sources')),
    errors,
  );
}

function runAhead(room: Room): HTMLElement {
  const to = textInput('Run ahead to', {
    size: 9,
    required: '',
    ...TAKES_NO_WORDS,
    ...shortcut('G', 'Run ahead to a time'),
  });
  room.onPaint(() => setAttribute(to, 'placeholder', room.status?.countdown === null ? '1:30' : 'T-9:00'));
  const go = async (text: string) => {
    const destination = parseDestination(text);
    if (!destination) {
      notify('Give a time of the count, such as T-9:00, or an elapsed time, such as 1:30.', 'refused');
      return false;
    }
    // The next key is likely to be a shortcut.
    to.blur();
    return (await attempt(room.call('runTo', destination))) !== undefined;
  };
  return entryForm({ class: 'joined' }, to, go, el('button', {}, 'Run ahead'));
}

function commandLine(room: Room): HTMLElement {
  const text = textInput('Command', {
    placeholder: 'Any GOAL command',
    required: '',
    ...shortcut(':', 'Type a command'),
  });
  return entryForm({ class: 'joined command' }, text, (command) => room.command(command), el('button', {}, 'Send'));
}
