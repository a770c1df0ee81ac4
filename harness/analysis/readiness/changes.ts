// Lists what differs from the last night.
import { describeLocation } from '../../core/location.ts';
import { countOf } from '../../core/words.ts';
import { formatValue } from '../wording.ts';
import { nameIn } from './evidence.ts';
import { driftOf, MARGINS_SHOWN } from './margins.ts';
import type { PastNights } from './past-nights.ts';
import type { Change, FindingRow, Readiness } from './readiness.ts';

type Tonight = Pick<Readiness, 'tests' | 'findings' | 'margins' | 'certified'>;

/** The changes for the worse come first. */
export function changesOf(
  { tests, findings, margins, certified }: Tonight,
  { nights, standing }: PastNights,
): Change[] {
  if (nights.length === 0) return [];
  const passedBefore = new Map(Object.entries(standing.tests));
  const testsThat = (before: boolean | undefined, now?: boolean) =>
    tests
      .filter(
        ({ key, status }) => passedBefore.get(key) === before && (now === undefined || now === (status === 'passed')),
      )
      .map(({ name }) => name);
  const keys = new Set(tests.map(({ key }) => key));
  const findingsThatAre = (wanted: FindingRow['status']) =>
    findings
      .filter(({ status }) => status === wanted)
      .map(({ verdict, at, statements, test }) => {
        const cause = statements.join(' ') || 'nothing failed';
        return `${nameIn(test)}: ${verdict} at ${describeLocation(at)}, with ${cause}`;
      });
  const marginsThatAre = (wanted: 'thinner' | 'wider') =>
    margins
      .slice(0, MARGINS_SHOWN)
      .filter((row) => driftOf(row) === wanted)
      .map(({ condition, trend, margin, unit }) => {
        const [from, to] = [trend.at(-1)!, margin].map((value) => formatValue(value, { unit: unit ?? undefined }));
        return `${condition}: ${from} → ${to}`;
      });
  const files = [...new Set([...Object.keys(certified.sources), ...Object.keys(standing.sources)])];

  const all: (readonly [Change['tone'], noun: string, what: string, items: string[]])[] = [
    ['worse', 'test', 'stopped passing', testsThat(true, false)],
    ['worse', 'new finding', '', findingsThatAre('new')],
    ['worse', 'test', 'removed', [...passedBefore.keys()].filter((key) => !keys.has(key)).map(nameIn)],
    ['worse', 'margin', 'thinner', marginsThatAre('thinner')],
    ['neutral', 'finding', 'withdrawn', findingsThatAre('withdrawn')],
    ['better', 'test', 'passing again', testsThat(false, true)],
    ['better', 'finding', 'fixed', findingsThatAre('fixed')],
    ['better', 'margin', 'wider', marginsThatAre('wider')],
    ['neutral', 'test', 'added', testsThat(undefined)],
    ['neutral', 'source file', 'changed', files.filter((file) => certified.sources[file] !== standing.sources[file])],
  ];
  return all
    .filter(([, , , items]) => items.length > 0)
    .map(([tone, noun, what, items]) => ({ tone, what: `${countOf(items.length, noun)} ${what}`.trim(), items }));
}
