// Renders the as-run log of a run, as a page to sign or as CSV.
import type { AsRun, Row } from '../../analysis/paper/as-run.ts';
import type { Entry } from '../../analysis/paper/entries.ts';
import { textOf } from '../../analysis/paper/phrases.ts';
import { describeMargin, formatElapsed, formatMoment } from '../../analysis/wording.ts';
import { formatClock, formatCountdown } from '../../core/time.ts';
import { countOf, grouped } from '../../core/words.ts';
import { isUntested } from '../../executive/record.ts';
import { csvText } from '../../formats/csv-text.ts';
import { html, type Content } from '../markup.ts';
import { factsOf, formatPaper, rowOf, signatures, tableOf, tagsOf, wordsOf } from './page.ts';

const STYLE = `
.verdict { display: flex; align-items: center; gap: 5mm; margin: 0 0 4mm; padding: 2.5mm 4mm; border: 1.5pt solid; }
.verdict > b { font-size: 20pt; white-space: nowrap; } .verdict.failed { border: 4pt double; }
.log { font-size: 8pt; } .log td { padding-top: .7mm; padding-bottom: .7mm; } .log .aside { font-size: 7pt; } .log .tag { font-size: 7pt; }
.line { display: flex; justify-content: space-between; gap: 4mm; } .line > b { flex: none; max-width: 40%; text-align: right; }
.exception td, .answer-entry td { background: #eee; } .exception td:first-child { box-shadow: inset 2pt 0 #111; padding-left: 1.5mm; }
.log td:nth-child(3) { overflow-wrap: normal; } .sign-off { break-inside: avoid; } .remarks { height: 9mm; border-bottom: .5pt solid #bbb; }
`;

const KINDS: Readonly<Record<Entry['kind'], string>> = {
  command: 'Command',
  check: 'Check',
  answer: 'Answer',
  count: 'Count',
  log: 'Log',
  redline: 'Trigger',
  failure: 'Failure',
  scrub: 'Scrub',
  safing: 'Safing',
};

const EXCEPTIONS_SHOWN = 40;

export function formatAsRun(log: AsRun): string {
  const { outcome, rows, omitted, started } = log;
  const exceptions = rows.filter(({ isException }) => isException);
  const total = (kind: Entry['kind']) =>
    rows.reduce((sum, row) => sum + (row.kind === kind ? 1 + (row.repeats?.count ?? 0) : 0), 0);
  const hasCount = rows.some(({ countdown }) => countdown !== null);
  return formatPaper(
    'As-run log',
    log,
    STYLE,
    verdictOf(log),
    factsOf(log, [
      ['Run against', html('b', log.setting)],
      ['Started', `${started.toISOString().slice(0, 19).replace('T', ' ')} UTC`],
      ['Ended', `at ${formatMoment(outcome)}`],
      [
        'Logged',
        `${countOf(total('command'), 'command')}, ${countOf(total('check'), 'check')} and ${countOf(total('answer'), 'operator step')}`,
      ],
    ]),
    html('h2', 'Exceptions'),
    exceptions.length === 0 &&
      html('p', 'No check failed, no step went unanswered, and no failure or slip was injected.'),
    exceptions.length > 0 && logOf(exceptions.slice(0, EXCEPTIONS_SHOWN), hasCount),
    exceptions.length > EXCEPTIONS_SHOWN &&
      html('p', `The log has ${grouped(exceptions.length - EXCEPTIONS_SHOWN)} more.`),
    notesOf(log).map((words) => html('p', words)),
    hazardsOf(log),
    html('h2', 'Log'),
    html('p.comment', 'Steps are numbered as in the checklist. A check lists the values that were read to decide it.'),
    logOf(rows, hasCount),
    omitted > 0 &&
      html(
        'p',
        html(
          'b',
          `This log is incomplete: ${grouped(omitted)} more entries found no room. A log written as CSV has them all.`,
        ),
      ),
    html(
      'div.sign-off',
      html('h2', 'Sign-off'),
      html('p', 'Remarks:'),
      html('div.remarks'),
      html('div.remarks'),
      signatures(
        `We have reviewed this log. The run ended ${outcome.verdict.toUpperCase()}, and ${outcome.passed ? 'passed' : 'did not pass'}.`,
        ['Test conductor', 'Quality'],
      ),
    ),
  );
}

function verdictOf({ outcome, isCampaign }: AsRun): Content {
  const { verdict, passed, reason, whyNot, expected } = outcome;
  const result = passed
    ? `Passed: it was expected to end ${expected.join(' or ').toUpperCase()}.`
    : `Did not pass. ${whyNot?.message}.`;
  return html(
    passed ? 'div.verdict' : 'div.verdict.failed',
    html('b', isUntested(whyNot) ? 'NOT TESTED' : verdict.toUpperCase()),
    html(
      'div',
      html('div', html('b', result)),
      reason !== null && html('div', reason),
      isCampaign && html('div', 'This is only the fault-free run of a campaign. It says nothing of the other runs.'),
    ),
  );
}

