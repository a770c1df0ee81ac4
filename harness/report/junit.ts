// Renders a night as JUnit XML, for CI servers.
import { describeLocation } from '../core/location.ts';
import { element, type Markup } from './markup.ts';
import type { Readiness, Reason, TestRow, WarningRow } from '../analysis/readiness/readiness.ts';

interface Case {
  readonly suite: string;
  readonly name: string;
  readonly test?: TestRow;
  /** The warnings of a test, or the cautions of the decision. */
  readonly remarks: readonly string[];
  /** A skipped test is an `error`: as `skipped`, it would leave a CI server's summary green. */
  readonly problem?: { readonly kind: 'failure' | 'error'; readonly reasons: readonly Reason[] } | undefined;
}

/** A case for each planned test, and one for the decision, so that this file is green only on a GO. */
export function formatJUnit({ title, tests, reasons, cautions, warnings, certified }: Readiness): string {
  const cases: Case[] = tests.map((test) => {
    const kind = test.status === 'failed' ? 'failure' : 'error';
    const own = () => reasons.filter((each) => each.test === test.key);
    return {
      suite: test.at.file,
      name: test.name,
      test,
      remarks: warnings.filter((each) => each.tests.includes(test.key)).map(describeWarning),
      problem: test.status === 'passed' ? undefined : { kind, reasons: own() },
    };
  });
  cases.push({
    suite: 'readiness',
    name: 'The decision is GO',
    remarks: [
      ...cautions.map(({ message, at }) => describeReason({ subject: 'caution', message, at })),
      ...warnings.filter((each) => each.tests.length === 0).map(describeWarning),
    ],
    problem: reasons.length > 0 ? { kind: 'failure', reasons } : undefined,
  });

  const suites = [...new Set(cases.map(({ suite }) => suite))].map((name) => {
    const own = cases.filter(({ suite }) => suite === name);
    return [
      '\n',
      element(
        'testsuite',
        { name, ...totalsOf(own), timestamp: certified.started.slice(0, 19) },
        own.map((each) => ['\n', caseOf(each)]),
        '\n',
      ),
    ];
  });
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', { name: title, ...totalsOf(cases) }, suites, '\n').markup}\n`;
}

function totalsOf(cases: readonly Case[]) {
  const count = (kind: string) => cases.filter(({ problem }) => problem?.kind === kind).length;
  const time = cases.reduce((sum, { test }) => sum + (test?.seconds ?? 0), 0);
  return { tests: cases.length, failures: count('failure'), errors: count('error'), time };
}

function caseOf({ suite, name, test, problem, remarks }: Case): Markup {
  const first = problem?.reasons[0];
  return element(
    'testcase',
    { classname: suite, name, file: test?.at.file, line: test?.at.line, time: test?.seconds ?? 0 },
    problem &&
      element(
        problem.kind,
        { type: first?.code, message: first?.message },
        test?.error ?? problem.reasons.map(describeReason).join('\n'),
      ),
    remarks.length > 0 && element('system-err', {}, remarks.join('\n')),
  );
}

function describeWarning({ code, message, hint, at }: WarningRow): string {
  return `${describeLocation(at)}: warning[${code}]: ${message}\n  hint: ${hint}`;
}

function describeReason({ subject, message, at }: Pick<Reason, 'subject' | 'message' | 'at'>): string {
  return `${subject ? `${subject}: ` : ''}${message}${at ? ` (${describeLocation(at)})` : ''}`;
}
