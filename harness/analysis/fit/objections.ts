// Lists the reasons not to use the values of a fit. Least squares always finds some values, even for a wrong model.
import { conclusionOf } from '../compare/conclusion.ts';
import type { ColumnResult } from '../compare/judge.ts';
import { formatValue } from '../wording.ts';
import type { Estimate } from './estimate.ts';
import type { Fit, FittedRecording } from './fit.ts';
import { seriesOf, sizeOf } from './samples.ts';

/** With no tolerance, a recording that was held out may have this many times the error of those that were fitted. */
const WORSE = 2;
/** An error under this share of a column's own variation is no objection. */
const NEGLIGIBLE = 1e-3;

export function objectionsTo({
  parameters,
  confounded,
  converged,
  missed,
  recordings,
  isJudged,
}: Omit<Fit, 'objections'>): string[] {
  return [
    ...(converged
      ? []
      : ['The search was still improving when it stopped. Narrow the ranges around the values that it reached.']),
    ...confounded.map(
      (names) =>
        `${names.slice(0, -1).join(', ')} and ${names.at(-1)} cannot be told apart: other values of them fit as well. Vary fewer of them, or add a recording in which they act differently.`,
    ),
    ...parameters.flatMap((parameter) => doubtAbout(parameter) ?? []),
    ...(isJudged ? [] : missed).map(
      (name) =>
        `The model does not follow ${name}, even with these values. See with --plot what it lacks, or say with --tolerance what is good enough.`,
    ),
    ...recordings.flatMap((recording) => {
      const { after, isHeldOut } = recording;
      if (after.stopped || (isJudged && !after.passed))
        return `${after.recording} does not match. ${conclusionOf(after)}`;
      if (isHeldOut && !isChanged(recording) && recordings.some(isChanged))
        return `${after.recording} does not depend on the fitted values, so it cannot check them. Hold out one that does.`;
      const thin = after.results.flatMap(({ tooLittle }) => (tooLittle ? `In ${after.recording}: ${tooLittle}` : []));
      return isHeldOut && !isJudged ? [...thin, ...failuresToPredict(recording, recordings)] : thin;
    }),
  ];
}

function isChanged({ before, after }: FittedRecording): boolean {
  return after.results.some(({ simulated }, index) =>
    simulated.some((value, row) => value !== before.results[index]!.simulated[row]),
  );
}

function doubtAbout({ name, doubt }: Estimate): string | undefined {
  switch (doubt) {
    case 'no-effect':
      return `${name} has no effect on what was measured. Leave it out, or add a recording that depends on it.`;
    case 'undetermined':
      return `${name} is not determined: values far apart in its range fit about as well. Add a recording that depends on it more, or mend the model.`;
    case 'at-limit':
      return `${name} is at an end of its range, so the best value may lie beyond. Widen the range, or look for what the model lacks.`;
    case 'confounded':
    case undefined:
      return undefined;
    default:
      return doubt satisfies never;
  }
}

/** A column that no fitted recording has is held against the model as it was. */
function failuresToPredict({ before, after }: FittedRecording, all: readonly FittedRecording[]): string[] {
  const fitted = all.filter(({ isHeldOut }) => !isHeldOut).flatMap((recording) => recording.after.results);
  return after.results.flatMap((result, index) => {
    const peers = fitted.filter(({ name }) => name === result.name);
    const usual = Math.max(...(peers.length > 0 ? peers : [before.results[index]!]).map(rmsOf));
    if (rmsOf(result) <= Math.max(WORSE * usual, NEGLIGIBLE * sizeOf(seriesOf([result])[0]!))) return [];
    const [here, there] = [rmsOf(result), usual].map((rms) => formatValue(rms, { unit: result.variable.unit }, 3));
    return `The values do not carry over to ${after.recording}: the RMS error of ${result.name} is ${here} there, and was ${there} ${peers.length > 0 ? 'where it was fitted' : 'before'}.`;
  });
}

function rmsOf({ rms }: ColumnResult): number {
  return rms ?? 0;
}
