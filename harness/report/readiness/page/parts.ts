// The pieces of HTML that the sections of the readiness page share.
import { describeLocation } from '../../../core/location.ts';
import { element, html, type Content, type Markup } from '../../markup.ts';
import { nameIn } from '../../../analysis/readiness/evidence.ts';
import type { Decision, Place, Readiness, TestRow } from '../../../analysis/readiness/readiness.ts';

export type Tone = 'good' | 'bad' | 'warn' | 'plain';

export { html };

export const link = (href: string, ...content: Content[]) => element('a', { href }, content);
export const badge = (tone: Tone, text: string) => html(`span.badge.${tone}`, text);
export const toneOf = (decision: Decision): Tone => (decision === 'GO' ? 'good' : 'bad');
export const place = (at: Place) => html('span.place', describeLocation(at));
export const note = (...content: Content[]) => html('p.note', content);
export const dayOf = (moment: string) => moment.slice(0, 10);
export const momentOf = (moment: string) => `${dayOf(moment)} ${moment.slice(11, 16)} UTC`;
export const anchorOf = (requirement: string) => `requirement-${encodeURIComponent(requirement)}`;
export const requirementLink = (id: string) => element('a', { href: `#${anchorOf(id)}`, class: 'id' }, id);

export function joined(items: readonly Content[], separator = ', '): Content {
  return items.map((item, index) => [index > 0 && separator, item]);
}

export function section(id: string, title: string, aside: Content, ...content: Content[]): Markup {
  return element('section', { id }, html('header', html('h2', title), html('span.aside', aside)), content);
}

export function fold(summary: Content, ...content: Content[]): Markup {
  return html('details', html('summary', summary), content);
}

/** A fold that is printed open by any browser. Its content stands after it, where a style sheet can reach it. */
export function printedFold(summary: Content, ...content: Content[]): Content {
  return [html('details.printed', html('summary', summary)), html('div', content)];
}

/** The first `count` of a list, and the rest behind a click. */
export function firstOf<Item>(
  items: readonly Item[],
  count: number,
  show: (some: readonly Item[]) => Content,
): Content {
  if (items.length <= count + 1) return show(items);
  return [show(items.slice(0, count)), fold(`and ${items.length - count} more`, show(items.slice(count)))];
}

/** A heading that starts with `>` is of a column of numbers. */
export function table(name: string, headings: readonly string[], rows: readonly (readonly Content[])[]): Markup {
  const titles = headings.map((heading) => heading.replace(/^>/, ''));
  // A narrow screen shows no row of headings, so each cell carries its own.
  const cell = (tag: 'th' | 'td', content: Content, column: number) =>
    element(
      tag,
      {
        class: headings[column]?.startsWith('>') ? 'number' : undefined,
        'data-heading': (tag === 'td' && titles[column]) || undefined,
      },
      content,
    );
  return html(
    'div.scroll',
    html(
      `table.${name}`,
      html(
        'thead',
        html(
          'tr',
          titles.map((title, column) => cell('th', title, column)),
        ),
      ),
      html(
        'tbody',
        rows.map((row) =>
          html(
            'tr',
            row.map((content, column) => cell('td', content, column)),
          ),
        ),
      ),
    ),
  );
}

/** Names a test by its key, with a link to its steps and plots if it has any. */
export type TestLink = (key: string) => Content;

export function testLinker({ tests }: Readiness): TestLink {
  const byKey = new Map<string, TestRow>(tests.map((test) => [test.key, test]));
  return (key) => {
    const test = byKey.get(key);
    return test?.link ? link(test.link, test.name) : (test?.name ?? nameIn(key));
  };
}
