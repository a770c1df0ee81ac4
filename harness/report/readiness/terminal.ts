// Renders a night's summary for a terminal.
import { describeLocation } from '../../core/location.ts';
import { countOf } from '../../core/words.ts';
import { printable, type Colors } from '../terminal/colors.ts';
import { capitalised, groupReasons, headlineOf } from './headline.ts';
import type { Place, Readiness, Reason } from '../../analysis/readiness/readiness.ts';

const SHOWN = 10;

/** Gives the paragraphs of the summary. The decision is last, so that it stays on the screen. */
export function formatReadiness(readiness: Readiness, { bold, dim, green, red }: Colors): string[] {
  const { decision, changes, notes, cautions, warnings, unplannedModes } = readiness;
  const line = (text: string, at: Place | null) =>
    `  ${printable(text)}${at ? dim(printable(`  ${describeLocation(at)}`)) : ''}`;
  const lines = ({ subject, message, details, at }: Reason) => [
    line(subject ? `${subject}: ${message}` : message, at),
    ...details.slice(0, 3).map((detail) => dim(`    ${printable(detail)}`)),
  ];
  const some = <Item>(heading: string, items: readonly Item[], show: (item: Item) => string[]) =>
    items.length === 0
      ? ''
      : [
          bold(capitalised(heading)),
          ...items.slice(0, SHOWN).flatMap(show),
          ...(items.length > SHOWN ? [`  and ${items.length - SHOWN} more`] : []),
        ].join('\n');
  return [
    some(countOf(warnings.length, 'warning'), warnings, ({ message, at }) => [line(message, at)]),
    ...groupReasons(readiness).map(({ heading, reasons }) => some(heading, reasons, lines)),
    printable(notes.join('\n')),
    unplannedModes.length > 0
      ? `In no campaign: ${countOf(unplannedModes.length, 'declared failure mode')}. The page has the list.`
      : '',
    changes.length > 0 ? `Since the last night: ${changes.map(({ what }) => what).join(', ')}.` : '',
    some('Read before you sign', cautions, ({ message, at }) => [line(message, at)]),
    `${bold((decision === 'GO' ? green : red)(decision))}  ${headlineOf(readiness)}`,
  ];
}
