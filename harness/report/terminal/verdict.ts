// Renders the end of `goal run`: why the run did not pass, and its verdict.
import { describeLocation } from '../../core/location.ts';
import { formatCountdown } from '../../core/time.ts';
import type { Outcome } from '../../executive/record.ts';
import type { Cause } from '../../analysis/why/cause.ts';
import { formatElapsed, formatNumber } from '../../analysis/wording.ts';
import { codeFrame } from './code-frame.ts';
import { printable, type Colors } from './colors.ts';
import { explainFailure } from './failure.ts';

/** Why a run did not pass, with the statement that decided it. */
export function formatFailure(
  outcome: Outcome,
  causes: readonly Cause[],
  sourceOf: (file: string) => string | undefined,
  colors: Colors,
): string {
  const at = outcome.whyNot?.at ?? outcome.location;
  const frame = at && codeFrame(sourceOf(at.file) ?? '', at, colors);
  return [explainFailure(outcome, causes, colors), frame].filter(Boolean).join('\n\n');
}

/** The last lines of `goal run`. A run that passed by itself may yet not have `passed`, if it has not converged. */
export function formatVerdict(outcome: Outcome, passed: boolean, wallSeconds: number, colors: Colors): string {
  const { program, verdict, time, countdown, reason, location, aftermath } = outcome;
  const title = colors.bold((passed ? colors.green : colors.red)(verdict.toUpperCase()));
  const when = `${countdown === null ? '' : ` at ${formatCountdown(countdown)},`} after ${formatElapsed(time)}`;
  const wall = colors.dim(`(${formatNumber(wallSeconds, 2)} s of wall time)`);
  let result = passed ? 'passed.' : 'did not pass.';
  if (outcome.passed && !passed) result = 'did not pass: its result depends on the length of the steps.';
  else if (passed && location) result = `passed, as it expects this verdict: ${reason} (${describeLocation(location)})`;
  const notes = [
    ...outcome.accepted.map((each) =>
      colors.yellow(printable(`Accepted, at ${describeLocation(each.location)}: ${each.reason}`)),
    ),
    ...(aftermath && !aftermath.decided && outcome.margins.length > 0
      ? [colors.dim(`Every ALWAYS in force held for ${formatElapsed(aftermath.length)} after the procedure had ended.`)]
      : []),
  ];
  return [...notes, `${title}${when} ${wall}`, printable(`${program} ${result}`)].join('\n');
}
