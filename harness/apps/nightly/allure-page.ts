// Edits the page that Allure writes, to make it self-contained and small. The edits rest on its template, which is why
// Allure's version is fixed.
import { createHash } from 'node:crypto';
import { extname } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Attachment } from 'allure-js-commons';

const ANALYTICS = /<script async src="https:\/\/www\.googletagmanager\.com[^>]*><\/script>\s*<script>[^]*?<\/script>/;
const OWN_CONTENT_ONLY = `<meta http-equiv="Content-Security-Policy" content="default-src data: blob: 'unsafe-inline' 'unsafe-eval'">`;

/** The application starts before its data is parsed, and would look for files if it did not know that data is coming. */
const DATA_IS_INLINE = '<script>window.allureReportData = {};</script>';

export function selfContained(html: string): string {
  return html.replace(ANALYTICS, '').replace('<meta charset="utf-8">', `$&${OWN_CONTENT_ONLY}${DATA_IS_INLINE}`);
}

const MAX_FILE_NAME = 120;

/** Allure downloads an attachment under a digest, through a link that it makes and clicks. This gives it its own name. */
export function nameDownloads(html: string, attachments: readonly Attachment[]): string {
  const names = attachments.map(({ name, source }) => {
    // No markup survives this, so the names can stand in a script.
    const stem = name
      .replace(/[^\w.]+/g, '-')
      .replace(/^[-.]+|-$/g, '')
      .slice(0, MAX_FILE_NAME);
    const digest = createHash('md5').update(source).digest('hex');
    return [digest + extname(source), stem.endsWith('.goal') ? stem : stem + extname(source)];
  });
  const script = `<script>{
    const names = new Map(${JSON.stringify(names)});
    HTMLAnchorElement.prototype.click = function () {
      if (names.has(this.download)) this.download = names.get(this.download);
      HTMLElement.prototype.click.call(this);
    };
  }</script>`;
  return html.replace('</head>', () => `${script}</head>`);
}

const DATA_START = 'Promise.allSettled([d(';
const DATA_END = ')])';

/** Allure's data is a list of calls, `d(name, content)`, and its page waits for them. Every test repeats the count's steps, so it packs well. */
export function packData(html: string): string {
  const start = html.lastIndexOf(DATA_START);
  const end = html.indexOf(DATA_END, start);
  if (start < 0 || end < 0) return html;
  const pairs = `[[${html.slice(start + DATA_START.length, end).replaceAll('"),d("', '"],["')}]]`;
  const unpacking = `fetch("data:;base64,${gzipSync(pairs).toString('base64')}")
    .then((packed) => new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).json())
    .then((pairs) => pairs.forEach((pair) => d(...pair)))`;
  return html.slice(0, start) + unpacking + html.slice(end + DATA_END.length);
}
