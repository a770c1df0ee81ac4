// Records how a run ends: its verdict, the reason and the deciding statement.
import { RuleBroken } from '../../plant/conditions/evaluate.ts';
import { formatQuantity } from '../../core/format.ts';
import { PlantError } from '../../plant/plant.ts';
import type { CheckResult, StatementId, Verdict } from '../record.ts';
import { present, type Run } from './run.ts';
import type { Ending } from './state.ts';

/** The reason of a `SCRUB` that has no text. */
export const NO_REASON = 'No reason was given';

const SEVERITY: Record<Verdict, number> = { go: 0, scrub: 0, nogo: 0, timeout: 0, hazard: 1, error: 2 };

/** Ends the run. The first ending is kept, unless a later one is more severe. */
export function end(run: Run, ending: Ending): void {
  const { state } = run;
  if (!state.ending || SEVERITY[ending.verdict] > SEVERITY[state.ending.verdict])
    state.ending = withAftermathNote(run, ending);
}

/** Makes an ending at the first statement of `chain`. */
export function endingAt(
  run: Run,
  verdict: Verdict,
  reason: string | null,
  chain: readonly StatementId[],
  check: CheckResult | null = null,
): Ending {
  const statement = chain[0] ?? null;
  return { verdict, reason, location: statement === null ? null : run.info(statement).at, statement, chain, check };
}

export function endAt(run: Run, verdict: Verdict, reason: string | null, chain: readonly StatementId[]): void {
  end(run, endingAt(run, verdict, reason, chain));
}

/**
 * Ends the run at a check that has failed, and says whether it did. If an `ACCEPT` covers the check and all its
 * variables have failed, the violation is only noted: the run must go on, since something worse may follow.
 */
export function endUnlessAccepted(run: Run, ending: Ending): boolean {
  const { state, setup } = run;
  const statement = present(ending.statement);
  const { tags, at: location } = run.info(statement);
  const risk = setup.program.header.accepted.findIndex(
    ({ tag, variables }) => tags.includes(tag) && variables.every((variable) => state.everFailed.has(variable)),
  );
  if (risk < 0) {
    end(run, ending);
    return true;
  }
  if (state.accepted.some((earlier) => earlier.statement === statement)) return false;
  const { verdict, reason } = withAftermathNote(run, ending);
  state.accepted = [
    ...state.accepted,
    { ...run.moment, verdict, reason: reason ?? '', location, statement, tags, risk },
  ];
  return false;
}

/** Adds to the reason that the ending came in the aftermath, since its time lies beyond the procedure's. */
function withAftermathNote(run: Run, ending: Ending): Ending {
  const { aftermath } = run.state;
  if (!aftermath || ending === aftermath.ending) return ending;
  const delay = formatQuantity(run.seconds(run.plant.cycle - aftermath.from), 'SEC', 12);
  const hint =
    ending.verdict === 'hazard'
      ? 'Leave the plant safe or, if the condition should hold only for a while, RELEASE it or state an AFTERMATH'
      : 'If the plant is not meant to run on for so long, state an AFTERMATH';
  const cause = (ending.reason ?? '').replace(/\.$/, '');
  return {
    ...ending,
    reason: `${cause}. This came ${delay} after the procedure had ended ${aftermath.ending.verdict}. ${hint}`,
  };
}

/**
 * Ends the run with the verdict `error` if the model or the running statement broke a rule. Any other error is
 * rethrown.
 */
export function endInError(run: Run, error: unknown): void {
  const { task, monitor, statement } = run;
  const chain = statement === null ? [] : task ? run.chainOf(task) : (monitor?.origin.chain ?? []);
  const ending = { verdict: 'error', statement: null, chain, check: null } as const;
  if (error instanceof PlantError) return end(run, { ...ending, reason: error.message, location: error.at });
  if (!(error instanceof RuleBroken)) throw error;
  const cause = error.message.charAt(0).toUpperCase() + error.message.slice(1);
  if (statement === null) end(run, { ...ending, reason: cause, location: run.setup.program.at });
  else endAt(run, 'error', `${cause}, at ${run.info(statement).text}`, chain);
}
