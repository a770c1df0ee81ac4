// Renders the page's table of requirements.
import { countOf } from '../../../core/words.ts';
import { element, type Content } from '../../markup.ts';
import type { Readiness, RequirementRow } from '../../../analysis/readiness/readiness.ts';
import { anchorOf, badge, dayOf, fold, html, note, place, section, table, type TestLink } from './parts.ts';

const TONES = { violated: 'bad', unproven: 'bad', accepted: 'warn', met: 'good' } as const;

export function requirements({ requirements }: Readiness, testLink: TestLink): Content {
  const tests = (keys: readonly string[]) =>
    fold(
      countOf(keys.length, 'test'),
      keys.map((key) => html('div', testLink(key))),
    );
  const rowOf = ({ id, text, console, status, gaps, provenBy, trippedBy, lastTripped }: RequirementRow) => [
    element('span', { id: anchorOf(id), class: 'id' }, id),
    badge(TONES[status], status),
    [text ?? '', gaps.map(({ at, lack }) => html('div.note', `${lack} `, place(at)))],
    console ?? '',
    provenBy.length > 0 ? tests(provenBy) : html('span.bad', 'none'),
    trippedBy.length > 0 ? tests(trippedBy) : html('span.note', lastTripped ? `last ${dayOf(lastTripped)}` : 'never'),
  ];
  const rank = ({ status }: RequirementRow) => Object.keys(TONES).indexOf(status);
  const count = (holds: (row: RequirementRow) => boolean) => requirements.filter(holds).length;
  const accepted = count(({ status }) => status === 'accepted');
  if (requirements.length === 0)
    return section(
      'requirements',
      'Requirements',
      '',
      note('None is listed in a requirements.csv, and no statement has a tag.'),
    );
  return section(
    'requirements',
    'Requirements',
    [
      `${count(({ status }) => status === 'met')} of ${requirements.length} met`,
      accepted > 0 && ` · ${accepted} accepted`,
      ` · ${count(({ lastTripped }) => !lastTripped)} never tripped`,
    ],
    note('A check that no test has ever tripped has held, but has not been shown to be able to fail.'),
    table(
      'requirements',
      ['Id', '', 'Requirement', 'Console', 'Evidence from', 'Tripped by'],
      requirements.toSorted((a, b) => rank(a) - rank(b)).map(rowOf),
    ),
  );
}
