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

/** A press is ignored while the last one awaits its answer, unless the button has `data-repeats`. */
export function button(label: Child, onPress: () => unknown, attributes: Attributes = {}): HTMLButtonElement {
  const element = el('button', { type: 'button', ...attributes }, label);
  const press = 'repeats' in element.dataset ? onPress : oneAtATime(element, onPress);
  element.addEventListener('click', () => void press());
  return element;
}

export function form(attributes: Attributes, onSubmit: () => unknown, ...children: Child[]): HTMLFormElement {
  const element = el('form', attributes, ...children);
  const submit = oneAtATime(element, onSubmit);
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    void submit();
  });
  return element;
}

/**
 * Makes a form of one field. Its text leaves the field as it is sent, so the next entry need not wait for the answer.
 * If `send` says that it was refused, the text comes back to be corrected, unless something else has been typed.
 */
export function entryForm(
  attributes: Attributes,
  field: HTMLInputElement,
  send: (text: string) => Promise<boolean>,
  submitButton: HTMLButtonElement,
): HTMLFormElement {
  const element = el('form', attributes, field, submitButton);
  const submit = async () => {
    const text = field.value;
    field.value = '';
    if ((await send(text)) || field.value !== '') return;
    field.value = text;
    // Someone who is about to type the next entry then types over it.
    field.setSelectionRange(0, text.length);
  };
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    void submit();
  });
  return element;
}

function oneAtATime(control: HTMLElement, work: () => unknown): () => Promise<void> {
  return async () => {
    if (control.ariaBusy === 'true') return;
    control.ariaBusy = 'true';
    try {
      await work();
    } finally {
      control.ariaBusy = null;
    }
  };
}

/** Opens a modal dialog, which is removed when it closes. `tools` stand beside its Close button. */
export function showDialog(title: string, tools: readonly Child[], ...children: Child[]): HTMLDialogElement {
  const close = button('Close', () => dialog.close(), { autofocus: '' });
  const head = el('div', { class: 'line' }, el('h2', {}, title), ...tools, close);
  const dialog = el('dialog', { 'aria-label': title }, head, ...children);
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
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

/**
 * Disables a button with the reason that a press is told, or enables it. Unlike `disabled`, this leaves the keyboard's
 * focus where it is.
 */
export function setRefusal(control: HTMLElement, reason: string | false | undefined): void {
  setAttribute(control, 'aria-disabled', Boolean(reason));
  setAttribute(control, 'data-refusal', reason || '');
}

/** Gives `parent` these children, and keeps the focus if it was in one that stays. */
export function setChildren(parent: Element, children: readonly Element[]): void {
  if (parent.children.length === children.length && children.every((child, at) => parent.children[at] === child))
    return;
  const focused = document.activeElement;
  parent.replaceChildren(...children);
  if (focused instanceof HTMLElement && parent.contains(focused)) focused.focus({ preventScroll: true });
}
