// Defines what the GOAL checker reads from a project.
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { CaseTable } from '../../formats/table/cases.ts';
import type { GoalFile, Name } from '../syntax/tree.ts';
import type { PlantNames } from '../../model/check/variable.ts';

/**
 * What the checker needs from a project. Indexes are remembered for each `ProgramSources`, `GoalFile` and `PlantNames`
 * object, so pass the same objects again while nothing has changed, and new ones when something has.
 */
export interface ProgramSources {
  /** Every GOAL file of the project. Asked for only when a name is not found in the file that uses it. */
  goalFiles(): readonly GoalFile[];
  /** The databank names, in capitals. */
  plantNames(): readonly string[];
  /** One of `plantNames()`, with its errors and warnings. Asked for only when a program needs it. */
  plant(name: string): { readonly names: PlantNames; readonly diagnostics: readonly Diagnostic[] };
  /** The ids in `requirements.csv`, or undefined if the project has none. */
  requirementIds(): readonly string[] | undefined;
  /** Reads the table that a `CASES FROM` names, for a program that wants these locals. */
  caseTable(table: Name, locals: readonly string[]): CaseTable;
  /** Lists the names of the link files in capitals, such as `DRIVE` for `drive.link.json`. */
  linkNames(): readonly string[];
}
