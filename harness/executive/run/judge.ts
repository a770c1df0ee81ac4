// Decides whether a run passes. It must end as expected, and a test must also have done all that it states.
import { formatQuantity } from '../../core/format.ts';
import type { Outcome, StatementId, StatementInfo } from '../record.ts';
import { NO_REASON } from './endings.ts';
import { missedByTest } from './missed.ts';
import { present, type Run } from './run.ts';
import type { Ending, NoEffectCause, PendingFailure } from './state.ts';

/** Tells why the run does not pass, or gives null if it does. */
export function judge(run: Run, { verdict, reason, location }: Ending): Outcome['whyNot'] {
  const { program, expected, expectedReason, isTest } = run.setup;
  const at = location ?? program.at;
  if (!expected.some((wanted) => wanted === verdict))
    return {
      cause: 'verdict',
      at,
      message: `The run ended ${verdict}, and was expected to end ${expected.join(' or ')}`,
    };
  if (expectedReason !== undefined && verdict !== 'go' && !containsReason(reason ?? '', expectedReason)) {
    const message = `The run ended ${verdict} as expected, but its reason does not contain "${expectedReason}"`;
    return { cause: 'reason', at, message };
  }
  if (!isTest) return null;
  if (!run.state.checked && run.setup.needsCheck) {
    const message =
      'The test checked nothing: it made no VERIFY, no ALWAYS and no SCRUB. A branch does not count, nor does a failed VERIFY whose ELSE only prints';
    if (program.header.operator.steps.length > 0)
      return { cause: 'nothing-checked', at: program.at, message: `${message}. Nor does an operator's word` };
    return { cause: 'nothing-checked', at: program.at, message };
  }
  // A recording checks every value at its last moment, so nothing more is asked of it.
  if (program.header.isRecording) return null;
  return (run.mayGoOrScrub ? judgeReplay(run) : judgePlainTest(run)) ?? judgeIneffective(run) ?? judgeSlips(run);
}

const NO_EFFECT_MESSAGES: Readonly<Record<NoEffectCause, string>> = {
  late: 'was reached only after its time, so the run up to then had no such failure. Move it to the top of the test',
  masked: 'did nothing, because a failure given with AT was in force on that variable. Give this one an AT too',
  replaced: 'was replaced at once by another failure of that variable. Give each its own time, or its own test',
  reset: "was ended at once by the procedure's RESET, so it tested nothing. Give it an AT, which no RESET touches",
  released:
    "was stopped by the procedure's RELEASE ALL, and checked nothing from then on. Put MEANWHILE before what starts it",
  unasked: 'was not taken, because no such answer was awaited then. Give it while its step is being asked',
};

function judgeIneffective(run: Run): Outcome['whyNot'] {
  for (const [statement, cause] of run.state.ineffective) {
    const { at, text, routine } = run.info(statement);
    // A replay's failure takes the place of one that its campaign injects on the same variable.
    const counts = run.mayGoOrScrub ? routine === run.setup.program.name : run.isInTestFile(statement);
    if (counts && !(cause === 'masked' && run.state.injected.has(statement)))
      return { cause: 'never-ran', at, message: `${text} ${NO_EFFECT_MESSAGES[cause]}` };
  }
  return null;
}

/**
 * A campaign is exempt from missed statements here. Runs with failures may still reach them, so the campaign judges
 * that.
 */
function judgePlainTest(run: Run): Outcome['whyNot'] {
  const [pending] = run.state.pending;
  if (pending) return neverBegan(run, pending);
  const [missed] = run.setup.program.header.campaign ? [] : missedByTest(run, false);
  return missed ? neverRan(run, missed) : null;
}

/**
 * A replay needs only one of its failures to begin. Once a defect is fixed, the first may scrub the run before the
 * second is due.
 */
