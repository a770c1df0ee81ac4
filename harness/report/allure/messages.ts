// Renders one test's result as Allure's labels, description and attachments.
import type { Label } from 'allure-js-commons';
import type { RuntimeMessage } from 'allure-js-commons/sdk';
import { describeLocation } from '../../core/location.ts';
import { countOf } from '../../core/words.ts';
import type { Outcome } from '../../executive/record.ts';
import type { Requirement } from '../../formats/table/tree.ts';
import { element } from '../markup.ts';
import type { Recording } from '../../analysis/recording/recorder.ts';
import type { TestSummary } from '../../analysis/summary.ts';
import { factsOf } from '../terminal/failure.ts';
import type { Cause } from '../../analysis/why/cause.ts';
import { formatMoment, shorten } from '../../analysis/wording.ts';
import { stepMessages } from './steps.ts';

export interface Attachment {
  readonly name: string;
  readonly type: 'image/svg+xml' | 'text/plain';
  readonly text: string;
}

/** What is known of one test that has been run. */
export interface Evidence {
  readonly summary: TestSummary;
  readonly outcome?: Outcome | undefined;
  readonly recording?: Recording | undefined;
  readonly attachments: readonly Attachment[];
}

const LOG_LINES = 2000;
const MAX_LOG_LINE = 400;

/** One test's result, as the messages that allure-vitest's reporter applies. `start` is the test's wall time. */
export function allureMessages(
  evidence: Evidence,
  requirements: readonly Requirement[],
  start: number,
): RuntimeMessage[] {
  const { summary, outcome, recording } = evidence;
  const used = summary.requirements
    .filter(({ reached }) => reached)
    .map((use) => ({ ...requirements.find(({ id }) => id === use.id), ...use }));
  const consoles = new Set(used.flatMap(({ console }) => console ?? []));
  const labels: Label[] = [
    ...suiteLabels(summary.at.file),
    { name: 'verdict', value: summary.verdict },
    ...used.flatMap(({ id }) => ['requirement', 'tag'].map((name) => ({ name, value: id }))),
    ...[...consoles].map((value) => ({ name: 'console', value })),
    ...(summary.verdict === 'hazard' && !summary.passed ? [{ name: 'severity', value: 'blocker' }] : []),
  ];

  const rows = [
    // The message of a failure has the facts already.
    ...(outcome?.passed ? factsOf(outcome, summary.why) : []),
    ...used.map(({ id, text, tripped }) => [id, [`${text ?? ''}${tripped ? ' (tripped)' : ''}`]] as const),
  ];
  const description = element(
    'div',
    {},
    element('p', {}, element('strong', {}, summary.verdict.toUpperCase()), ` ${(outcome ?? summary).reason ?? ''}`),
    element(
      'ul',
      {},
      rows.flatMap(([label, lines]) =>
        lines.map((line) => element('li', {}, element('strong', {}, label), ` ${line}`)),
      ),
    ),
  );

  const texts = {
    'Why?': formatCauses(summary.why),
    Log: outcome ? logLines(outcome) : [],
    Diagnostics: summary.diagnostics.map(
      (each) => `${describeLocation(each)}: ${each.severity}: ${each.message}\n  ${each.hint}`,
    ),
  };
  const attachments: Attachment[] = [
    ...evidence.attachments,
    ...Object.entries(texts).flatMap(([name, lines]) =>
      lines.length > 0 ? [{ name, type: 'text/plain' as const, text: lines.join('\n') }] : [],
    ),
  ];
  return [
    { type: 'metadata', data: { displayName: summary.program, labels, descriptionHtml: description.markup } },
    ...attachments.map(attachmentMessage),
    ...(outcome && recording ? stepMessages(outcome, recording, start) : []),
  ];
}

/** Allure has three levels: the top folder, the folders below it, and the file. */
function suiteLabels(file: string): Label[] {
  const parts = file.split('/');
  const levels = parts.length > 3 ? [parts[0] ?? '', parts.slice(1, -1).join('/'), ...parts.slice(-1)] : parts;
  return levels.map((value, level) => ({ name: ['parentSuite', 'suite', 'subSuite'][level] ?? 'subSuite', value }));
}

function logLines({ log, logDropped }: Outcome): string[] {
  const omitted = logDropped + Math.max(0, log.length - LOG_LINES);
  const lines = log
    .slice(-LOG_LINES)
    .map((entry) => `${formatMoment(entry).padEnd(22)} ${shorten(entry.text, MAX_LOG_LINE)}`);
  return omitted > 0 ? [`(${countOf(omitted, 'earlier line')} left out)`, ...lines] : lines;
}

function attachmentMessage({ name, type, text }: Attachment): RuntimeMessage {
  const fileExtension = type === 'text/plain' ? '.txt' : '.svg';
  return {
    type: 'attachment_content',
    data: { name, content: text, encoding: 'utf8', contentType: type, fileExtension },
  };
}

/** Lays out the whole tree of causes, with one cause on each line. */
function formatCauses(causes: readonly Cause[], depth = 0): string[] {
  return causes.flatMap(({ text, at, causes: further }) => [
    `${depth > 0 ? `${'  '.repeat(depth)}← ` : ''}${text}${at ? `   (${describeLocation(at)})` : ''}`,
    ...formatCauses(further, depth + 1),
  ]);
}
