// Resolves the `<NAME>`s of a procedure, and records which variables it reads.
import * as problem from '../../../core/diagnostics/procedures.ts';
import { SECONDS } from '../../../core/units/unit.ts';
import type { VariableId } from '../../../model/check/variable.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Formula } from '../condition.ts';
import { isRecording } from '../saved-tests.ts';
import { report, type Scope } from '../scope.ts';
import type { BuiltinReference, PlantReference, Reference } from './reference.ts';

const BUILTINS = new Map<string, BuiltinReference>([
  ['CDT', { kind: 'builtin', name: 'CDT', type: 'C', unit: SECONDS }],
  ['ELAPSED', { kind: 'builtin', name: 'ELAPSED', type: 'C', unit: SECONDS }],
  ['HOLDING', { kind: 'builtin', name: 'HOLDING', type: 'D', unit: undefined }],
]);

export function resolveVariable(scope: Scope, node: tree.Variable): Reference | undefined {
  const { name } = node;
  if (scope.parameters.has(name)) return scope.parameters.get(name);
  const builtin = BUILTINS.get(name);
  const { names, mayHaveLost } = scope.plant;
  const id = names?.ids.get(name);
  if (builtin && id !== undefined && !isInRecording(scope)) report(scope, problem.builtinHidesVariable(node.at, name));
  if (builtin) return builtin;
  if (id !== undefined) return plantReference(scope, id);
  if (mayHaveLost(name)) return undefined;
  return report(scope, problem.unknownVariable(node.at, name, names?.name, suggestVariable(scope, node)));
}

/** `id` must be that of a variable of the scope's plant. */
export function plantReference(scope: Scope, id: VariableId): PlantReference {
  const variable = scope.plant.names!.variables[id]!;
  // The plant keeps its units in capitals, however they were typed.
  const unit = variable.unit ? { ...scope.session.unit(variable.unit), inCapitals: false } : undefined;
  return { kind: 'plant', name: variable.name, type: variable.type, unit, id, variable };
}

/** A recording checks every built-in, and means no variable of the plant by it. */
export function isInRecording({ file }: Scope): boolean {
  return file.programs.some((program) => isRecording({ file, program }));
}

/** Resolves a variable that is to be commanded or failed. */
export function resolveTarget(scope: Scope, node: tree.Variable): PlantReference | undefined {
  const reference = resolveVariable(scope, node);
  return reference?.kind === 'builtin' ? report(scope, problem.readOnly(node.at, reference.name)) : reference;
}

/**
 * Checks a read. Hazards are judged on true values and procedures act on sensors, so it warns of a read that does the
 * opposite.
 */
export function readVariable(scope: Scope, node: tree.Variable, reference: Reference): Formula {
  if (reference.kind === 'builtin') return { kind: 'builtin', name: reference.name };
  const { name, role } = reference.variable;
  const { qualifier, at } = node;
  const actual = qualifier === 'ACTUAL';
  scope.reads.push({ node, reference, statement: scope.statement, judging: scope.judging, observing: scope.observing });
  if (scope.judging) {
    if (role === 'sensor' && !qualifier) report(scope, problem.sensorJudged(at, name));
  } else if ((actual || role === 'physical') && !scope.observing) {
    report(scope, problem.truthRead(at, name, actual));
  }
  return { kind: 'variable', variable: reference.id, actual: actual && role !== 'physical' };
}

/** Whether `<name>` would be found. */
export function isVariable({ parameters, plant }: Scope, name: string): boolean {
  return parameters.has(name) || BUILTINS.has(name) || (plant.names?.ids.has(name) ?? false);
}

function suggestVariable(scope: Scope, { name, at }: tree.Variable): string | undefined {
  if (scope.locals.has(name)) return `the local (${name})`;
  let inCopy: string | undefined;
  const near = scope.session.suggest(at.file, name, function* () {
    yield* scope.parameters.keys();
    yield* BUILTINS.keys();
    const suffix = `:${name}`;
    for (const candidate of scope.plant.names?.ids.keys() ?? []) {
      if (candidate.endsWith(suffix)) inCopy ??= candidate;
      yield candidate;
    }
  });
  const suggestion = inCopy ?? near;
  return suggestion && `<${suggestion}>`;
}
