// Lists the variables that a program itself may set or fail.
import { memoize } from '../../core/remember.ts';
import { compileProgram } from '../../goal/bytecode/compile.ts';
import type { CheckedProgram } from '../../goal/check/program.ts';
import type { VariableId } from '../../model/check/variable.ts';

export const commandedBy = memoize((program: CheckedProgram): ReadonlySet<VariableId> => {
  const commands = compileProgram(program).instructions.filter((step) => step.kind === 'command');
  return new Set(commands.flatMap(({ sets }) => sets.map(({ variable }) => variable)));
});

export const failedBy = memoize((program: CheckedProgram): ReadonlySet<VariableId> => {
  const failures = compileProgram(program).instructions.filter((step) => step.kind === 'fail');
  return new Set(failures.map(({ variable }) => variable));
});
