// Shows the operator steps that wait for an answer, and lets the instructor hand them to the simulated operator.
import type { OpenPrompt } from '../../live/protocol.ts';
import { choicesOf, isUrgent, timeLeft } from '../../live/wording.ts';
import { formatValue } from '../format.ts';
import { button, el, form, setAttribute, setChildren, setRefusal, setText, textInput } from '../widgets/dom.ts';
import type { Room } from './room.ts';

interface Card {
  readonly element: HTMLElement;
  paint(prompt: OpenPrompt, time: number): void;
}

export function promptsPane(room: Room): HTMLElement {
  const element = el('section', { class: 'prompts', 'aria-label': 'Operator steps', hidden: '' });
  let cards = new Map<string, Card>();
  room.onPaint(() => {
    const { prompts = [], time = 0, rewinds = 0 } = room.status ?? {};
    const earlier = cards;
    cards = new Map();
    for (const prompt of prompts) {
      const key = `${rewinds} ${prompt.since} ${prompt.step}`;
      const card = earlier.get(key) ?? cardOf(room, prompt);
      card.paint(prompt, time);
      cards.set(key, card);
    }
    element.hidden = cards.size === 0;
    setChildren(
      element,
      Array.from(cards.values(), (card) => card.element),
    );
  });
  return element;
}

function cardOf(room: Room, prompt: OpenPrompt): Card {
  const { step, text, unit } = prompt;
  const answer = (value: string) => room.command(`ANSWER (${step}) WITH ${value};`);
  const choices = choicesOf(prompt);
  const field = choices.length === 0 && textInput(`${step}${unit ? `, in ${unit}` : ''}`, { required: '', size: 10 });
  const buttons = field
    ? [el('button', {}, 'Enter')]
    : choices.map((word) => button(word, () => answer(word), { class: word === 'NO' ? 'danger' : undefined }));
  const readings = el('span', { class: 'readings' });
  // The time stands outside the alert, or a screen reader would repeat it every second.
  const left = el('time');
  const who = prompt.console === null || prompt.console.toUpperCase() === step ? step : `${prompt.console} · ${step}`;
  const words = el('p', {}, el('span', { role: 'alert' }, el('b', { class: 'label' }, who), ' ', text), ' ', readings);
  const controls = el('div', { class: 'line' }, left, field, field && (unit ?? undefined), ...buttons);
  const element = form({ class: 'prompt', 'aria-label': step }, () => field && answer(field.value), words, controls);
  return {
    element,
    paint(now, time) {
      const lines = Object.entries(now.readings).map(
        ([name, value]) => `${name} = ${formatValue(value, room.variables.get(name) ?? {})}`,
      );
      setText(readings, lines.join(', '));
      setText(left, timeLeft(now, time));
      setAttribute(element, 'data-tone', isUrgent(now, time) ? 'bad' : 'caution');
      for (const control of buttons) setRefusal(control, room.whyNotLive);
    },
  };
}

export function operatorButton(room: Room): HTMLElement {
  const isSimulated = () => room.status?.operator === 'simulated';
  const control = button(
    'Simulated operator',
    () => room.command(`OPERATOR IS ${isSimulated() ? 'LIVE' : 'SIMULATED'};`),
    {
      title: 'Let the simulated operator answer the steps, in place of the crew',
      hidden: '',
    },
  );
  room.onPaint(() => {
    control.hidden = !room.status?.operator;
    setAttribute(control, 'aria-pressed', isSimulated());
    setRefusal(control, room.whyNotLive);
  });
  return control;
}
