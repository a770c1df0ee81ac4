// Puts the grounds of a night's decision into words, for the page and the terminal.
import { countOf } from '../../core/words.ts';
import { formatShare } from '../terminal/plan.ts';
import type { Readiness, ReasonCode } from '../../analysis/readiness/readiness.ts';

const HEADINGS: Readonly<Record<ReasonCode, (count: number) => string>> = {
  'project-error': (count) => `${countOf(count, 'error')} in the sources`,
  'test-not-run': (count) => `${countOf(count, 'test')} never run`,
  'no-tests': () => 'no tests',
  'test-failed': (count) => `${countOf(count, 'test')} failed`,
  'test-skipped': (count) => `${countOf(count, 'test')} skipped`,
  'no-result': (count) => `${countOf(count, 'test')} without a result`,
  'stale-result': (count) => countOf(count, 'stale result'),
  'unexpected-result': (count) => countOf(count, 'unexpected result'),
  'campaign-incomplete': (count) => `${countOf(count, 'campaign')} cut short`,
  'plan-incomplete': (count) => `${countOf(count, 'plan')} not complete`,
  finding: (count) => `${countOf(count, 'finding')} not accepted`,
  'requirement-unchecked': (count) => `${countOf(count, 'requirement')} never checked`,
  'requirement-unproven': (count) => `${countOf(count, 'tagged check')} without evidence`,
  'history-unusable': () => 'the history cannot be read',
  'sources-changed': () => 'the sources changed during the night',
  'runner-failed': () => 'the test runner failed',
  'report-failed': () => 'a part of the report could not be made',
};

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function groupReasons({ reasons }: Readiness) {
  return [...new Set(reasons.map(({ code }) => code))].map((code) => {
    const own = reasons.filter((each) => each.code === code);
    return { heading: HEADINGS[code](own.length), reasons: own };
  });
}

/** The decision's grounds in one sentence, and the share of the campaigns' plans that is decided. */
export function headlineOf(readiness: Readiness): string {
  const { decision, tests, campaigns, requirements, acceptedRisks, warnings, findings, plan } = readiness;
  const met = requirements.filter(({ status }) => status === 'met').length;
  const edited = findings.filter(({ status }) => status === 'check-edited').length;
  const plain = tests.length - campaigns.length;
  const ran = [plain > 0 && countOf(plain, 'test'), campaigns.length > 0 && countOf(campaigns.length, 'campaign')];
  const parts =
    decision === 'NO-GO'
      ? groupReasons(readiness).map(({ heading }) => heading)
      : [
          `${ran.filter(Boolean).join(' and ')} passed`,
          requirements.length > 0 &&
            `${met < requirements.length ? `${met} of ` : ''}${countOf(requirements.length, 'requirement')} met`,
          acceptedRisks.length > 0 && `${countOf(acceptedRisks.length, 'risk')} accepted`,
          edited > 0 && `${countOf(edited, 'finding')} passing only by an edit to the check`,
          warnings.length > 0 && countOf(warnings.length, 'warning'),
        ];
  const share = plan ? ` ${formatShare(plan)} of ${countOf(plan.cells, 'planned cell')} decided.` : '';
  return `${capitalised(parts.filter(Boolean).join(', '))}.${share}`;
}
