// Compiles a checked program to the flat instructions that the executive runs.
import type { CheckedProgram, Statement } from '../check/program.ts';
import { statementsIn } from '../check/walk.ts';
import { memoize } from '../../core/remember.ts';
import type { Code } from './instruction.ts';
import { RoutineWriter } from './routine-writer.ts';

const NO_CODE: Code = { instructions: [], statements: [], routines: [] };

/** The program itself is routine 0. A campaign runs one program many times, so the result is kept. */
export const compileProgram = memoize((program: CheckedProgram): Code => appendProgram(NO_CODE, program));

/** Adds a program after `base`, whose addresses and ids stay as they are. The program itself is the first new routine. */
export function appendProgram(base: Code, program: CheckedProgram): Code {
  const output = { instructions: [...base.instructions], statements: [...base.statements] };
  const routines = program.routines.map((routine) => {
    const entry = output.instructions.length;
    const addresses = new RoutineWriter(output, routine, program.routines, base.routines.length).write();
    const topLevel = topLevelOf(routine.body);
    const finals = topLevel.filter((each) => isFinal(program, each)).map((each) => addresses.get(each)!);
    const assignments = topLevel.filter(({ kind }) => kind === 'let').map((each) => addresses.get(each)!);
    const { name, locals, belongsToTest, isTest, operatorTakes } = routine;
    const isHelper = !isTest && statementsIn(routine).every(({ kind }) => kind !== 'command');
    return { name, entry, locals, belongsToTest, operatorTakes, isHelper, assignments, finals };
  });
  return { ...output, routines: [...base.routines, ...routines] };
}

/** The statements that stand under no condition and in no task. A sequence only groups its own. */
function topLevelOf(body: readonly Statement[]): Statement[] {
  return body.flatMap((statement) => (statement.kind === 'sequence' ? topLevelOf(statement.action) : statement));
}

/** Whether it is a `FINALLY`, or performs a subroutine that has one and neither acts, waits nor branches. */
function isFinal(program: CheckedProgram, statement: Statement): boolean {
  if (statement.kind !== 'perform') return statement.kind === 'finally';
  const body = topLevelOf(program.routines[statement.routine]!.body);
  const others = body.filter((each) => !isFinal(program, each));
  return others.length < body.length && others.every(({ kind }) => ['let', 'print', 'always'].includes(kind));
}
