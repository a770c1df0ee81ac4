// Finds the tagged checks that a run gave evidence for. A requirement is met only by these, and only if the run passed.
import type { Code } from '../../goal/bytecode/instruction.ts';
import { checkedKindsWith, isStep } from '../../goal/check/kinds.ts';
import { memoize } from '../../core/remember.ts';
import type { StatementId, StatementInfo, Verdict } from '../record.ts';
import { reachesIn, type Reach } from './effects.ts';
import type { Run } from './run.ts';
import type { Monitor, Task } from './state.ts';

/** These kinds of statement run their action in the same task. */
const INLINE = checkedKindsWith('inline');
const CONDITIONAL = checkedKindsWith('conditional');

/** A tagged `WHENEVER`, `IF` or `VERIFY` that encloses a statement, in its action or in its `ELSE`. */
interface Trigger {
  readonly id: StatementId;
  readonly inElse: boolean;
  readonly inSameTask: boolean;
}

/** Lists the triggers that enclose each statement, by its id. */
const triggersOf = memoize(({ statements }: Code) => {
  const triggers: Trigger[][] = [];
  for (const { parent, inElse } of statements) {
    const holder = parent === null ? undefined : statements[parent];
    if (!holder) {
      triggers.push([]);
      continue;
    }
    // That the commands of a `DIRECT` were given shows nothing.
    const isTrigger = holder.tags.length > 0 && CONDITIONAL.includes(holder.kind) && (inElse || !isStep(holder));
    const own = { id: holder.id, inElse: inElse || holder.kind === 'verify', inSameTask: true };
    const all = [...triggers[holder.id]!, ...(isTrigger ? [own] : [])];
    triggers.push(INLINE.includes(holder.kind) ? all : all.map((trigger) => ({ ...trigger, inSameTask: false })));
  }
  return triggers;
});

/**
 * Finds each `VERIFY` that has an `ELSE`. `VERIFY c, PRINT ...; ELSE ...` is parsed as a branch, and counts too. But if
 * its first action does more than report, it is a redline, which must fire to be proven.
 */
const contingenciesOf = memoize((code: Code): ReadonlySet<StatementId> => {
  const { statements } = code;
  const reaches = reachesIn(code);
  const acting = new Set(
    statements
      .filter(({ id }) => reaches[id] !== 'none')
      .flatMap(({ id }) => triggersOf(code)[id]!.flatMap((trigger) => (trigger.inElse ? [] : trigger.id))),
  );
  return new Set(
    statements.flatMap(({ parent, inElse }) => {
      if (parent === null) return [];
      const { id, kind, text } = statements[parent]!;
      if (isStep({ kind })) return inElse ? id : [];
      return kind === 'verify' || (kind === 'branch' && inElse && /^VERIFY/i.test(text) && !acting.has(id)) ? id : [];
    }),
  );
});

/** Notes that a task has started a statement. If it has an effect, the enclosing triggers have given evidence. */
export function noteStarted(run: Run, task: Task, statement: StatementId): void {
  const reach = reachesIn(run.state.code)[statement]!;
  if (reach !== 'none') creditTriggers(run, task, reach);
}

/** Notes that a `VERIFY` was decided true, or that its `FOR` held for a cycle or more until a `RELEASE`. */
export function noteVerified(run: Run, task: Task, statement: StatementId): void {
  run.state.proven.add(statement);
  creditTriggers(run, task, 'run');
}

/** An `ALWAYS` is judged when a cycle ends, so one that is released in the cycle that armed it was never judged. */
export function noteReleased({ state, plant }: Run, { kind, armed, seen, origin }: Monitor): void {
  if (kind === 'always' && seen === 'true' && plant.cycle > armed) state.proven.add(origin.chain[0]!);
}

/** Notes that the aftermath has ended without violating this `ALWAYS`. */
export function noteHeld({ state }: Run, { seen, origin }: Monitor): void {
  if (seen === 'true') state.proven.add(origin.chain[0]!);
}

function creditTriggers({ state: { code, proven, answered } }: Run, { frames, origin }: Task, reach: Reach): void {
  const triggers = triggersOf(code);
  const outermost = reach === 'action' || reach === 'program' ? frames.length - 1 : 0;
  for (let depth = outermost; depth < frames.length; depth++)
    for (const { id, inElse, inSameTask } of triggers[code.instructions[frames[depth]!.address]!.statement] ?? [])
      if (inSameTask || reach === 'program' || reach === 'run') (inElse ? answered : proven).add(id);
  if (reach !== 'run' || !origin) return;
  for (const link of origin.chain)
    for (const { id, inElse } of triggers[link] ?? []) (inElse ? answered : proven).add(id);
}

/** Lists the tagged `VERIFY`s that were false, and whose `ELSE` did no more than report it. */
export function ignoredIn({ state: { code, tripped, answered } }: Run): StatementId[] {
  return [...contingenciesOf(code)].filter(
    (id) => tripped[id] && !answered.has(id) && code.statements[id]!.tags.length > 0,
  );
}

/** Lists the tagged checks that a run with this verdict has given evidence for. */
export function provenBy(run: Run, verdict: Verdict): StatementId[] {
  const { code, proven, confirmed, answered, accepted, invariants, reached, tripped, stopping, aftermathRecord } =
    run.state;
  // A `hazard` or a `nogo` cuts the run short, even if it was expected, so no `ALWAYS` has then held to the end.
  const isComplete = verdict === 'go' || verdict === 'scrub';
  // Nor has one that is still in force when a `STOP AFTER` cuts the procedure short.
  const held = stopping && !aftermathRecord ? [] : invariants.filter(({ seen }) => seen === 'true');
  const holding = new Set(held.map(({ origin }) => origin.chain[0]));
  // A `VERIFY` that was true once shows nothing if it was also false, and nothing was done about that.
  const stands = (id: StatementId) =>
    !tripped[id] || answered.has(id) || accepted.some(({ statement }) => statement === id);
  const isProven = ({ id, kind }: StatementInfo) => {
    if (kind === 'always') return isComplete && !tripped[id] && (proven.has(id) || holding.has(id));
    if (kind === 'scrub') return Boolean(reached[id]);
    if (kind === 'verify' || kind === 'confirm') return proven.has(id) && stands(id);
    // A person's word proves nothing, but what is done for want of it does.
    if (kind === 'enter' || kind === 'direct') return answered.has(id);
    return proven.has(id) || (contingenciesOf(code).has(id) && confirmed.has(id) && stands(id));
  };
  return code.statements.filter((each) => each.tags.length > 0 && isProven(each)).map(({ id }) => id);
}
