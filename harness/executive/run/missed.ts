// Finds what a test stated and the run never did. The walk follows the program as far as the run could have gone. It
// passes through a scrub or a wait that never ended, but it skips the side of a branch that was not taken.
import { NO_STATEMENT, type Address, type Code, type Instruction } from '../../goal/bytecode/instruction.ts';
import { instructionsAhead, isCheck, successors } from '../../goal/bytecode/reach.ts';
import { memoize } from '../../core/remember.ts';
import type { StatementId, StatementInfo } from '../record.ts';
import { present, type Run } from './run.ts';

/**
 * Where a statement stands, which decides whether it is required to run. In the test's `own` program, every check and
 * failure is. In a `meanwhile` task the commands are too, since they are the test's stimulus. In a `performed` program,
 * only the failures are.
 */
type Context = 'own' | 'meanwhile' | 'performed';

/** Lists the missed statements in the order written. `ownOnly` leaves out the programs that the test only performs. */
export function missedByTest(run: Run, ownOnly: boolean): StatementInfo[] {
  const { state } = run;
  const required = new Set<StatementId>(
    ownOnly ? [] : [...state.cutOff, ...state.undecided].filter((id) => run.isInTestFile(id)),
  );
  const visits = new Map<string, readonly [Address, Context]>();
  const visit = (address: Address, context: Context) => visits.set(`${address} ${context}`, [address, context]);
  for (const address of [0, ...deadCodeOf(state.code)]) visit(address, 'own');
  // A map's iterator also visits the entries that are added during the loop.
  for (const [address, context] of visits.values()) {
    const instruction = run.instruction(address);
    if (isRequired(run, instruction, context)) required.add(instruction.statement);
    for (const next of nextAddresses(run, address)) {
      const inner = contextAt(run, address, next, context);
      if (inner !== 'performed' || !ownOnly) visit(next, inner);
    }
  }
  return neverDone(
    run,
    [...required].sort((a, b) => a - b),
  );
}

/** Picks the statements that never did their work, in any compiled copy of their program. */
export function neverDone(run: Run, statements: readonly StatementId[]): StatementInfo[] {
  const { code, reached, decided, heldUntilReleased } = run.state;
  const isDone = ({ id, kind }: StatementInfo) =>
    kind === 'verify' || kind === 'always' || kind === 'confirm'
      ? decided.has(id) || heldUntilReleased.has(id)
      : present(reached[id]) > 0;
  const suspects = statements.map((id) => run.info(id)).filter((statement) => !isDone(statement));
  if (suspects.length === 0) return [];
  const place = ({ at, kind }: StatementInfo) => `${kind} ${at.file}:${at.line}:${at.column}`;
  const done = new Set(code.statements.filter(isDone).map(place));
  return suspects.filter((statement) => !done.has(place(statement)));
}

function isRequired(run: Run, instruction: Instruction, context: Context): boolean {
  if (instruction.kind === 'fail' || instruction.kind === 'slip') return true;
  if (context === 'own') return isCheck(instruction);
  return (
    context === 'meanwhile' &&
    (isCheck(instruction) || instruction.kind === 'command' || instruction.kind === 'answer') &&
    run.isInTestFile(instruction.statement)
  );
}

function nextAddresses(run: Run, address: Address): readonly Address[] {
  const { code, decided, confirmed, tripped, scrub, ending } = run.state;
  const instruction = run.instruction(address);
  const { statement } = instruction;
  if (instruction.kind === 'decide' && instruction.role !== 'assertion' && decided.has(statement))
    return [
      ...(confirmed.has(statement) ? [instruction.ifTrue] : []),
      ...(tripped[statement] ? [instruction.ifFalse] : []),
    ];
  // The commands of a `DIRECT` that was answered are not missed, since a slip may have left them out.
  if (instruction.kind === 'ask' && decided.has(statement))
    return [
      ...(confirmed.has(statement) ? [instruction.next] : []),
      ...(tripped[statement] ? [instruction.ifFalse] : []),
    ];
  if (instruction.kind === 'onScrub' && !scrub) return [instruction.next];
  // A hazard or a nogo runs no `FINALLY`. One that is shared with other tests is then no claim of this test.
  const isCutShort = ending?.verdict === 'hazard' || ending?.verdict === 'nogo';
  if (instruction.kind === 'finally' && isCutShort && run.info(statement).routine !== run.setup.program.name)
    return [instruction.next];
  // A step that follows a SCRUB and that a GO TO leads to is a branch of its own.
  if (instruction.kind === 'scrub') return jumpTargetsOf(code).has(address + 1) ? [] : [address + 1];
  return successors(code, address);
}

function contextAt(run: Run, from: Address, to: Address, context: Context): Context {
  const instruction = run.instruction(from);
  if (instruction.kind === 'meanwhile' && to !== instruction.next) return 'meanwhile';
  if (instruction.kind !== 'perform' || to === from + 1 || context !== 'own') return context;
  // A subroutine may hold the very checks that the test is about, so they are required. One that gives commands is a
  // procedure, whose checks a scrub may rightly skip.
  const { belongsToTest, isHelper } = present(run.state.code.routines[instruction.routine]);
  const wasSkipped = !run.state.reached[instruction.statement];
  return (wasSkipped ? belongsToTest || isHelper : belongsToTest && isHelper) ? 'own' : 'performed';
}

const jumpTargetsOf = memoize(
  ({ instructions }: Code) => new Set(instructions.flatMap((each) => (each.kind === 'goto' ? each.to : []))),
);

/** Finds the statements of the test's own program to which no path leads. */
const deadCodeOf = memoize((code: Code): Address[] => {
  const live = new Set(instructionsAhead(code, [0]));
  const own = code.instructions.slice(0, code.routines[1]?.entry);
  return own.flatMap((instruction, address) =>
    live.has(instruction) || instruction.statement === NO_STATEMENT ? [] : address,
  );
});
