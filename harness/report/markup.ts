// Builds XML and HTML, and escapes all text that goes into it.
/** XML or HTML that is safe to write out as it is. A plain string never is: `element` escapes it. */
export interface Markup {
  readonly markup: string;
}

export type Content = Markup | string | false | undefined | readonly Content[];
export type Attributes = Readonly<Record<string, string | number | undefined>>;

const ENTITIES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};

/** XML has no way to write these, not even as entities. */
const UNWRITABLE = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

export function escapeMarkup(text: string): string {
  return text.replace(UNWRITABLE, '\ufffd').replace(/[&<>"']/g, (character) => ENTITIES[character] ?? character);
}

export function element(name: string, attributes: Attributes, ...content: Content[]): Markup {
  const written = Object.entries(attributes).map(([key, value]) => {
    if (value === undefined) return '';
    return ` ${key}="${typeof value === 'number' ? Math.round(value * 100) / 100 : escapeMarkup(value)}"`;
  });
  return { markup: `<${name}${written.join('')}>${render(content)}</${name}>` };
}

/** `html('p.note', ...)` is a `<p class="note">`. */
export function html(selector: string, ...content: Content[]): Markup {
  const [name, ...classes] = selector.split('.');
  return element(name!, { class: classes.join(' ') || undefined }, content);
}

function render(content: Content): string {
  if (!content) return '';
  if (typeof content === 'string') return escapeMarkup(content);
  return 'markup' in content ? content.markup : content.map(render).join('');
}
