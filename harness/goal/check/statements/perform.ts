// Checks `PERFORM` with its arguments, and `RELEASE PROGRAM`.
import * as problem from '../../../core/diagnostics/procedures.ts';
import { describeLocation, type Location } from '../../../core/location.ts';
import { ON_OFF } from '../../../core/words.ts';
import type * as tree from '../../syntax/tree.ts';
import type { Formula } from '../condition.ts';
import { fileDirectory, lookUp, projectDirectory, type Definition } from '../directory.ts';
import type { StatementBody } from '../program.ts';
import type { Binding } from '../routine-request.ts';
import { report, written, type Scope } from '../scope.ts';
import { checkAlone } from '../values/comparisons.ts';
import { checkValue } from '../values/formula.ts';
import { checkState } from '../values/state.ts';
import type { States } from '../values/slot.ts';
import { resolveVariable } from '../values/variables.ts';
import { casesOf, hasCases } from '../cases.ts';
import type { CheckSession } from '../session.ts';

const MAX_PLACES_SHOWN = 5;

interface Argument {
  readonly binding: Binding;
  /** Only an `(X)` parameter is given a value. */
  readonly value?: Formula | undefined;
}

export function checkPerform(scope: Scope, node: tree.StatementOf<'perform'>): StatementBody | undefined {
  const callee = findCallee(scope, node);
  if (!callee) {
    for (const argument of node.args) {
      // A variable may be meant for a <V> parameter, which does not read it.
      if (argument.kind === 'variable') resolveVariable(scope, argument);
      else checkAlone(scope, argument);
    }
    return undefined;
  }
  const args = callee.program.parameters.map((parameter, index) => checkArgument(scope, parameter, node, index));
  const bindings = args.map(({ binding }) => binding);
  const routine = scope.routines.request({ ...callee, bindings, judging: scope.judging, at: node.at });
  return routine === undefined
    ? undefined
    : { kind: 'perform', routine, args: args.flatMap(({ value }) => value ?? []) };
}

export function checkReleaseProgram(scope: Scope, { program }: tree.StatementOf<'releaseProgram'>): StatementBody {
  findPrograms(scope, program);
  return { kind: 'releaseProgram', program: program.name };
}

/** Reports a program with `CASES` where one run is wanted. To pick a case for the caller would leave the rest untested. */
export function refuseWhole(session: CheckSession, whole: Definition, at: Location, isPerformed: boolean): void {
  const { all, diagnostics } = casesOf(session.sources, whole);
  if (all[0]) session.report(problem.needsCase(at, whole.program.name, all.length, all[0].name, isPerformed));
  else session.reportAll(diagnostics);
}

function findCallee(scope: Scope, node: tree.StatementOf<'perform'>): Definition | undefined {
  const { name, at } = node.program;
  const found = findPrograms(scope, node.program);
  const [callee] = found;
  if (!callee) return undefined;
  if (found.length > 1) {
    const places = found.slice(0, MAX_PLACES_SHOWN).map(({ program }) => describeLocation(program.at));
    return report(scope, problem.ambiguousProgram(at, name, places.join(', ')));
  }
  if (hasCases(callee.program)) {
    refuseWhole(scope.session, callee, at, true);
    return undefined;
  }
  const recursion = scope.session.calls.recursive.get(node);
  if (recursion) return report(scope, recursion);
  const { parameters, broken } = callee.program;
  if (parameters.length === node.args.length) return callee;
  // A program with a syntax error may have lost some of its parameters.
  if (broken) scope.session.reportSyntax(callee.file);
  const names = parameters.map((each) => (each.kind === 'local' ? `(${each.name})` : `<${each.name}>`));
  return broken ? undefined : report(scope, problem.performArguments(node.at, name, names, node.args.length));
}

function findPrograms(scope: Scope, { name, at }: tree.Name): readonly Definition[] {
  const { session, file } = scope;
  const found = lookUp(session.sources, file, name);
  if (found.length === 0) {
    const names = () => [...fileDirectory(file).keys(), ...projectDirectory(session.sources).keys()];
    report(scope, problem.unknownProgram(at, name, 'the project', session.suggest(at.file, name, names)));
  }
  return found;
}

function checkArgument(
  scope: Scope,
  parameter: tree.Variable | tree.Local,
  { args }: tree.StatementOf<'perform'>,
  index: number,
): Argument {
  const node = args[index];
  if (!node) return { binding: undefined };
  if (parameter.kind === 'variable') {
    if (node.kind !== 'variable' || node.qualifier) {
      return { binding: report(scope, problem.variableArgument(node.at, written(scope, node), parameter.name)) };
    }
    const reference = resolveVariable(scope, node);
    return { binding: reference && { kind: 'variable', reference } };
  }
  if (node.kind === 'word') {
    const states = statesWith(scope, node.name, args);
    const value = checkState(scope, node, `(${parameter.name})`, states);
    return { binding: value && { kind: 'state', states }, value };
  }
  const value = checkValue(scope, node);
  if (!value) return { binding: undefined };
  return {
    binding: value.type === 'state' ? { kind: 'state', states: value.states } : { kind: 'number', argument: value },
    value: value.formula,
  };
}

/** In `WITH <VENT>, OPEN`, the word is that of the first variable among the arguments that has it. */
function statesWith(scope: Scope, word: string, args: readonly tree.Value[]): States {
  for (const argument of ON_OFF.includes(word) ? [] : args) {
    const reference = argument.kind === 'variable' ? resolveVariable(scope, argument) : undefined;
    if (reference?.kind === 'plant' && reference.variable.states?.includes(word)) return reference.variable.states;
  }
  return ON_OFF;
}
