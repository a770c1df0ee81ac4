// Judges the tests of Vitest files. Their names are known only once a file has run, so the plan lists the files.
import { testKey, type Evidence, type TestReport, type JudgedTest } from './evidence.ts';
import { linkTo, reason, type Reason, type TestRow } from './readiness.ts';

const STATUSES = { passed: 'passed', failed: 'failed', skipped: 'skipped', pending: 'missing' } as const;

export function judgeScriptTests({
  plan,
  reports,
  allureIds,
  certificate,
}: Pick<Evidence, 'plan' | 'reports' | 'allureIds' | 'certificate'>): JudgedTest[] {
  return plan.scripts.flatMap((file) => {
    const own = reports.filter((report) => report.file === file);
    const silent: TestReport = { file, name: file.slice(file.lastIndexOf('/') + 1), state: 'pending', seconds: 0 };
    const counts = new Map<string, number>();
    return (own.length > 0 ? own : [silent]).map((report): JudgedTest => {
      const { name, state, seconds } = report;
      // Vitest lets several tests share a name.
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      const key = testKey(file, count > 1 ? `${name} (${count})` : name);
      const at = { file, line: report.line ?? 1 };
      const why = whyNot(report);
      const row: TestRow = {
        key,
        name,
        at,
        campaign: false,
        status: STATUSES[state],
        verdict: null,
        aftermath: null,
        stop: null,
        seconds,
        error: why ? (report.error ?? why.message) : null,
        link: linkTo(allureIds?.get(testKey(file, name.replaceAll(' > ', ' ')))),
      };
      // GOAL text that a test passes to the API is in no file, so its warnings are put at the test.
      const warnings = report.warnings?.map((warning) =>
        Object.hasOwn(certificate.sources, warning.file) ? warning : { ...warning, ...at, column: 1 },
      );
      return { row, reasons: why ? [{ ...why, subject: name, test: key, at }] : [], warnings };
    });
  });
}

function whyNot({ state, error }: TestReport): Reason | undefined {
  switch (state) {
    case 'passed':
      return undefined;
    case 'failed':
      return reason('test-failed', error?.split('\n', 1)[0] ?? 'It did not pass.');
    case 'skipped':
      return reason(
        'test-skipped',
        'It was skipped, so it has shown nothing. Take out the skip, todo or only, or delete it.',
      );
    case 'pending':
      return reason('no-result', 'It imports goal-harness, and left no result. See vitest.log.');
  }
}
