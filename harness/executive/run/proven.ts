// Which tagged checks a run gave evidence for. A requirement is met only by these, and only if the run passed.
import type { Code } from '../../goal/bytecode/instruction.ts';
import { memoize } from '../../core/remember.ts';
import type { StatementId, StatementInfo, Verdict } from '../record.ts';
import type { Run } from './run.ts';
import type { Monitor, Task } from './state.ts';

/**
 * How far a statement's effect reaches. A `LET` is felt only in its own `program`, a wait in its own `task`, and a
 * jump in the `action` that is both. So a subroutine that reads a value, only to print it, has done nothing for its caller.
 */
type Reach = 'none' | 'action' | 'program' | 'task' | 'run';

/** A statement that only holds others has no effect of its own. Nor has a `VERIFY`, until it is decided true. */
const REACH: Readonly<Record<StatementInfo['kind'], Reach>> = {
  print: 'none',
  verify: 'none',
  branch: 'none',
  sequence: 'none',
  perform: 'none',
  concurrently: 'none',
  meanwhile: 'none',
  every: 'none',
  whenever: 'none',
  onScrub: 'none',
  finally: 'none',
  goto: 'action',
  terminate: 'action',
  let: 'program',
  wait: 'task',
  when: 'task',
  command: 'run',
  fail: 'run',
  reset: 'run',
  always: 'run',
  scrub: 'run',
  startCountdown: 'run',
  holdCountdown: 'run',
  resumeCountdown: 'run',
  releaseStep: 'run',
  releaseProgram: 'run',
  releaseAll: 'run',
} as const;

/** These run their action in the task that they are in. */
const INLINE: readonly StatementInfo['kind'][] = ['sequence', 'when', 'verify', 'branch'];

/** For each statement, the tagged `WHENEVER`s and `IF`s that have fired if it runs. An `IF` does not fire its `ELSE`. */
const triggersOf = memoize(({ statements }: Code) => {
  const triggers: { readonly id: StatementId; readonly inSameTask: boolean }[][] = [];
  for (const { parent, inElse } of statements) {
    const holder = parent === null ? undefined : statements[parent];
    if (!holder) {
      triggers.push([]);
      continue;
    }
    const fired = holder.tags.length > 0 && (holder.kind === 'whenever' || (holder.kind === 'branch' && !inElse));
    const all = [...triggers[holder.id]!, ...(fired ? [{ id: holder.id, inSameTask: true }] : [])];
    triggers.push(INLINE.includes(holder.kind) ? all : all.map(({ id }) => ({ id, inSameTask: false })));
  }
  return triggers;
});

/** The task has started the statement that it is at. */
export function noteStarted(run: Run, task: Task, statement: StatementId): void {
  const reach = REACH[run.info(statement).kind];
  if (reach !== 'none') creditTriggers(run, task, reach);
}

/** The `VERIFY` that the task is at has been decided true. */
export function noteVerified(run: Run, task: Task, statement: StatementId): void {
  run.state.proven.add(statement);
  creditTriggers(run, task, 'run');
}

/** An `ALWAYS` is judged when a cycle ends, so one that is released in the cycle that armed it was never judged. */
export function noteReleased({ state, machine }: Run, { kind, armed, seen, origin }: Monitor): void {
  if (kind === 'always' && seen === 'true' && machine.cycle > armed) state.proven.add(origin.chain[0]!);
}

/** The aftermath has ended, and this `ALWAYS` was not violated in it. */
export function noteHeld({ state }: Run, { seen, origin }: Monitor): void {
  if (seen === 'true') state.proven.add(origin.chain[0]!);
}

function creditTriggers({ state: { code, proven } }: Run, { frames, origin }: Task, reach: Reach): void {
  const triggers = triggersOf(code);
  const outermost = reach === 'action' || reach === 'program' ? frames.length - 1 : 0;
  for (let depth = outermost; depth < frames.length; depth++)
    for (const { id, inSameTask } of triggers[code.instructions[frames[depth]!.address]!.statement] ?? [])
      if (inSameTask || reach === 'program' || reach === 'run') proven.add(id);
  if (reach !== 'run' || !origin) return;
  for (const link of origin.chain) for (const { id } of triggers[link] ?? []) proven.add(id);
}

/** A `hazard` or a `nogo` cuts the run short, even if it was expected, so no `ALWAYS` has then held to the end. */
export function provenBy({ state }: Run, verdict: Verdict): StatementId[] {
  const { code, proven, invariants, reached, tripped } = state;
  const isWhole = verdict === 'go' || verdict === 'scrub';
  const holding = new Set(invariants.filter(({ seen }) => seen === 'true').map(({ origin }) => origin.chain[0]));
  const isProven = ({ id, kind }: StatementInfo) => {
    if (kind === 'always') return isWhole && !tripped[id] && (proven.has(id) || holding.has(id));
    return kind === 'scrub' ? Boolean(reached[id]) : proven.has(id);
  };
  return code.statements.filter((each) => each.tags.length > 0 && isProven(each)).map(({ id }) => id);
}
