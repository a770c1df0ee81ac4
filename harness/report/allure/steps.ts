// Renders the statements that a run executed as Allure's steps.
import { Status } from 'allure-js-commons';
import type { RuntimeMessage } from 'allure-js-commons/sdk';
import { describeLocation } from '../../core/location.ts';
import { countOf } from '../../core/words.ts';
import type { Outcome } from '../../executive/record.ts';
import type { Recording } from '../../analysis/recording/recorder.ts';
import type { Step } from '../../analysis/recording/steps.ts';
import { describeMargin, formatElapsed, formatMoment, shorten } from '../../analysis/wording.ts';

const MAX_NAME = 240;

const TRIPS: Partial<Record<Step['statement']['kind'], string>> = {
  verify: 'contingency taken',
  whenever: 'fired',
  branch: 'not taken',
  wait: 'ran out',
};

/** A step lasts as long as its statement did on the simulated clock, counted from the wall time `start`. */
export function stepMessages(outcome: Outcome, recording: Recording, start: number): RuntimeMessage[] {
  const messages: RuntimeMessage[] = [];
  const wallTime = (seconds: number) => start + Math.round(seconds * 1000);

  const write = (step: Step): { end: number; failed: boolean } => {
    const { statement, role, check } = step;
    const decided =
      role === 'statement' && statement.id === outcome.statement && (outcome.check ? check?.passed === false : true);
    const isAccepted = check?.passed === false && outcome.accepted.some((each) => each.statement === statement.id);
    const name = `${nameOf(step, decided || isAccepted)}${isAccepted ? ' · violated, and accepted' : ''}`;
    messages.push(
      { type: 'step_start', data: { name, start: wallTime(step.first.time) } },
      { type: 'step_metadata', data: { parameters: parametersOf(step, recording) } },
    );
    const inner = step.steps.map(write);
    const end = inner.reduce((latest, each) => Math.max(latest, each.end), step.open > 0 ? outcome.time : step.end);
    const blamed = decided && !outcome.passed;
    const failed = blamed || inner.some((each) => each.failed);
    const unfinished = !decided && step.runs > 0 && step.open + step.stopped === step.runs && inner.length === 0;
    const quiet = unfinished ? Status.SKIPPED : Status.PASSED;
    const status = failed ? Status.FAILED : isAccepted ? Status.BROKEN : quiet;
    const details = blamed && { statusDetails: { message: outcome.reason ?? '' } };
    messages.push({ type: 'step_stop', data: { stop: wallTime(end), status, ...details } });
    return { end, failed };
  };
  recording.steps.forEach(write);

  if (recording.stepsOmitted > 0) {
    const at = wallTime(outcome.time);
    messages.push(
      {
        type: 'step_start',
        data: { name: `${countOf(recording.stepsOmitted, 'more statement')}, not listed`, start: at },
      },
      { type: 'step_stop', data: { stop: at, status: Status.PASSED } },
    );
  }
  return messages;
}

/** Puts the messages of one run under a step of their own. */
export function stepAround(
  { name, status, start, seconds }: { name: string; status: Status; start: number; seconds: number },
  inner: readonly RuntimeMessage[],
): RuntimeMessage[] {
  return [
    { type: 'step_start', data: { name: shorten(name, MAX_NAME), start } },
    ...inner,
    { type: 'step_stop', data: { stop: start + Math.round(seconds * 1000), status } },
  ];
}

function nameOf({ statement, role, first, runs, trips }: Step, decided: boolean): string {
  const text = role === 'statement' ? shorten(statement.text, MAX_NAME) : role === 'safing' ? 'Safing' : 'Final checks';
  const trip = trips > 0 && !decided && TRIPS[statement.kind];
  const notes = [
    runs > 1 && `ran ${countOf(runs, 'time')}`,
    trip && (trips > 1 || runs > 1 ? `${trip} ${countOf(trips, 'time')}` : trip),
  ];
  const tags = statement.tags.map((tag) => `[${tag}] `).join('');
  return [formatMoment(first), `${statement.inElse ? 'ELSE ' : ''}${tags}${text}`, ...notes.filter(Boolean)].join(
    ' · ',
  );
}

function parametersOf(
  { statement, check, margin: own, runs }: Step,
  { checks }: Recording,
): { name: string; value: string }[] {
  const margin = statement.kind === 'always' ? checks.get(statement.id)?.margin : own;
  const parameters = {
    expected: check && `${check.subject} ${check.expected}`,
    actual: check?.actual ?? margin?.actual,
    [runs > 1 || statement.kind === 'always' ? 'least margin' : 'margin']:
      margin && `${describeMargin(margin)}, at ${formatElapsed(margin.time)}`,
    source: describeLocation(statement.at),
  };
  return Object.entries(parameters).flatMap(([name, value]) => (value ? [{ name, value }] : []));
}
