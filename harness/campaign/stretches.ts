// Divides a campaign's time into the stretches that form the columns of its fault-tolerance map.
import type { CampaignCoverage } from './result.ts';
import type { TrialResult } from './trial.ts';

const STRETCHES = 12;

/**
 * Divides the fault-free run at its commands. Half of a stretch's size is its share of the time and half its share of
 * those commands, so that the busy last minutes of a long count are not lost in one column.
 */
export function stretchesOf({ end, trace }: Pick<TrialResult, 'end' | 'trace'>): CampaignCoverage['stretches'] {
  const commands = [
    ...new Map(trace.filter(({ kind }) => kind === 'command').map((event) => [event.time, event])).values(),
  ];
  const inside = commands.filter(({ time }) => time > 0 && time < end);
  const starts = [{ time: 0, countdown: trace.findLast(({ time }) => time === 0)?.countdown ?? null }];
  if (inside.length === 0) {
    const [{ countdown } = { countdown: null }] = starts;
    const count = Math.min(STRETCHES, Math.floor(end));
    for (let part = 1; part < count; part++) {
      const time = Math.round((end * part) / count);
      starts.push({ time, countdown: countdown === null ? null : countdown + time });
    }
  }
  let last = 0;
  inside.forEach(({ time, countdown }, index) => {
    const place = (time / end + (index + 1) / (inside.length + 1)) / 2;
    if (place - last < 1 / STRETCHES && inside.length >= STRETCHES) return;
    starts.push({ time, countdown });
    last = place;
  });
  return starts.map(({ time, countdown }, index) => ({ from: time, to: starts[index + 1]?.time ?? end, countdown }));
}
