// Loads a plant's drawing, and keeps it up to date with the values that it is bound to.
import type { VariableInfo } from '../../live/protocol.ts';
import type { Room } from '../room/room.ts';
import { el } from '../widgets/dom.ts';
import { explain } from '../widgets/notice.ts';
import { bind, namesIn } from './bind.ts';
import { sanitize } from './sanitize.ts';

const BUILT_IN: readonly VariableInfo[] = [
  { name: 'CDT', type: 'C', unit: 'SEC', computed: true, settable: false },
  { name: 'ELAPSED', type: 'C', unit: 'SEC', computed: true, settable: false },
  { name: 'HOLDING', type: 'D', computed: true, settable: false },
];

/**
 * The pane is hidden if the plant has no drawing. `onLoad` gets the variables that the drawing asks to have charted.
 */
export function drawingPane(room: Room, onLoad: (charted: readonly string[]) => void): HTMLElement {
  const element = el('section', { class: 'pane drawing', 'aria-label': 'Drawing', hidden: '' });
  const complain = (text: string) => element.append(el('p', { class: 'problem' }, text));
  const load = async (): Promise<string[]> => {
    const { svg: text } = await room.call('drawing', {});
    if (text === null) return [];
    const svg = sanitize(text);
    fit(svg, room.description.plant);
    element.append(svg);
    const unknown = animate(svg, room);
    // Only the instructor is told, since a physical variable is rightly unknown to the crew.
    if (room.isInstructor && unknown.length > 0)
      complain(`The drawing names what the plant does not have: ${unknown.slice(0, 10).join(', ')}.`);
    return namesIn(svg.dataset.charts);
  };
  void load()
    .catch((error: unknown) => {
      complain(`The drawing cannot be shown. ${explain(error)}`);
      return [];
    })
    .then((charted) => {
      element.hidden = element.childElementCount === 0;
      onLoad(charted);
    });
  return element;
}

function fit(svg: SVGSVGElement, plant: string): void {
  const [width, height] = ['width', 'height'].map((side) => parseFloat(svg.getAttribute(side) ?? ''));
  if (!svg.hasAttribute('viewBox') && width && height) svg.setAttribute('viewBox', `0 0 ${width} ${height}`);
  const title = svg.querySelector(':scope > title');
  svg.role = 'img';
  svg.ariaLabel = title?.textContent ?? `A drawing of ${plant}`;
  title?.remove();
}

/** Binds the drawing's elements. It removes those whose variables this user cannot read, and returns those names. */
function animate(svg: SVGSVGElement, room: Room): string[] {
  const find = (name: string) => room.variables.get(name) ?? BUILT_IN.find((variable) => variable.name === name);
  const [known, unknown] = [new Set<string>(), new Set<string>()];
  const updates: (() => void)[] = [];
  for (const element of svg.querySelectorAll<SVGElement>('[data-var]')) {
    const names = namesIn(element.dataset.var);
    for (const name of names) (find(name) ? known : unknown).add(name);
    if (names.length === 0 || !names.every(find)) element.remove();
    else
      updates.push(
        bind(
          element,
          names.map((name) => find(name)!),
          (name) => room.value(name),
        ),
      );
  }
  room.watch([...known]);
  room.onPaint(() => {
    for (const update of updates) update();
    // The drawing stays hidden until its values have come, or it would show every flame and leak at once.
    if (!svg.classList.contains('ready') && [...known].every((name) => room.value(name) !== undefined))
      svg.classList.add('ready');
    svg.classList.toggle('still', !room.isConnected || room.status?.health !== 'running');
  });
  return [...unknown];
}
