// Checks each `ALWAYS` at the end of a cycle, and keeps its least margin.
import { approachOf } from '../conditions/explain.ts';
import type { Approach, StatementId } from '../record.ts';
import { endingAt, endUnlessAccepted } from '../run/endings.ts';
import { present, type Run } from '../run/run.ts';
import type { Monitor, Slack } from '../run/state.ts';
import { checkResult } from './check-result.ts';
import { pollMonitor, releaseMonitor, statementOf, trip } from './monitors.ts';
import { mustWake } from './watching.ts';

/** Step 4 of a cycle. If several are violated, the one that was armed first gives the verdict. */
export function checkAlways(run: Run): void {
  const { cycle } = run.plant;
  let violated: Monitor[] | undefined;
  run.state.checked ||= run.state.invariants.length > 0;
  for (const invariant of run.state.invariants) {
    if (invariant.armed === cycle) run.state.decided.add(statementOf(invariant));
    if (!mustWake(run, invariant, cycle)) continue;
    run.actAs(null, statementOf(invariant), invariant);
    keepSlack(run, run.state.slack, invariant);
    pollMonitor(run, invariant, 'false');
    if (invariant.due <= cycle) (violated ??= []).push(invariant);
  }
  if (violated) for (const invariant of violated) reportViolation(run, invariant);
}

function reportViolation(run: Run, invariant: Monitor): void {
  const { watch, origin, span, due } = invariant;
  const statement = statementOf(invariant);
  run.actAs(null, statement, invariant);
  run.watches.sample(watch);
  const window = { from: due - span, within: span || null, holdFor: null, heldFrom: null };
  const result = checkResult(
    run,
    present(invariant.condition),
    origin.activation.locals,
    false,
    window,
    run.watches.extreme(watch),
  );
  trip(run, invariant);
  run.emit?.({ kind: 'check', result, contingency: false });
  const reason = `${run.info(statement).text} was violated: ${result.subject} was ${result.actual}`;
  if (endUnlessAccepted(run, endingAt(run, 'hazard', reason, origin.chain, result))) return;
  releaseInvariant(run, invariant);
  run.state.invariants = run.state.invariants.filter((other) => other !== invariant);
}

export function releaseInvariant(run: Run, invariant: Monitor): void {
  keepMargin(run, run.state.margins, invariant);
  keepSlack(run, run.state.slack, invariant);
  releaseMonitor(run, invariant);
}

/** Records what is left of an `ALWAYS`'s `WITHIN`, if that is the least so far for its statement. */
export function keepSlack(run: Run, slack: Map<StatementId, Slack>, invariant: Monitor): void {
  if (invariant.span === 0) return;
  const statement = statementOf(invariant);
  const left = Math.min(invariant.span, Math.max(0, invariant.due - run.plant.cycle));
  if (left < (slack.get(statement)?.left ?? Infinity))
    slack.set(statement, { left, span: invariant.span, cycle: run.plant.cycle });
}

/** Records an `ALWAYS`'s least margin, if that is the least so far for its statement. */
export function keepMargin(run: Run, margins: Map<StatementId, Approach | null>, invariant: Monitor): void {
  const statement = statementOf(invariant);
  const kept = margins.get(statement) ?? null;
  const own = approachOf(present(invariant.condition), run.watches.extreme(invariant.watch), run.plant.timebase);
  margins.set(statement, own && (!kept || own.margin < kept.margin) ? own : kept);
}