function judgeReplay(run: Run): Outcome['whyNot'] {
  const { pending, injected } = run.state;
  const { name, header } = run.setup.program;
  const missed = header.campaign ? [] : missedByTest(run, true);
  const check = missed.find(({ kind }) => kind === 'verify' || kind === 'always' || kind === 'confirm');
  if (check) return neverRan(run, check);
  const isOwn = (statement: StatementId | null) => statement === null || run.info(statement).routine === name;
  const due = pending.find(({ statement }) => isOwn(statement));
  const own = missed.find(({ kind }) => kind === 'fail' || kind === 'slip');
  if (due ?? own) return [...injected].some(isOwn) ? null : due ? neverBegan(run, due) : neverRan(run, present(own));
  if (injected.size > 0 || header.campaign) return null;
  const performed = missedByTest(run, false).find(({ kind }) => kind === 'fail');
  return pending[0] ? neverBegan(run, pending[0]) : performed ? neverRan(run, performed) : null;
}

/**
 * A slip must take hold of its step, and make a difference there. A replay asks less, since a procedure that has been
 * mended may leave no room for the slip. A campaign's other runs may still come to the step.
 */
function judgeSlips(run: Run): Outcome['whyNot'] {
  const { slips, injected } = run.state;
  if (run.setup.program.header.campaign) return null;
  const effective = new Set(
    slips.filter(({ made, mattered }) => mattered || (made && run.mayGoOrScrub)).map(({ statement }) => statement),
  );
  const isOwn = (statement: StatementId) => run.info(statement).routine === run.setup.program.name;
  for (const { step, statement, made } of slips) {
    if (statement === null || effective.has(statement)) continue;
    if (run.mayGoOrScrub && [...injected].some(isOwn(statement) ? isOwn : () => true)) continue;
    const { at, text } = run.info(statement);
    const cause = made
      ? 'made no difference, since the operator said no more than the truth. Make the truth differ, or choose another slip'
      : `did nothing, since the simulated operator was not asked (${step}) while it was in force. Make the run come to that step`;
    return { cause: 'failure-never-began', at, message: `${text} ${cause}` };
  }
  return null;
}

function neverBegan(run: Run, { cycle, request, at }: PendingFailure): Outcome['whyNot'] {
  const endedAt = run.state.aftermathRecord?.from ?? run.time;
  const [due, ended] = [run.seconds(cycle), endedAt].map((seconds) => formatQuantity(seconds, 'SEC', 12));
  const { name } = run.variable(request.variable);
  const message = `The failure of <${name}> never began, so it was not tested: it was due at ${due}, and the run ended at ${ended}. Give it an earlier time, or make the run last longer`;
  return { cause: 'failure-never-began', at, message };
}

function neverRan(run: Run, statement: StatementInfo): Outcome['whyNot'] {
  const what = run.state.reached[statement.id] ? 'was never decided' : 'never ran';
  return {
    cause: 'never-ran',
    at: statement.at,
    message: `${statement.text} ${what}, so the test would have passed without it. ${hintFor(run, statement)}`,
  };
}

function hintFor(run: Run, { id, parent, kind }: StatementInfo): string {
  let holder = parent === null ? undefined : run.info(parent);
  while (holder && !(holder.kind === 'whenever' || holder.kind === 'when') && holder.parent !== null)
    holder = run.info(holder.parent);
  if (holder?.kind === 'whenever' || holder?.kind === 'when')
    return `It waited for ${holder.text}: make that come true before the run ends, or remove it`;
  if (kind === 'always' && run.state.reached[id]) return 'It was released before its cycle had ended: release it later';
  const verdict = run.state.ending?.verdict;
  if (verdict === 'hazard' || verdict === 'nogo')
    return `The ${verdict} ends the run at once, with no FINALLY: check this in a test of its own, or remove it`;
  if (verdict === 'scrub' && kind === 'verify')
    return 'The scrub came first: to check what a scrub leaves behind, put FINALLY before it';
  return verdict === 'go'
    ? 'Make the run reach it and wait for it, or remove it'
    : `The ${verdict} came first: move it earlier, or remove it`;
}

/**
 * Tells whether a reason contains the expected text. `NO_REASON` is not the procedure's own text, so a part of it does
 * not match.
 */
export function containsReason(reason: string, expected: string): boolean {
  return reason === NO_REASON
    ? [normalize(reason), ''].includes(normalize(expected))
    : normalize(reason).includes(normalize(expected));
}

function normalize(text: string): string {
  return text.trim().replace(/\s+/g, ' ').toUpperCase();
}
