// Finds the plant variables that a check uses as limits. To raise one is to edit the check, though its words stay the same.
import { placeKey, type Location } from '../../core/location.ts';
import { compileProgram } from '../../goal/bytecode/compile.ts';
import { surveyCondition } from '../../goal/bytecode/survey.ts';
import type { Variable } from '../../model/check/variable.ts';
import type { Project } from '../../project/project.ts';

export interface Limit {
  readonly name: string;
  /** Its value when the plant starts, as GOAL text. */
  readonly initial: string;
}

/** The limits of the check that stands at `at`, in a test that has no errors. */
export function limitsOf(project: Project, test: { file: string; program: string }, at: Location): Limit[] {
  const { program } = project.checkProgram(test);
  const plant = program && project.plant(program.header.plant);
  if (!program || !plant) return [];
  const { variables } = plant.names;
  const ids = compileProgram(program)
    .statements.filter((statement) => placeKey(statement.at) === placeKey(at))
    .flatMap(({ condition }) => (condition ? surveyCondition(condition).tests : []))
    .flatMap((comparison) => {
      const read = comparison.variables.map(({ variable }) => variable);
      // The first variable of a comparison is what it is about, unless it is a constant that no model uses.
      const isConstant = (id: number) => !variables[id]!.computed && !variables[id]!.read;
      return read.filter((id, index) => index > 0 || (read.length > 1 && isConstant(id)));
    })
    .filter((id) => couldBeLimit(variables[id]!));

  // A model may compute a limit, so that its value is known only after cycle 0.
  const isComputed = ids.some((id) => variables[id]!.computed);
  const simulation = isComputed ? project.preparePlant(plant).program?.start() : undefined;
  simulation?.step();
  return [...new Set(ids)].map((id) => {
    const { name, initial, unit } = variables[id]!;
    return { name, initial: `${simulation?.read(id) ?? initial} ${unit ?? ''}`.trim() };
  });
}

function couldBeLimit({ type, integrated, role }: Variable): boolean {
  return type === 'C' && !integrated && role !== 'sensor' && role !== 'physical';
}
