// Gathers the tests of a night that are cases of one program into a table.
import { groupBy } from '../../core/collections.ts';
import { tableOfCases } from '../cases.ts';
import { placeOf, type JudgedTest, type Plan } from './evidence.ts';
import type { CasesRow } from './readiness.ts';

/** The rows come from the plan, so a case that did not run is there as one that failed. */
export function casesOf(tests: readonly JudgedTest[], plan: Plan): CasesRow[] {
  const judged = new Map(tests.map((test) => [test.row.key, test]));
  const planned = plan.tests.flatMap((test) => (test.case ? { ...test, case: test.case } : []));
  return Array.from(groupBy(planned, (test) => JSON.stringify([test.at.file, test.case.of])).values(), (cases) => {
    const results = cases.map((test) => {
      const { row, summary } = judged.get(test.key)!;
      return {
        case: test.case,
        passed: row.status === 'passed',
        result: row.verdict ?? row.status,
        margins: summary?.margins ?? [],
      };
    });
    return { ...tableOfCases(results), at: placeOf(cases[0]!.at), campaign: cases[0]!.campaign };
  });
}
