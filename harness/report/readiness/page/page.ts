// Renders the readiness page from its sections.
import { element } from '../../markup.ts';
import type { Readiness } from '../../../analysis/readiness/readiness.ts';
import { cases } from './cases.ts';
import { faultMaps } from './fault-map.ts';
import { findings } from './findings.ts';
import { margins } from './margins.ts';
import { dayOf, html, testLinker } from './parts.ts';
import { certificate, coverage, mutants, tests } from './record.ts';
import { requirements } from './requirements.ts';
import { fmea, faultTrees, SAFETY_STYLE } from './safety.ts';
import { pageFooter, signatures } from './signatures.ts';
import { STYLE } from './style.ts';
import { unplannedModes } from './unplanned-modes.ts';
import { acceptedRisks, banner, cautions, changes, poll, reasons } from './verdict.ts';
import { aftermaths, warnings } from './warnings.ts';

const HEAD = `<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,"><style>${STYLE}${SAFETY_STYLE}</style>`;

/** The page is one file, and has no script. */
export function formatPage(readiness: Readiness): string {
  const { decision, title, certified } = readiness;
  const testLink = testLinker(readiness);
  const why = reasons(readiness, testLink);
  const page = element(
    'html',
    { lang: 'en' },
    html(
      'head',
      { markup: HEAD },
      pageFooter(readiness),
      html('title', `${decision} · ${title} · ${dayOf(certified.started)}`),
    ),
    html(
      'body',
      banner(readiness),
      cautions(readiness),
      html(
        'main',
        why ? html('div.pair', why, changes(readiness)) : changes(readiness),
        acceptedRisks(readiness, testLink),
        poll(readiness),
        [
          warnings,
          aftermaths,
          margins,
          cases,
          findings,
          faultMaps,
          unplannedModes,
          faultTrees,
          fmea,
          coverage,
          mutants,
          requirements,
          tests,
          certificate,
          signatures,
        ].map((part) => part(readiness, testLink)),
      ),
    ),
  );
  return `<!doctype html>\n${page.markup}\n`;
}
