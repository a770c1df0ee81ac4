// Says in one sentence how a comparison came out.
import { describeLocation } from '../../core/location.ts';
import { countOf } from '../../core/words.ts';
import { formatElapsed } from '../wording.ts';
import type { Comparison } from './comparison.ts';

export function conclusionOf({ passed, results, stopped, times }: Comparison): string {
  if (stopped) {
    const place = stopped.location ? ` (${describeLocation(stopped.location)})` : '';
    return `The run ended ${stopped.verdict} at ${formatElapsed(stopped.time)}, before the recording did: ${stopped.reason ?? 'it was stopped'}${place}`;
  }
  const over = `over ${countOf(times.length, 'row')} and ${formatElapsed(times.at(-1)!)}`;
  const all = countOf(results.length, 'measured column');
  if (passed) return `${all} within tolerance, ${over}.`;
  const thin = results.filter(({ tooLittle }) => tooLittle).length;
  const outside = results.filter((result) => !result.passed).length - thin;
  const counts = [
    ...(outside > 0 ? [`${outside} of ${all} out of tolerance`] : []),
    ...(thin > 0 ? [`${thin} of ${all} with too little to judge by`] : []),
  ];
  return `${counts.join(' and ')}, ${over}.`;
}
