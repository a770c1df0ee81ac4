// Makes the page's elements. Text is only ever inserted as a text node, so no user's text can become markup.
export type Child = Node | string | false | undefined;
export type Attributes = Readonly<Record<string, string | number | undefined>>;

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) element.setAttribute(name, String(value));
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function button(label: Child, onPress: () => unknown, attributes: Attributes = {}): HTMLButtonElement {
  const element = el('button', { type: 'button', ...attributes }, label);
  element.addEventListener('click', () => void (element.ariaDisabled === 'true' || onPress()));
  return element;
}

export function form(attributes: Attributes, onSubmit: () => unknown, ...children: Child[]): HTMLFormElement {
  const element = el('form', attributes, ...children);
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    onSubmit();
  });
  return element;
}

export function textInput(label: string, attributes: Attributes = {}): HTMLInputElement {
  return el('input', { 'aria-label': label, autocomplete: 'off', spellcheck: 'false', ...attributes });
}

export function option(label: string, value: string | number = label): HTMLOptionElement {
  return el('option', { value }, label);
}

/** Makes a titled region of the page, with `tools` beside its title. */
export function pane(kind: string, title: string, tools: readonly Child[], ...children: Child[]): HTMLElement {
  const head = el('div', { class: 'pane-head' }, el('h2', {}, title), ...tools);
  return el('section', { class: `pane ${kind}`, 'aria-label': title }, head, ...children);
}

/** Writing the same text again would cost a layout, and make a screen reader repeat it. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

export function setAttribute(element: Element, name: string, value: string | number | boolean): void {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

/** Unlike `disabled`, this leaves the keyboard's focus where it is. */
export function setEnabled(control: HTMLElement, isEnabled: boolean): void {
  setAttribute(control, 'aria-disabled', !isEnabled);
}

/** Gives `parent` these children, and keeps the focus if it was in one that stays. */
export function setChildren(parent: Element, children: readonly Element[]): void {
  if (parent.children.length === children.length && children.every((child, at) => parent.children[at] === child))
    return;
  const focused = document.activeElement;
  parent.replaceChildren(...children);
  if (focused instanceof HTMLElement && parent.contains(focused)) focused.focus({ preventScroll: true });
}
