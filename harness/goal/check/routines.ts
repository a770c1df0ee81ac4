// Checks programs as routines. A performed program is checked once for each distinct set of arguments, as a template is
// instantiated.
import * as problem from '../../core/diagnostics/procedures.ts';
import { grouped } from '../../core/words.ts';
import type { Program } from '../syntax/tree.ts';
import { fileDirectory, isCampaignStatement, isRunnable, isTestFile, type Definition } from './directory.ts';
import { checkOperatorTime } from './headers/operator-time.ts';
import { checkHiding } from './hiding.ts';
import { checkLabels } from './labels.ts';
import { outlineOf } from './outline.ts';
import type { Routine } from './program.ts';
import type { Binding, RoutineRequest, RoutineRequests } from './routine-request.ts';
import { written, type Scope } from './scope.ts';
import type { PlantView, CheckSession } from './session.ts';
import { checkAction } from './statements/action.ts';
import { addLocal } from './values/locals.ts';
import { addParameter, describeArgument } from './values/parameters.ts';
import type { Reference } from './values/reference.ts';
import { casesOf, writtenProgram } from './cases.ts';

/** Beyond its first, a program is copied for each set of arguments. Nested PERFORMs could make that exponential. */
const MAX_ROUTINE_COPIES = 10_000;
const MAX_COPIED_STATEMENTS = 500_000;

/** The routines made for one plant. */
export class Routines implements RoutineRequests {
  readonly checked: Routine[] = [];
  /** The scope in which each routine was checked, at the same index. */
  readonly scopes: Scope[] = [];
  private readonly session: CheckSession;
  private readonly plant: PlantView;
  private readonly requested: RoutineRequest[] = [];
  private readonly indices = new Map<Program, Map<string, number>>();
  private copies = { routines: 0, statements: 0, refused: false };

  constructor(session: CheckSession, plant: PlantView) {
    this.session = session;
    this.plant = plant;
  }

  /** Checks a program that has no caller, and all that it performs and that has not been checked yet. Gives its index. */
  checkFrom(root: Definition): number | undefined {
    this.copies = { routines: 0, statements: 0, refused: false };
    this.session.calls.explore(root);
    const index = this.request(withoutCaller(root));
    for (let next = this.requested[this.checked.length]; next; next = this.requested[this.checked.length]) {
      this.checked.push(this.check(next));
    }
    return index;
  }

  request(request: RoutineRequest): number | undefined {
    const { program, bindings, judging } = request;
    const indices = this.indices.get(program) ?? new Map<string, number>();
    this.indices.set(program, indices);
    const key = JSON.stringify([judging, bindings.map(describeBinding)]);
    const known = indices.get(key);
    if (known !== undefined) return known;
    if (indices.size > 0 && !this.allowsCopy(request)) return undefined;
    indices.set(key, this.requested.length);
    return this.requested.push(request) - 1;
  }

  /** Makes the scope at the top of a program, with its parameters declared. */
  scopeOf({ file, program, bindings, judging, at }: RoutineRequest): Scope {
    const parameters = new Map<string, Reference | undefined>();
    const { session, plant } = this;
    const performedAt = program.parameters.length > 0 ? at : undefined;
    const common = {
      session,
      plant,
      routines: this,
      file,
      program,
      parameters,
      performedAt,
      judging,
      observing: isTestFile(file),
    };
    const scope: Scope = {
      ...common,
      locals: new Map(),
      declaredAmounts: new Map(),
      reads: [],
      statement: program.at,
      undeclared: new Set(),
      tags: [],
    };
    program.parameters.forEach((parameter, index) => {
      const binding = bindings[index];
      if (parameter.kind === 'local' && binding?.kind === 'number') {
        addParameter(scope, parameter, binding.argument);
      } else if (parameter.kind === 'local') {
        const slot = addLocal(scope, parameter, binding?.kind === 'state' ? 'state' : undefined, undefined);
        if (slot && binding?.kind === 'state') slot.states = binding.states;
      } else if (parameters.has(parameter.name)) {
        session.report(problem.duplicateLocal(parameter.at, written(scope, parameter), program.at.line));
      } else {
        parameters.set(parameter.name, binding?.kind === 'variable' ? binding.reference : undefined);
      }
    });
    return scope;
  }

  private allowsCopy({ program, at }: RoutineRequest): boolean {
    const { copies } = this;
    if (copies.refused) return false;
    copies.routines += 1;
    copies.statements += outlineOf(program).length;
    if (copies.routines <= MAX_ROUTINE_COPIES && copies.statements <= MAX_COPIED_STATEMENTS) return true;
    const limit =
      copies.routines > MAX_ROUTINE_COPIES
        ? `${grouped(MAX_ROUTINE_COPIES)} copies of programs`
        : `${grouped(MAX_COPIED_STATEMENTS)} statements in copies of programs`;
    this.session.report(problem.tooManyRoutines(at ?? program.at, program.name, limit));
    copies.refused = true;
    return false;
  }

  private check(request: RoutineRequest): Routine {
    const { program } = request;
    if (!this.session.visited.has(program)) checkOnce(this.session, request);
    const scope = this.scopeOf(request);
    this.scopes.push(scope);
    const body = checkAction(scope, program.body);
    const locals = [...scope.locals.values()].map(({ name, type = 'number', unit, states, givenStates }) => ({
      name,
      type,
      unit: unit?.name || undefined,
      states: states ?? givenStates,
    }));
    const belongsToTest = isTestFile(request.file) || program.header.some(isCampaignStatement);
    return {
      name: program.name,
      at: program.at,
      belongsToTest,
      isTest: belongsToTest && isRunnable(program),
      locals,
      body,
      operatorTakes: checkOperatorTime(scope),
    };
  }
}

export function withoutCaller({ file, program }: Definition): RoutineRequest {
  return { file, program, bindings: program.parameters.map(() => undefined), judging: false, at: undefined };
}

/** Makes the checks that depend on neither the plant nor the caller. */
function checkOnce(session: CheckSession, { file, program: checked }: Definition): void {
  const program = writtenProgram(checked);
  session.visited.add(checked).add(program);
  if (checked.caseOf) session.reportAll(casesOf(session.sources, { file, program }).diagnostics);
  if (program.broken) session.reportSyntax(file);
  session.reportAll(checkLabels(program));
  checkHiding(session, { file, program });
  const [first, second] = fileDirectory(file).get(program.name) ?? [];
  if (first && second) {
    const repeat = first.program === program ? second.program : program;
    session.report(problem.duplicateProgram(repeat.at, program.name, first.program.at.line));
  }
}

function describeBinding(binding: Binding): string {
  if (binding?.kind === 'variable') return `<${binding.reference.name}>`;
  if (binding?.kind === 'state') return `state ${binding.states.join('/')}`;
  return binding ? describeArgument(binding.argument) : '';
}
