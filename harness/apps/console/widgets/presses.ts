// Screens every press of a button, whether by pointer, key or a form's Enter.
import { notify } from './notice.ts';

/**
 * A disabled button says why it does nothing. The second click of a double click is dropped, since it would repeat or
 * undo the first, or land on what the first has brought up.
 */
export function screenPresses(): void {
  const screen = (event: MouseEvent) => {
    const pressed = event.target instanceof Element ? event.target.closest('button') : null;
    if (!pressed) return;
    const isSecond = event.detail > 1 && !('repeats' in pressed.dataset);
    const { refusal } = pressed.dataset;
    if (!isSecond && !refusal) return;
    event.preventDefault();
    event.stopPropagation();
    if (refusal && !isSecond) notify(refusal, 'refused');
  };
  document.addEventListener('click', screen, { capture: true });
}
