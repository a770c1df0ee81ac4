// Serves the console's files, and refuses requests from other hosts and origins.
import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import { PACKAGE_FOLDER } from '../../../project/package.ts';

const TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

// No segment of these paths can be `..`, and nothing is decoded, so none leads out of its folder.
const SCRIPT =
  /^\/(?:(?:core|apps\/console|apps\/live\/client)(?:\/[\w-]+)+|apps\/live\/(?:protocol|alarm-limits|wording))\.js$/;
const ASSET = /^\/apps\/console(?:\/[\w-]+)+\.(?:html|css|svg|png|woff2)$/;
const UPLOT = /^\/uplot\/(uPlot\.(?:esm\.js|iife\.min\.js|min\.css))$/;

/**
 * Gives the reason to refuse a request, if there is one. A foreign `Host` is a name that someone else has pointed at
 * this machine, and a foreign `Origin` is another site's page.
 */
export function whyForeign({ headers, socket }: IncomingMessage, hostNames: ReadonlySet<string>): string | undefined {
  const host = headers.host?.toLowerCase() ?? '';
  const [, bracketed, bare] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?$/.exec(host) ?? [];
  const name = bracketed ?? bare;
  if (name === undefined || !(hostNames.has(name) || name === socket.localAddress?.replace(/^::ffff:/, '')))
    return 'This server does not go by that host name. goal serve --allow-host NAME adds one.';
  const origin = headers.origin?.toLowerCase();
  const isOwn = origin === undefined || origin === `http://${host}` || origin === `https://${host}`;
  return isOwn ? undefined : 'A page of another origin may not use this server.';
}

export async function serveFile(
  request: IncomingMessage,
  response: ServerResponse,
  hostNames: ReadonlySet<string>,
): Promise<void> {
  const answer = (status: number, body: string | Buffer, type = 'text/plain; charset=utf-8') => {
    response.writeHead(status, {
      'Content-Type': type,
      'Content-Length': Buffer.byteLength(body),
      'Content-Security-Policy': policy(status === 403 ? undefined : request.headers.host),
      'X-Content-Type-Options': 'nosniff',
      'Cross-Origin-Resource-Policy': 'same-origin',
      'Cross-Origin-Opener-Policy': 'same-origin',
      'Referrer-Policy': 'no-referrer',
      'Cache-Control': 'no-cache',
      Allow: 'GET, HEAD',
    });
    response.end(body);
  };
  const refused = whyForeign(request, hostNames);
  if (refused) return answer(403, `${refused}\n`);
  if (request.method !== 'GET' && request.method !== 'HEAD') return answer(405, 'Only GET and HEAD are served.\n');
  const file = fileAt(request.url?.split('?')[0] ?? '');
  const content = file && (await readFile(file).catch(() => undefined));
  return content ? answer(200, content, TYPES[extname(file)]) : answer(404, 'There is no such page.\n');
}

function policy(host: string | undefined): string {
  const allowed = [
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",
    "font-src 'self'",
    `connect-src ws://${host} wss://${host}`,
  ];
  return [
    "default-src 'none'",
    ...(host ? allowed : []),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

function fileAt(path: string): string | undefined {
  if (path === '/') return fileAt('/apps/console/index.html');
  if (SCRIPT.test(path)) return join(PACKAGE_FOLDER, 'dist', path);
  if (ASSET.test(path)) return join(PACKAGE_FOLDER, 'harness', path);
  const uplot = UPLOT.exec(path)?.[1];
  return uplot && join(dirname(createRequire(import.meta.url).resolve('uplot')), uplot);
}
