// Renders one test's result as Allure's labels, description and attachments.
import { Status, type Label } from 'allure-js-commons';
import type { RuntimeMessage } from 'allure-js-commons/sdk';
import { replayFileName } from '../../campaign/replay.ts';
import type { Finding } from '../../campaign/result.ts';
import { describeLocation } from '../../core/location.ts';
import { countOf } from '../../core/words.ts';
import type { Outcome } from '../../executive/record.ts';
import type { Requirement } from '../../formats/table/tree.ts';
import { element, type Content } from '../markup.ts';
import type { TestSummary } from '../../analysis/summary.ts';
import { formatFinding } from '../terminal/campaign.ts';
import { factsOf, type Fact } from '../terminal/failure.ts';
import type { Cause } from '../../analysis/why/cause.ts';
import { formatMoment, shorten } from '../../analysis/wording.ts';
import type { Attachment, Evidence, FindingEvidence, RunEvidence } from './evidence.ts';
import { stepAround, stepMessages } from './steps.ts';

const LOG_LINES = 2000;
const MAX_LOG_LINE = 400;
const FINDINGS_DESCRIBED = 5;
const FACTS_OF_A_FINDING = ['when', 'why', 'failures'];

/** One test's result, as the messages that allure-vitest's reporter applies. `start` is the test's wall time. */
export function allureMessages(
  evidence: Evidence,
  requirements: readonly Requirement[],
  start: number,
): RuntimeMessage[] {
  const { summary, outcome, underFailures } = evidence;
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

  const tagged = used.map(({ id, text, tripped }): Fact => [id, [`${text ?? ''}${tripped ? ' (tripped)' : ''}`]]);
  const description = underFailures
    ? describeCampaign(summary, underFailures.findings, tagged)
    : // The message of a failure has the facts already.
      describe(summary.verdict.toUpperCase(), (outcome ?? summary).reason, [
        ...(outcome?.passed ? factsOf(outcome, summary.why) : []),
        ...tagged,
      ]);
  const diagnostics = summary.diagnostics.map(
    (each) => `${describeLocation(each)}: ${each.severity}: ${each.message}\n  ${each.hint}`,
  );
  const descriptionHtml = element('div', {}, description).markup;
  return [
    { type: 'metadata', data: { displayName: summary.program, labels, descriptionHtml } },
    ...textMessages('Diagnostics', diagnostics),
    ...(underFailures
      ? [
          ...underFailures.findings.flatMap((finding, index) => findingMessages(finding, index, start)),
          ...faultFreeMessages(evidence, start),
          ...textMessages('What the campaign covered', [underFailures.covered]),
        ]
      : runMessages(evidence, summary.why, start)),
  ];
}

function describe(heading: string, reason: string | null, facts: readonly Fact[]): Content {
  const items = facts.flatMap(([label, lines]) =>
    lines.map((line) => element('li', {}, element('strong', {}, label), ` ${line}`)),
  );
  return [element('p', {}, element('strong', {}, heading), ` ${reason ?? ''}`), element('ul', {}, items)];
}

function describeCampaign(summary: TestSummary, findings: readonly FindingEvidence[], tagged: Fact[]): Content {
  return [
    // The message of a failure has the campaign's conclusion already.
    summary.passed && describe('PASSED', summary.reason, []),
    findings.slice(0, FINDINGS_DESCRIBED).map(({ finding, outcome, why }, index) => {
      const facts = outcome ? factsOf(outcome, why).filter(([label]) => FACTS_OF_A_FINDING.includes(label)) : [];
      return describe(`${labelOf(finding, index)}: ${finding.verdict.toUpperCase()}`, finding.reason, facts);
    }),
    tagged.length > 0 && describe('Requirements', 'in the fault-free run', tagged),
  ];
}

const labelOf = ({ accepted }: Finding, index: number) =>
  `${accepted === null ? 'Finding' : 'Accepted finding'} ${index + 1}`;

function findingMessages(evidence: FindingEvidence, index: number, start: number): RuntimeMessage[] {
  const { finding, why } = evidence;
  const { verdict, statements, accepted, replay, time } = finding;
  const label = labelOf(finding, index);
  const name = `${label}: ${verdict.toUpperCase()} at ${formatMoment(finding)}, with ${statements.join(' ') || 'nothing failed'}`;
  return stepAround({ name, status: accepted === null ? Status.FAILED : Status.BROKEN, start, seconds: time }, [
    ...textMessages(`${label}: Summary`, [formatFinding(finding)]),
    ...textMessages(replayFileName(replay), [replay]),
    ...runMessages(evidence, why, start, `${label}: `),
  ]);
}

function faultFreeMessages(evidence: Evidence, start: number): RuntimeMessage[] {
  const { outcome, summary } = evidence;
  if (!outcome) return [];
  const name = `The fault-free run: ${outcome.verdict.toUpperCase()} at ${formatMoment(outcome)}`;
  return stepAround(
    { name, status: outcome.passed ? Status.PASSED : Status.FAILED, start, seconds: outcome.time },
    runMessages(evidence, summary.why, start, 'Fault-free run: '),
  );
}

/** Allure also lists a test's attachments all together, so the `prefix` tells which run each is of. */
function runMessages(run: RunEvidence, why: readonly Cause[], start: number, prefix = ''): RuntimeMessage[] {
  const { outcome, recording, attachments } = run;
  return [
    ...attachments.map((each) => attachmentMessage({ ...each, name: prefix + each.name })),
    ...textMessages(`${prefix}Why?`, formatCauses(why)),
    ...textMessages(`${prefix}Log`, outcome ? logLines(outcome) : []),
    ...(outcome && recording ? stepMessages(outcome, recording, start) : []),
  ];
}

function textMessages(name: string, lines: readonly string[]): RuntimeMessage[] {
  return lines.length > 0 ? [attachmentMessage({ name, type: 'text/plain', text: lines.join('\n') })] : [];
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
