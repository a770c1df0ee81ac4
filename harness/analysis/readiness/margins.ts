// Ranks the checks of a night by how little they had to spare, and follows each margin from night to night.
import { placeOf, type JudgedTest } from './evidence.ts';
import type { RecordedNight } from './past-nights.ts';
import type { MarginRow, Place } from './readiness.ts';

/** More margins are kept than the page shows, so that one has a trend by the time that it is among the thinnest. */
const KEPT = 50;
const TREND_NIGHTS = 29;
const CLOCK = /<(CDT|ELAPSED)>/i;

/** For each check, its thinnest margin in any run. */
export function marginsOf(tests: readonly JudgedTest[], nights: readonly RecordedNight[]): MarginRow[] {
  const thinnest = new Map<string, Omit<MarginRow, 'trend'>>();
  for (const { row, summary, campaign } of tests)
    for (const each of summary?.margins ?? []) {
      const { at, statement, test: condition, tags, of, margin, unit, share, actual, failures = [] } = each;
      const isHere = (place: Place | null | undefined) => place?.file === at.file && place.line === at.line;
      const findings = campaign?.findings.filter(({ location }) => isHere(location)) ?? [];
      const isCause = failures.length > 0 || (!summary?.passed && isHere(summary?.location));
      // Unless it failed its test, a check that failed has an ELSE or was meant to, and a staged value was chosen.
      if ((margin < 0 || each.staged) && !isCause) continue;
      // An accepted violation has a row of its own, so that it does not hide how the check's other margins move.
      const accepted =
        failures.length > 0 && findings.length > 0 && findings.every(({ accepted }) => accepted !== null);
      const check = JSON.stringify([at.file, statement, accepted]);
      if (share >= (thinnest.get(check)?.share ?? Infinity)) continue;
      const key = JSON.stringify([at.file, statement, condition, of, ...(accepted ? ['accepted'] : [])]);
      const amounts = { of, margin, unit, share, actual };
      thinnest.set(check, { key, at: placeOf(at), condition, tags, test: row.key, failures, accepted, ...amounts });
    }
  // A clock counts from an arbitrary zero, so its share says little; and a test's own untagged check is no limit of the plant.
  const testFiles = new Set(tests.map(({ row }) => row.at.file));
  const rank = ({ margin, of, condition, at, tags }: Omit<MarginRow, 'trend'>) =>
    Number(margin >= 0 && ((of === 'value' && CLOCK.test(condition)) || (testFiles.has(at.file) && tags.length === 0)));
  return [...thinnest.values()]
    .sort((a, b) => rank(a) - rank(b) || a.share - b.share)
    .slice(0, KEPT)
    .map((row) => ({ ...row, trend: nights.slice(-TREND_NIGHTS).map(({ margins }) => margins[row.key] ?? null) }));
}

/** The words for a margin that has moved since the last night, or undefined. */
export function driftOf({ margin, trend }: MarginRow): 'thinner' | 'wider' | undefined {
  const before = trend.at(-1) ?? margin;
  if (Math.abs(margin - before) <= 1e-6 * Math.abs(before)) return undefined;
  return margin < before ? 'thinner' : 'wider';
}

export const MARGINS_SHOWN = 10;
