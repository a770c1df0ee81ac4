// What the checklist and the as-run log share: the page, its style, the title block and the lines to sign.
import type { Identity } from '../../analysis/paper/identity.ts';
import type { Clause, Phrase, Piece } from '../../analysis/paper/phrases.ts';
import { shorten } from '../../analysis/wording.ts';
import { element, html, type Content, type Markup } from '../markup.ts';

/** It is meant for a monochrome printer, so no meaning rests on a tint. */
const STYLE = `
* { box-sizing: border-box; margin: 0; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body { max-width: 200mm; margin: 0 auto; padding: 12mm 6mm; color: #111; background: #fff; overflow-wrap: anywhere;
  font: 9.5pt/1.35 'Helvetica Neue', Arial, 'Liberation Sans', sans-serif; font-variant-numeric: tabular-nums; }
code { font: 0.86em ui-monospace, Menlo, Consolas, 'Liberation Mono', monospace; }
.name, .aside, .comment { color: #555; } .aside { font-size: 8pt; font-weight: 400; } .comment { font-style: italic; }
.kind { font-size: 9pt; font-weight: 700; letter-spacing: .12em; text-transform: uppercase; }
h1 { margin: 1mm 0 3mm; padding-bottom: 2mm; border-bottom: 2pt solid; font-size: 20pt; line-height: 1.15; }
h2 { display: flex; justify-content: space-between; align-items: baseline; gap: 6mm; margin: 7mm 0 1.5mm; padding-bottom: 1mm; border-bottom: 1pt solid; font-size: 11.5pt; }
h2, h2 + p, h2 + p + p, h2 + p + p + p { break-after: avoid; } p { margin: 1mm 0; } ul { padding-left: 5mm; } a { color: inherit; text-decoration: none; }
dl { display: grid; grid-template-columns: 26mm minmax(0, 1fr); gap: .8mm 0; } dt { color: #555; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; } tr { break-inside: avoid; }
th { font-size: 7.5pt; text-align: left; text-transform: uppercase; letter-spacing: .04em; color: #555; }
th, td { padding: 1.1mm 2mm 1.1mm 0; border-bottom: .5pt solid #bbb; vertical-align: top; }
.signatures { margin-top: 3mm; break-inside: avoid; } .signatures td { height: 11mm; vertical-align: bottom; border-bottom: .75pt solid #111; }
.signatures th { border: 0; } .signatures tr > :first-child { width: 36mm; border: 0; } .signatures tr > :last-child { width: 30mm; }
.signatures table { border-collapse: separate; border-spacing: 4mm 0; margin-left: -4mm; }
.value { display: inline-block; } .tag { font-size: 8pt; white-space: nowrap; }
@media print { body { max-width: none; padding: 0; } }
`;

const HEAD = `<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">`;

/** Every character that could end a string, a rule or the style sheet is written as its number. */
const cssText = (text: string) =>
  `"${text.replace(/[^\w .,-]/gu, (mark) => `\\${mark.codePointAt(0)!.toString(16)} `)}"`;

/** The page is one file, with no script. Each printed sheet names the procedure and its sources, and is numbered. */
export function formatPaper(kind: string, identity: Identity, style: string, ...content: Content[]): string {
  const { title, revision, sourcesHash } = identity;
  const footer = [
    shorten(title, 60),
    kind,
    revision && `revision ${shorten(revision, 20)}`,
    `sources ${sourcesHash.slice(0, 12)}`,
  ];
  const margins = `@page { margin: 14mm 14mm 16mm; font: 7.5pt Arial, 'Liberation Sans', sans-serif;
  @bottom-left { content: ${cssText(footer.filter(Boolean).join(' · '))}; }
  @bottom-right { content: "Page " counter(page) " of " counter(pages); } }`;
  const head = html(
    'head',
    { markup: `${HEAD}<style>${STYLE}${style}${margins}</style>` },
    html('title', `${title} · ${kind}`),
  );
  const body = html('body', html('p.kind', kind), html('h1', title), content);
  return `<!doctype html>\n${element('html', { lang: 'en' }, head, body).markup}\n`;
}

export function factsOf(identity: Identity, own: readonly (readonly [string, Content])[] = []): Markup {
  const { file, revision, revisions, plant, sourcesHash, harness } = identity;
  const performed = revisions.map(([program, stated]) => `; ${program}: ${stated}`).join('');
  const facts = [
    ...own,
    ['Revision', `${revision ?? 'none stated'}${performed}`],
    ['File', file],
    ['Plant', plant ?? 'not stated'],
    ['Sources', html('code', `SHA-256 ${sourcesHash}`)],
    ['Written by', `goal-harness ${harness}`],
  ] as const;
  return html(
    'dl',
    facts.map(([name, value]) => [html('dt', name), html('dd', value)]),
  );
}

export function signatures(statement: string, roles: readonly string[]): Markup {
  const heading = html(
    'tr',
    ['', 'Name', 'Signature', 'Date'].map((words) => html('th', words)),
  );
  const rows = roles.map((role) =>
    html(
      'tr',
      [role, '', '', ''].map((words) => html('td', words)),
    ),
  );
  return html('div.signatures', html('p', statement), html('table', heading, rows));
}

/** Each column is its heading, and its width in millimetres unless it takes what is left. */
export function tableOf(
  columns: readonly (readonly [heading: string, width?: number])[],
  rows: readonly Content[],
): Markup {
  const headings = columns.map(([heading, width]) =>
    element('th', { style: width ? `width:${width}mm` : undefined }, heading),
  );
  return html('table', html('thead', html('tr', headings)), html('tbody', rows));
}

export const rowOf = (...cells: Content[]) =>
  html(
    'tr',
    cells.map((cell) => html('td', cell)),
  );
export const tagsOf = (tags: readonly string[]): Content => tags.map((tag) => [html('span.tag', tag), ' ']);

function pieceOf(piece: Piece): Content {
  if (typeof piece === 'string') return piece;
  if ('value' in piece) return html('b.value', piece.value);
  if ('term' in piece) return html('i', piece.term);
  const { name, description } = piece;
  if (!description) return html('code', name);
  // Unquoted, "yes only if someone is in the cell ... is OFF" would be read as its opposite.
  const isSentence = / (is|are|has|have) /.test(description);
  return [isSentence ? `“${description}”` : description, ' ', html('code.name', `(${name})`)];
}

export const wordsOf = (phrase: Phrase): Content => phrase.map(pieceOf);

export function clauseAsHtml({ phrase, parts }: Clause): Content {
  return [
    wordsOf(phrase),
    parts.length > 0 &&
      html(
        'ul',
        parts.map((part) => html('li', clauseAsHtml(part))),
      ),
  ];
}
