// Renders the page's first screen: the decision, its reasons, what changed, the accepted risks and the poll.
import { countOf } from '../../../core/words.ts';
import { element, type Content } from '../../markup.ts';
import { shorten } from '../../../analysis/wording.ts';
import { capitalised, groupReasons, headlineOf } from '../headline.ts';
import type { Change, PollRow, Readiness, Reason } from '../../../analysis/readiness/readiness.ts';
import {
  anchorOf,
  firstOf,
  html,
  joined,
  link,
  momentOf,
  note,
  place,
  requirementLink,
  section,
  table,
  toneOf,
  type TestLink,
} from './parts.ts';

const NIGHTS_SHOWN = 21;
const CHANGE_TONES = { worse: 'bad', better: 'good', neutral: 'plain' } as const;

export function banner(readiness: Readiness): Content {
  const { decision, title, certified, nights, allure } = readiness;
  const shown = [...nights, { started: certified.started, decision }].slice(-NIGHTS_SHOWN);
  const { commit } = certified;
  return html(
    `header.banner.${toneOf(decision)}`,
    html('h1', decision),
    html(
      'div.grounds',
      html('p.kicker', `Launch readiness · ${title}`),
      html('p.headline', headlineOf(readiness)),
      html(
        'p.when',
        joined(
          [
            element('time', { datetime: certified.started }, momentOf(certified.started)),
            ...(commit ? [`commit ${commit.id.slice(0, 8)}${commit.modified ? ', modified' : ''}`] : []),
            ...(allure ? [link(allure, 'Allure report')] : []),
          ],
          ' · ',
        ),
      ),
    ),
    shown.length > 1 &&
      html(
        'div.nights',
        html(
          'div',
          shown.map((night) =>
            element('i', { class: toneOf(night.decision), title: `${momentOf(night.started)}: ${night.decision}` }),
          ),
        ),
        `${shown.filter((night) => night.decision === 'GO').length} of the last ${shown.length} nights GO`,
      ),
  );
}

export function cautions({ cautions }: Readiness): Content {
  const list = (some: Readiness['cautions']) =>
    html(
      'ul',
      some.map(({ message, at }) => html('li', message, at !== null && [' ', place(at)])),
    );
  return (
    cautions.length > 0 &&
    element('section', { id: 'cautions' }, html('h2', 'Read before you sign'), firstOf(cautions, 5, list))
  );
}

export function reasons(readiness: Readiness, testLink: TestLink): Content {
  const item = ({ code, subject, message, details, at, test, requirements }: Reason) =>
    html(
      'li',
      html(
        'p.subject',
        test ? testLink(test) : code.startsWith('requirement-') ? requirementLink(subject ?? '') : (subject ?? ''),
        test !== null && requirements.map((id) => [' ', requirementLink(id)]),
        at !== null && [' ', place(at)],
      ),
      html('p', message),
      details.slice(0, 3).map((detail) => html('p.detail', detail)),
      details.length > 3 && html('p.detail', `and ${details.length - 3} more`),
    );
  const groups = groupReasons(readiness).map(({ heading, reasons }) => [
    html('h3', capitalised(heading)),
    firstOf(reasons, 3, (some) => html('ul.reasons', some.map(item))),
  ]);
  return groups.length > 0 && section('reasons', 'Why it is NO-GO', '', groups);
}

export function changes({ changes, nights, decision, notes }: Readiness): Content {
  const last = nights.at(-1);
  const item = ({ tone, what, items }: Change) =>
    html(
      `li.${CHANGE_TONES[tone]}`,
      html('strong', what),
      html(
        'div.items',
        firstOf(items, 2, (some) => some.map((each) => html('p', each))),
      ),
    );
  return section(
    'changes',
    'Overnight',
    last && `since ${momentOf(last.started)}`,
    last &&
      last.decision !== decision &&
      html(`p.turn.${toneOf(decision)}`, `${last.decision} has become ${decision}.`),
    changes.length > 0
      ? html('ul.changes', changes.map(item))
      : note(last ? 'No test, finding, thin margin or source has changed.' : 'This is the first night on record.'),
    notes.map((text) => html('p.caution', text)),
  );
}

export function acceptedRisks({ acceptedRisks: risks }: Readiness, testLink: TestLink): Content {
  const rows = risks.map(({ variables, tag, reason, test, at, findings }) => [
    html('code', variables.join(' + ')),
    requirementLink(tag),
    reason,
    [testLink(test), html('div', place(at))],
    findings > 0 ? countOf(findings, 'finding') : 'not found',
  ]);
  return section(
    'risks',
    'Accepted risks',
    risks.length > 0 && 'as the campaigns record them',
    risks.length > 0
      ? table('risks', ['If these fail', 'Violates', 'Accepted because', 'Campaign', 'Open'], rows)
      : note('None.'),
  );
}

export function poll({ poll, decision, reasons }: Readiness): Content {
  const hasConsoles = poll.some(({ console }) => console !== null);
  const tile = (href: string, name: string, call: Readiness['decision'], detail: string) =>
    element(
      'a',
      { href, class: `tile ${toneOf(call)}` },
      html('span.console', name),
      html('strong', call),
      html('span', detail),
    );
  const tileOf = ({ console, decision, requirements, open, accepted }: PollRow) =>
    tile(
      open[0] === undefined ? '#requirements' : `#${anchorOf(open[0])}`,
      console ?? (hasConsoles ? 'Other requirements' : 'Requirements'),
      decision,
      open.length > 0
        ? `${shorten(open[0]!, 16)}${open.length > 1 ? ` and ${open.length - 1} more` : ''}`
        : `${requirements - accepted.length} of ${requirements} met${accepted.length > 0 ? `, ${accepted.length} accepted` : ''}`,
    );
  // The poll must never read all GO on a night that is not.
  const others = reasons.filter(({ requirements }) => requirements.length === 0).length;
  return section(
    'poll',
    'GO/NO-GO poll',
    hasConsoles && "by the requirements' consoles",
    html(
      'div.poll',
      poll.map(tileOf),
      tile(
        decision === 'GO' ? '#tests' : '#reasons',
        'All else',
        others > 0 ? 'NO-GO' : 'GO',
        others > 0 ? countOf(others, 'reason') : 'nothing open',
      ),
    ),
  );
}
