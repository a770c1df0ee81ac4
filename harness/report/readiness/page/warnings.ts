// Renders the page's sections on warnings and on shortened aftermaths.
import { countOf } from '../../../core/words.ts';
import type { Content } from '../../markup.ts';
import { formatElapsed } from '../../../analysis/wording.ts';
import type { Readiness } from '../../../analysis/readiness/readiness.ts';
import { firstOf, fold, html, note, place, section, table, type TestLink } from './parts.ts';

export function warnings({ warnings }: Readiness, testLink: TestLink): Content {
  const testsOf = (keys: readonly string[]) => {
    const links = keys.map((key) => html('div', testLink(key)));
    return keys.length > 2 ? fold(countOf(keys.length, 'test'), links) : links;
  };
  return (
    warnings.length > 0 &&
    section(
      'warnings',
      'Warnings',
      `${countOf(warnings.length, 'warning')}, of the sources and of the runs`,
      firstOf(warnings, 10, (some) =>
        table(
          'warnings',
          ['Where', 'Warning', 'Tests'],
          some.map(({ code, message, hint, at, tests }) => [
            [place(at), html('div.note', code)],
            [message, html('div.note', hint)],
            testsOf(tests),
          ]),
        ),
      ),
    )
  );
}

export function aftermaths({ tests }: Readiness, testLink: TestLink): Content {
  const rows = tests.flatMap(({ key, at, aftermath, stop }) => {
    if (stop) return [[testLink(key), place(stop.at), stop.text]];
    return aftermath === null ? [] : [[testLink(key), place(at), formatElapsed(aftermath)]];
  });
  return (
    rows.length > 0 &&
    section(
      'aftermaths',
      'Stated aftermaths',
      countOf(rows.length, 'test'),
      note(
        'These tests say how long the plant is judged after their procedure has ended, or stop the run, which leaves no aftermath if that cuts a procedure short. What comes later is not seen.',
      ),
      table('aftermaths', ['Test', 'Where', '>Aftermath'], rows),
    )
  );
}