function notesOf({ outcome, steps }: AsRun): string[] {
  return [
    ...outcome.accepted.map(({ statement, reason }) => `Accepted as a known risk, at ${steps[statement]}: ${reason}.`),
    ...outcome.safingNotRun.map(({ id }) => `Not safed: ${steps[id]} did not run to its end.`),
    ...outcome.undecided.map((id) => `Cut short before it was decided: ${steps[id]}, ${outcome.statements[id]!.text}.`),
    ...outcome.warnings.map(({ message }) => `Warning: ${message}`),
  ];
}

function hazardsOf({ outcome, steps }: AsRun): Content {
  const { margins, statements, coverage, aftermath } = outcome;
  const rows = margins.map(({ statement, least, slack }) => {
    const { text, tags } = statements[statement]!;
    const closest = least
      ? `Closest: ${least.subject} ${least.actual} at ${formatElapsed(least.time)}, ${describeMargin(least)}. `
      : '';
    const lapse = slack === undefined ? '' : `At least ${formatElapsed(slack)} of its WITHIN was always left.`;
    const result = coverage.tripped[statement] ? html('b', 'VIOLATED') : 'Not violated';
    return rowOf([html('div.aside', steps[statement]), tagsOf(tags)], html('code', text), [
      result,
      html('div.aside', closest, lapse),
    ]);
  });
  const after = aftermath
    ? `They were also judged for ${formatElapsed(aftermath.length)} after the procedure had ended.`
    : '';
  if (rows.length === 0) return [html('h2', 'Hazards'), html('p', 'No hazard was watched: the run had no ALWAYS.')];
  return [
    html('h2', 'Hazards'),
    after && html('p.comment', after),
    html('div.log', tableOf([['Step', 30], ['Condition'], ['Result', 52]], rows)),
  ];
}

function logOf(rows: readonly Row[], hasCount: boolean): Content {
  const columns = [
    [hasCount ? 'Elapsed, count' : 'Elapsed', 19],
    ['Step', 31],
    ['', 18],
    ['What, and its value'],
    ['By', 18],
  ] as const;
  return html('div.log', tableOf(columns, rows.map(entryOf)));
}

function entryOf({ time, countdown, step, tags, kind, lines, passed, isException, by, repeats }: Row): Content {
  const closest = repeats?.closest ? ` Closest: ${repeats.closest.words}.` : '';
  const cells = [
    [formatClock(time), countdown !== null && html('div.aside', formatCountdown(countdown))],
    [html('div.aside', step), tagsOf(tags)],
    [KINDS[kind], passed !== null && html('div', passed ? kind === 'check' && 'passed' : html('b', 'FAILED'))],
    [
      lines.map(({ what, value }) => html('div.line', html('span', wordsOf(what)), html('b', value))),
      repeats &&
        html(
          'div.aside',
          `This step did so ${countOf(repeats.count, 'more time')}, the last at ${formatMoment(repeats.last)}.${closest}`,
        ),
    ],
    html('span.aside', by),
  ];
  return html(
    isException ? 'tr.exception' : `tr.${kind}-entry`,
    cells.map((cell) => html('td', cell)),
  );
}

const csvLine = (cells: readonly (string | number | null)[]) =>
  `${cells.map((cell) => (typeof cell === 'string' ? csvText(cell) : (cell ?? ''))).join(',')}\r\n`;

/** Without a byte order mark, Excel would not read the file as UTF-8. */
export const CSV_HEADING = `\ufeff${csvLine(['time', 'countdown', 'step', 'tags', 'kind', 'what', 'value', 'result', 'by'])}`;

/** Writes one row for each value of the entry. */
export function csvOfEntry({ time, countdown, step, tags, kind, lines, passed, by }: Entry): string {
  const result = passed === null ? '' : passed ? 'passed' : 'failed';
  return lines
    .map(({ what, value }) => csvLine([time, countdown, step, tags.join(' '), kind, textOf(what), value, result, by]))
    .join('');
}

/** The last row has the verdict, so that a file which was cut short can be told from a whole one. */
export function csvOfEnding({ outcome, setting, sourcesHash }: AsRun): string {
  const { time, countdown, verdict, passed, reason, whyNot } = outcome;
  const what = [reason, whyNot?.message, setting, `Sources: SHA-256 ${sourcesHash}`].filter(Boolean).join(' | ');
  return csvLine([time, countdown, '', '', 'verdict', what, verdict, passed ? 'passed' : 'failed', '']);
}
