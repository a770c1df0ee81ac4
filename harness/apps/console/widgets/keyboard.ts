// Handles keyboard shortcuts and navigation in lists. Each control declares its own shortcut, so the help lists exactly
// what the page has.
import { el, showDialog, type Attributes } from './dom.ts';

let shortcutsAreOn = true;

/** A button with this takes its key even from a menu, or from an empty field that has `TAKES_NO_WORDS`. */
export const URGENT: Attributes = { 'data-urgent': '' };
export const TAKES_NO_WORDS: Attributes = { 'data-no-words': '' };

/** Gives the attributes of a shortcut. The key presses a button, or moves the focus to any other control. */
export function shortcut(key: string, help: string): Attributes {
  return { 'aria-keyshortcuts': key, 'data-help': help, title: `${help} (${key})` };
}

function controlsWithShortcuts(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>('[aria-keyshortcuts]')].filter(
    (found) => !found.closest('[hidden]'),
  );
}

export function listenForShortcuts(): void {
  document.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return;
    const field = event.target instanceof HTMLElement ? event.target.closest<HTMLElement>('input, select') : null;
    if (field && event.key === 'Escape') return field.blur();
    if (!shortcutsAreOn) return;
    const key = event.key.toUpperCase();
    const control = controlsWithShortcuts().find((found) => found.getAttribute('aria-keyshortcuts') === key);
    if (!control) return;
    if (field && !yieldsKey(field, 'urgent' in control.dataset)) return;
    event.preventDefault();
    if (control.matches(':not(button), [role=tab]')) control.focus();
    if (control instanceof HTMLInputElement) control.select();
    if (control instanceof HTMLButtonElement && (!event.repeat || 'repeats' in control.dataset)) control.click();
  });
}

/** Once a number has been typed, a letter may begin its unit. */
function yieldsKey(field: HTMLElement, isUrgent: boolean): boolean {
  if (!(field instanceof HTMLInputElement)) return isUrgent;
  return field.type === 'checkbox' || (isUrgent && 'noWords' in field.dataset && field.value === '');
}

export function showHelp(): void {
  const keys = [
    ...controlsWithShortcuts().map((control) => [control.getAttribute('aria-keyshortcuts')!, control.dataset.help!]),
    ['Tab', 'Go to the next control or list'],
    ['↑ ↓', 'Move within a list; also Home and End'],
    ['Esc', 'Leave a text field, or close this'],
  ];
  const toggle = el('input', { type: 'checkbox' });
  toggle.checked = shortcutsAreOn;
  toggle.addEventListener('change', () => (shortcutsAreOn = toggle.checked));
  showDialog(
    'Keyboard',
    [],
    el('dl', {}, ...keys.map(([key, help]) => el('div', {}, el('dt', {}, el('kbd', {}, key)), el('dd', {}, help)))),
    el('label', {}, toggle, ' Single keys are shortcuts'),
  );
}

/** Gives the row that a key moves a list's cursor to, or undefined if the key does not move it. */
export function moved(key: string, from: number, count: number): number | undefined {
  const steps: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: 10,
    PageUp: -10,
    End: count,
    Home: -count,
  };
  const step = steps[key];
  return step === undefined ? undefined : Math.max(0, Math.min(count - 1, from + step));
}

/**
 * Sets up a roving tabindex, in which Tab stops at one item of a list and the arrow keys move among them. It returns a
 * function to call when the items have changed.
 */
export function rovingTabindex(list: HTMLElement, selector: string): () => void {
  let current: HTMLElement | undefined;
  const items = () => [...list.querySelectorAll<HTMLElement>(selector)];
  const controlsOf = (item: HTMLElement) => {
    const inner = [...item.querySelectorAll<HTMLElement>('button, input')];
    return inner.length > 0 ? inner : [item];
  };
  const refresh = () => {
    const all = items();
    if (!current || !all.includes(current)) current = all[0];
    for (const item of all) for (const control of controlsOf(item)) control.tabIndex = item === current ? 0 : -1;
  };
  list.addEventListener('focusin', ({ target }) => {
    current = (target as HTMLElement).closest<HTMLElement>(selector) ?? current;
    refresh();
  });
  list.addEventListener('keydown', (event) => {
    const isTyping = event.target instanceof HTMLInputElement;
    if (!current || (isTyping && event.key !== 'ArrowUp' && event.key !== 'ArrowDown')) return;
    const all = items();
    const key = event.key.replace('Right', 'Down').replace('Left', 'Up');
    const next = all[moved(key, all.indexOf(current), all.length) ?? -1];
    if (!next) return;
    event.preventDefault();
    controlsOf(next)[0]!.focus();
  });
  return refresh;
}
