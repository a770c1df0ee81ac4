// Joins the FMUs of a plant to its variables. To the rest of the harness, an FMU is a segment whose statements are hidden.
import * as problem from '../../core/diagnostics/fmus.ts';
import { linkUnknownVariable } from '../../core/diagnostics/links.ts';
import type { Location } from '../../core/location.ts';
import { unitsDiffer } from '../../core/units/convert.ts';
import { unitOf } from '../../core/units/unit.ts';
import type { DraftVariable } from './declarations.ts';
import type { Segment } from './plant.ts';
import type { Report } from './report.ts';
import type { Table } from './table.ts';
import type { FmuPart, ValueType, VariableId } from './variable.ts';

/** One line of a link file, with what the FMU says of its own variable. */
export interface FmuPort {
  readonly variable: string;
  /** The FMU's name for it. */
  readonly name: string;
  readonly type: ValueType;
  readonly start: number;
  /** The unit as the FMU writes it, and as a databank would. */
  readonly unit: { readonly written: string; readonly meant: string } | undefined;
  at(): Location;
}

/** An FMU as its link file joins it to a plant. Its inputs include its parameters. */
export interface FmuPorts {
  readonly name: string;
  readonly at: Location;
  readonly inputs: readonly FmuPort[];
  readonly outputs: readonly FmuPort[];
  readonly unlisted: readonly UnlistedPort[];
}

/** An input, parameter or output that the link file leaves out. */
export interface UnlistedPort {
  readonly list: 'inputs' | 'parameters' | 'outputs';
  /** The FMU's name for it. */
  readonly name: string;
  /** The names that an import may have given to its variable. */
  readonly variables: readonly string[];
}

/** Checks the ports, and completes their variables. What the models compute must have been marked. */
export function joinFmus(plant: string, table: Table, fmus: readonly FmuPorts[], report: Report): FmuPart[] {
  const starts = new Map<DraftVariable, number>();

  const join = (port: FmuPort, complete: (variable: DraftVariable) => void): VariableId[] => {
    const { variable: name } = port;
    const id = table.ids.get(name);
    if (id === undefined) {
      if (!table.mayBeLost(name))
        report.add(linkUnknownVariable(port.at(), name, plant, report.nearest(name, table.ids)));
      return [];
    }
    matchTypeAndUnit(table.variables[id]!, port, report);
    complete(table.variables[id]!);
    return [id];
  };

  const outputs = fmus.map((fmu) =>
    fmu.outputs.flatMap((port) =>
      join(port, (variable) => {
        if (variable.computed) report.add(problem.fmuOutputComputed(port.at(), variable.name));
        variable.computed = true;
        // The FMU never feels a failure of its output, so the rules for a failed sensor must hold for it.
        variable.role ??= 'sensor';
      }),
    ),
  );
  const parts = fmus.map(({ name, at, inputs: ports }, index) => {
    const inputs = ports.flatMap((port) =>
      join(port, (variable) => {
        variable.read = true;
        if (variable.initialized) return;
        // The start value is not copied to the databank, where it would outlive a change to the FMU.
        const isClear = Number.isFinite(port.start) && (starts.get(variable) ?? port.start) === port.start;
        if (isClear) starts.set(variable, (variable.initial = port.start));
        else if (!variable.computed) report.add(problem.fmuStartsDisagree(port.at(), variable.name));
      }),
    );
    return { name, at, inputs, outputs: outputs[index]! };
  });
  for (const fmu of fmus) reportUnjoined(fmu, table, report);
  return parts;
}

/** A variable whose line has gone from the link file would stand still or do nothing, and so pass any check. */
function reportUnjoined({ at, unlisted }: FmuPorts, table: Table, report: Report): void {
  for (const { list, name, variables } of unlisted)
    for (const variable of variables) {
      const id = table.ids.get(variable);
      if (id === undefined) continue;
      const { read, computed } = table.variables[id]!;
      const isInUse = { inputs: read, parameters: read || computed, outputs: computed }[list];
      if (!isInUse) report.add(problem.fmuUnlisted(at, variable, name, list));
    }
}

function matchTypeAndUnit(variable: DraftVariable, { name, type, unit, at }: FmuPort, report: Report): void {
  if (variable.type !== type) return report.add(problem.fmuWrongType(at(), variable.name, name, type === 'D'));
  if (!unit) return;
  variable.unit ??= unit.meant;
  const [ours, theirs] = [unitOf(variable.unit), unitOf(unit.meant)];
  if (!unitsDiffer(ours, theirs)) return;
  const areKnown = ours.known && theirs.known;
  report.add(problem.fmuWrongUnit(at(), variable.name, variable.unit, name, unit.written, unit.meant, areKnown));
}

/** An FMU keeps state and moves with time, as a CMOD does, and any of its inputs may change any of its outputs. */
export function segmentOfFmu({ name, at, inputs, outputs }: FmuPart): Segment {
  return {
    kind: 'CMOD',
    isFmu: true,
    name,
    system: name,
    at,
    period: undefined,
    oncePerCycle: true,
    locals: [],
    statements: [],
    inputs: [...new Set(inputs)],
    outputs,
    level: 0,
    loop: undefined,
  };
}
