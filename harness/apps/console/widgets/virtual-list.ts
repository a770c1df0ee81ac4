// Shows a virtual list of any length, in which only the visible rows are elements.
import { el, setAttribute, type Attributes } from './dom.ts';
import { moved } from './keyboard.ts';

const ROW_PIXELS = 21;
const SPARE_ROWS = 8;
let lists = 0;

export class VirtualList {
  readonly element: HTMLElement;
  readonly #sheet = el('div', { role: 'presentation' });
  readonly #id = `list-${++lists}`;
  readonly #row: (index: number) => HTMLElement;
  #count = 0;
  #cursor = 0;

  constructor(attributes: Attributes, row: (index: number) => HTMLElement, choose: (index: number) => void) {
    this.#row = row;
    this.element = el('div', { class: 'long-list', role: 'listbox', tabindex: 0, ...attributes }, this.#sheet);
    this.element.addEventListener('scroll', () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.element);
    // Rows are replaced as values change, so a click could end on another element than it began on.
    this.#sheet.addEventListener('pointerdown', (event) => {
      const index = Math.floor((event.clientY - this.#sheet.getBoundingClientRect().top) / ROW_PIXELS);
      if (event.button !== 0 || index >= this.#count) return;
      this.#cursor = index;
      choose(index);
      requestAnimationFrame(() => this.draw());
    });
    this.element.addEventListener('keydown', (event) => {
      const next = moved(event.key, this.#cursor, this.#count);
      if (next !== undefined) this.reveal(next);
      else if (event.key !== 'Enter' && event.key !== ' ') return;
      else if (this.#count > 0) choose(this.#cursor);
      event.preventDefault();
    });
  }

  setCount(count: number): void {
    this.#count = count;
    this.#cursor = Math.max(0, Math.min(this.#cursor, count - 1));
    this.#sheet.style.height = `${count * ROW_PIXELS}px`;
    this.draw();
  }

  /** Puts the cursor on a row, and scrolls that row into view. */
  reveal(index: number): void {
    const { scrollTop, clientHeight } = this.element;
    const top = index * ROW_PIXELS;
    this.#cursor = index;
    if (top < scrollTop || top + ROW_PIXELS > scrollTop + clientHeight) this.element.scrollTop = top - clientHeight / 3;
    this.draw();
  }

  draw(): void {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW_PIXELS) - SPARE_ROWS);
    const end = Math.min(this.#count, Math.ceil((scrollTop + clientHeight) / ROW_PIXELS) + SPARE_ROWS);
    const rows = Array.from({ length: Math.max(0, end - first) }, (_, offset) => this.#placed(first + offset));
    const shown = this.#sheet.children;
    if (shown.length !== rows.length) this.#sheet.replaceChildren(...rows);
    else for (const [at, row] of rows.entries()) if (!row.isEqualNode(shown[at]!)) shown[at]!.replaceWith(row);
    setAttribute(this.element, 'aria-activedescendant', `${this.#id}-${this.#cursor}`);
  }

  #placed(index: number): HTMLElement {
    const row = this.#row(index);
    row.id = `${this.#id}-${index}`;
    row.role = 'option';
    row.ariaSelected = String(index === this.#cursor);
    row.ariaPosInSet = String(index + 1);
    row.ariaSetSize = String(this.#count);
    row.style.top = `${index * ROW_PIXELS}px`;
    row.style.height = row.style.lineHeight = `${ROW_PIXELS}px`;
    return row;
  }
}
