// Binds the elements of a drawing to variables, by their data- attributes. docs/console.md describes those attributes.
import { alarmOf } from '../../live/alarm-limits.ts';
import type { Value, VariableInfo } from '../../live/protocol.ts';
import { formatValue, fractionOf } from '../format.ts';
import { setText } from '../widgets/dom.ts';
import { SVG } from './sanitize.ts';

type Effect = (fraction: number) => void;

const INSETS: ReadonlyMap<string, (empty: string) => string> = new Map([
  ['up', (empty: string) => `${empty} 0 0 0`],
  ['left', (empty: string) => `0 0 0 ${empty}`],
  ['down', (empty: string) => `0 0 ${empty} 0`],
  ['right', (empty: string) => `0 ${empty} 0 0`],
]);

export function namesIn(list: string | undefined): string[] {
  return list?.toUpperCase().match(/[^\s,]+/g) ?? [];
}

function numbersIn(list: string | undefined): number[] {
  return namesIn(list).map(Number).filter(Number.isFinite);
}

/** Returns a function that brings the element up to date. An element with several variables follows their median. */
export function bind(
  element: SVGElement,
  variables: readonly VariableInfo[],
  valueOf: (name: string) => Value | undefined,
): () => void {
  const variable = variables[0]!;
  const { dataset } = element;
  const [from = variable.low ?? 0, to = variable.high ?? 1] = numbersIn(dataset.range);
  const effects = effectsOf(element);
  let shown: Value | undefined;
  return () => {
    const values = variables.map(({ name }) => valueOf(name)).sort((a, b) => Number(a) - Number(b));
    const value = values[values.length >> 1];
    if (value === undefined || value === shown) return;
    shown = value;
    if ('text' in dataset)
      setText(element, formatValue(value, dataset.text === 'bare' ? { ...variable, unit: '' } : variable));
    if ('text' in dataset || 'alarm' in dataset)
      element.classList.toggle('alarm', alarmOf(value, variable) !== undefined);
    const fraction = fractionOf(Number(value), from, to);
    for (const effect of effects) effect(fraction);
  };
}

function effectsOf(element: SVGElement): Effect[] {
  const { dataset, style } = element;
  const effects: Effect[] = [];
  const inset = INSETS.get(dataset.fill ?? '');
  if (inset) effects.push((part) => (style.clipPath = `inset(${inset(`${100 - 100 * part}%`)}) fill-box`));
  if ('fade' in dataset)
    effects.push((part) => {
      style.opacity = String(part);
      // What cannot be seen should not be animated.
      style.display = part > 0 ? '' : 'none';
    });
  const [low, high] = dataset.color?.match(/#[\da-f]+|[a-z]+/gi) ?? [];
  if (low && high) effects.push((part) => (style.color = `color-mix(in srgb, ${high} ${100 * part}%, ${low})`));
  if ('animate' in dataset) effects.push((part) => (style.animationPlayState = part > 0 ? 'running' : 'paused'));
  if (['move', 'rotate', 'scale'].some((motion) => motion in dataset)) effects.push(motionOf(element));
  return effects;
}

/** The motion is applied to a new group around the element, so that the element keeps its own transform. */
function motionOf(element: SVGElement): Effect {
  const { move, rotate, scale, ease } = element.dataset;
  const [dx = 0, dy = 0] = numbersIn(move);
  const [degrees = 0, ...pivot] = numbersIn(rotate);
  const [sx = 1, sy = 1, ...anchor] = numbersIn(scale);
  const [seconds = 0] = numbersIn(ease);
  const about = ([x = 0, y = 0]: number[], change: string) =>
    `translate(${x}px, ${y}px) ${change} translate(${-x}px, ${-y}px)`;
  const carrier = document.createElementNS(SVG, 'g');
  element.replaceWith(carrier);
  carrier.append(element);
  let last = Infinity;
  return (part) => {
    carrier.style.transition = part > last && seconds > 0 ? `transform ${seconds}s ease-in` : '';
    last = part;
    carrier.style.transform = [
      `translate(${dx * part}px, ${dy * part}px)`,
      about(pivot, `rotate(${degrees * part}deg)`),
      about(anchor, `scale(${1 + (sx - 1) * part}, ${1 + (sy - 1) * part})`),
    ].join(' ');
  };
}
