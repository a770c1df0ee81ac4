// Finds what a test stated and the run never did. The walk follows the program as far as the run could have gone:
// through a scrub or a wait that never ended, but not down a side of a branch that was passed by.
import { NO_STATEMENT, type Address, type Code, type Instruction } from '../../goal/bytecode/instruction.ts';
import { instructionsAhead, isCheck, successors } from '../../goal/bytecode/reach.ts';
import { memoize } from '../../core/remember.ts';
import type { StatementId, StatementInfo } from '../record.ts';
import { present, type Run } from './run.ts';

/**
 * Whose a statement is. The test's `own` program owes every check and failure. A task of `meanwhile` owes its commands
 * too, since they are the test's stimulus. A program that is `performed` owes only its failures.
 */
type Part = 'own' | 'meanwhile' | 'performed';

/** In the order written. `ownOnly` leaves out all that the test's own program only performs. */
export function missedByTest(run: Run, ownOnly: boolean): StatementInfo[] {
  const { state } = run;
  const owed = new Set<StatementId>(
    ownOnly ? [] : [...state.cutOff, ...state.undecided].filter((id) => run.isInTestFile(id)),
  );
  const visits = new Map<string, readonly [Address, Part]>();
  const visit = (address: Address, part: Part) => visits.set(`${address} ${part}`, [address, part]);
  for (const address of [0, ...deadCodeOf(state.code)]) visit(address, 'own');
  // A map's iterator also visits what is added on the way.
  for (const [address, part] of visits.values()) {
    const instruction = run.instruction(address);
    if (isOwed(run, instruction, part)) owed.add(instruction.statement);
    for (const next of waysOn(run, address)) {
      const inner = partAt(run, address, next, part);
      if (inner !== 'performed' || !ownOnly) visit(next, inner);
    }
  }
  return neverDone(
    run,
    [...owed].sort((a, b) => a - b),
  );
}

/** Those of the statements that never did their work, in any copy of their program. */
export function neverDone(run: Run, statements: readonly StatementId[]): StatementInfo[] {
  const { code, reached, decided, heldUntilReleased } = run.state;
  const isDone = ({ id, kind }: StatementInfo) =>
    kind === 'verify' || kind === 'always' ? decided.has(id) || heldUntilReleased.has(id) : present(reached[id]) > 0;
  const suspects = statements.map((id) => run.info(id)).filter((statement) => !isDone(statement));
  if (suspects.length === 0) return [];
  const place = ({ at, kind }: StatementInfo) => `${kind} ${at.file}:${at.line}:${at.column}`;
  const done = new Set(code.statements.filter(isDone).map(place));
  return suspects.filter((statement) => !done.has(place(statement)));
}

function isOwed(run: Run, instruction: Instruction, part: Part): boolean {
  if (instruction.kind === 'fail') return true;
  if (part === 'own') return isCheck(instruction);
  return (
    part === 'meanwhile' &&
    (isCheck(instruction) || instruction.kind === 'command') &&
    run.isInTestFile(instruction.statement)
  );
}

function waysOn(run: Run, address: Address): readonly Address[] {
  const { code, decided, confirmed, tripped, scrub } = run.state;
  const instruction = run.instruction(address);
  const { statement } = instruction;
  if (instruction.kind === 'decide' && instruction.role !== 'assertion' && decided.has(statement))
    return [
      ...(confirmed.has(statement) ? [instruction.ifTrue] : []),
      ...(tripped[statement] ? [instruction.ifFalse] : []),
    ];
  if (instruction.kind === 'onScrub' && !scrub) return [instruction.next];
  // A step that follows a SCRUB and that a GO TO leads to is a branch of its own.
  if (instruction.kind === 'scrub') return jumpTargetsOf(code).has(address + 1) ? [] : [address + 1];
  return successors(code, address);
}

function partAt(run: Run, from: Address, to: Address, part: Part): Part {
  const instruction = run.instruction(from);
  if (instruction.kind === 'meanwhile' && to !== instruction.next) return 'meanwhile';
  if (instruction.kind !== 'perform' || to === from + 1 || part !== 'own') return part;
  // A subroutine may hold just the checks that the test is about. One that gives commands is a procedure, and a scrub
  // may well cut its checks off.
  const { belongsToTest, isHelper } = present(run.state.code.routines[instruction.routine]);
  const wasSkipped = !run.state.reached[instruction.statement];
  return (wasSkipped ? belongsToTest || isHelper : belongsToTest && isHelper) ? 'own' : 'performed';
}

const jumpTargetsOf = memoize(
  ({ instructions }: Code) => new Set(instructions.flatMap((each) => (each.kind === 'goto' ? each.to : []))),
);

/** The statements of the test's own program to which no path leads. */
const deadCodeOf = memoize((code: Code): Address[] => {
  const live = new Set(instructionsAhead(code, [0]));
  const own = code.instructions.slice(0, code.routines[1]?.entry);
  return own.flatMap((instruction, address) =>
    live.has(instruction) || instruction.statement === NO_STATEMENT ? [] : address,
  );
});
