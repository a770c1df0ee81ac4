// Renders the page's section on findings.
import { replayFileName } from '../../../campaign/replay.ts';
import { element, type Content } from '../../markup.ts';
import { isOpen, type FindingRow, type Readiness } from '../../../analysis/readiness/readiness.ts';
import {
  badge,
  dayOf,
  firstOf,
  fold,
  html,
  note,
  place,
  requirementLink,
  section,
  table,
  type TestLink,
} from './parts.ts';

const STATUSES = ['new', 'known', 'check-edited', 'fixed', 'withdrawn'] as const;

const TONES = { new: 'bad', known: 'bad', 'check-edited': 'warn', fixed: 'good', withdrawn: 'plain' } as const;

export function findings({ findings, campaigns }: Readiness, testLink: TestLink): Content {
  const rank = (finding: FindingRow) =>
    STATUSES.indexOf(finding.status) + (isOpen(finding) && finding.accepted === null ? -2 : 0);
  const rowOf = (finding: FindingRow) => {
    const { id, status, remark, accepted, verdict, reason, tags, at, statements, replay, test, firstSeen } = finding;
    const tone = accepted === null ? TONES[status] : 'warn';
    return [
      [badge(tone, status.replace('-', ' ')), accepted !== null && html('div.note', 'accepted'), html('div.place', id)],
      [
        html('strong', verdict.toUpperCase()),
        ` ${reason}`,
        html(
          'div',
          tags.map((id) => [requirementLink(id), ' ']),
          place(at),
        ),
        remark !== null && html('div.note', remark),
      ],
      [
        statements.map((each) => html('div', html('code', each))),
        fold('Replay', html('pre', replay), download(replay)),
      ],
      [
        testLink(test),
        html(
          'div.note',
          `since ${dayOf(firstSeen)}${isOpen(finding) && !finding.foundTonight ? ', from its replay' : ''}`,
        ),
      ],
    ];
  };
  const counts = STATUSES.map((status) => [findings.filter((each) => each.status === status).length, status] as const);
  return section(
    'findings',
    'Findings',
    counts.flatMap(([count, status]) => (count > 0 ? `${count} ${status.replace('-', ' ')}` : [])).join(' · '),
    findings.length > 0
      ? firstOf(
          findings.toSorted((a, b) => rank(a) - rank(b)),
          12,
          (some) => table('findings', ['', 'Ends in', 'Caused by', 'Campaign'], some.map(rowOf)),
        )
      : note(
          campaigns.length > 0
            ? 'None. A campaign says nothing of what lies between the cells that it decided.'
            : 'No campaign ran.',
        ),
  );
}

function download(replay: string): Content {
  const name = replayFileName(replay);
  const href = `data:application/octet-stream;base64,${Buffer.from(replay).toString('base64')}`;
  return element('a', { href, download: name }, `Save as ${name}`);
}
