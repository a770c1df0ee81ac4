// Renders what only the printed page has: the lines to sign a GO on, and a footer that ties each sheet to its night.
import type { Readiness } from '../../../analysis/readiness/readiness.ts';
import type { Content } from '../../markup.ts';
import { html, momentOf, note, section, table } from './parts.ts';

export function signatures({ decision, poll, certified }: Readiness): Content {
  if (decision !== 'GO') return false;
  const signers = [...poll.flatMap(({ console }) => console ?? []), 'Test director'];
  return section(
    'signatures',
    'Signatures',
    `GO of ${momentOf(certified.started)}`,
    note('For the sources whose SHA-256 is ', html('code', certified.sourcesHash), ', and no others.'),
    table(
      'signatures',
      ['For', 'Name', 'Signature', 'Date'],
      signers.map((signer) => [signer, '', '', '']),
    ),
  );
}

/** It has no text of the user's, which a style sheet could not keep as text. */
export function pageFooter({ decision, certified }: Readiness): Content {
  const night = `${decision} · ${momentOf(certified.started)} · sources ${certified.sourcesHash.slice(0, 16)}`;
  const font = 'font: 8pt sans-serif;';
  return html('style', {
    markup: `@page { @bottom-left { content: "${night}"; ${font} } @bottom-right { content: "Page " counter(page) " of " counter(pages); ${font} } }`,
  });
}
