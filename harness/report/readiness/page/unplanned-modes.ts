// Renders the page's list of the declared failure modes that no campaign tries.
import type { Readiness, UnplannedMode } from '../../../analysis/readiness/readiness.ts';
import { countOf, grouped } from '../../../core/words.ts';
import type { Content } from '../../markup.ts';
import { badge, firstOf, html, note, place, section, table } from './parts.ts';

/** A large plant with no campaign has more modes than a page should hold. */
const MAX_ROWS = 2000;

export function unplannedModes({ unplannedModes: modes }: Readiness): Content {
  if (modes.length === 0) return false;
  const rowOf = ({ plant, name, words, text, inPart, at }: UnplannedMode) => [
    plant,
    html('code', `<${name}>`),
    [words, inPart && [' ', badge('warn', 'tried in part')]],
    html('code', text),
    place(at),
  ];
  return section(
    'unplanned-modes',
    'Failure modes in no campaign',
    countOf(modes.length, 'mode'),
    note('The models and the databank declare these, and the decision says nothing of them.'),
    firstOf(modes.slice(0, MAX_ROWS), 12, (some) =>
      table('modes', ['Plant', 'Variable', 'Mode', 'Failure', 'Declared at'], some.map(rowOf)),
    ),
    modes.length > MAX_ROWS && note(`readiness.json has the other ${grouped(modes.length - MAX_ROWS)}.`),
  );
}
