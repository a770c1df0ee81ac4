// Lists the variables that a program itself may set or fail.
import { memoize } from '../../core/remember.ts';
import { compileProgram } from '../../goal/bytecode/compile.ts';
import type { CheckedProgram } from '../../goal/check/program.ts';
import type { VariableId } from '../../model/check/variable.ts';
import type { Fault } from '../trial.ts';

export const commandedBy = memoize((program: CheckedProgram): ReadonlySet<VariableId> => {
  const commands = compileProgram(program).instructions.filter((step) => step.kind === 'command');
  return new Set(commands.flatMap(({ sets }) => sets.map(({ variable }) => variable)));
});

/** Lists the variables that something other than the model may set, vary or fail, in a run with these faults. */
export function disturbedBy(program: CheckedProgram, faults: readonly Pick<Fault, 'mode'>[]): Set<VariableId> {
  const { modes, dispersions } = program.header.campaign!;
  return new Set([
    ...commandedBy(program),
    ...failedBy(program),
    ...faults.map(({ mode }) => modes[mode]!.variable),
    ...dispersions.map(({ variable }) => variable),
  ]);
}

export const failedBy = memoize((program: CheckedProgram): ReadonlySet<VariableId> => {
  const failures = compileProgram(program).instructions.filter((step) => step.kind === 'fail');
  return new Set(failures.map(({ variable }) => variable));
});
