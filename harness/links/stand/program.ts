// Decides whether a program can run on a real stand, and leaves out the checks that only a simulation can make.
import type { Diagnostic } from '../../core/diagnostic.ts';
import { notForStand, notOnDevice, noSafing, uncheckedOnStand } from '../../core/diagnostics/stand.ts';
import { placeKey } from '../../core/location.ts';
import type { Formula } from '../../goal/check/condition.ts';
import { childrenOf, isStep } from '../../goal/check/kinds.ts';
import type { Action, CheckedProgram, PrintItem, Routine, Statement } from '../../goal/check/program.ts';
import { flatten } from '../../goal/check/walk.ts';
import { fits, rangeOf } from '../../formats/wires/field.ts';
import { isCommand, type PlantNames, type VariableId } from '../../model/check/variable.ts';
import { wireMapOf } from '../../model/check/wire-map.ts';
import type { ModbusPoint } from './scanner.ts';

export interface StandProgram {
  /** Each check that is left out only logs that it was. */
  readonly program: CheckedProgram;
  readonly unchecked: readonly Statement[];
  /** The variables that it reads or commands, and those that it commands. */
  readonly variables: ReadonlySet<VariableId>;
  readonly commanded: ReadonlySet<VariableId>;
  /** The `placeKey` of each statement that uses no reading. */
  readonly blind: ReadonlySet<string>;
  /** With any error, it must not run. */
  readonly diagnostics: readonly Diagnostic[];
}

type Reading = Extract<Formula, { kind: 'variable' }>;

const NOT_MEASURED: PrintItem = { kind: 'text', text: '(not measured)' };

export function programForStand(program: CheckedProgram, names: PlantNames): StandProgram {
  const screen = new Screen(names);
  const acting = actingRoutines(program.routines);
  const routines = program.routines.map((routine, index) => ({
    ...routine,
    body: screen.action(routine.body, !acting.has(index)),
  }));
  const { unchecked, variables, commanded, reading } = screen;
  const statements = routines.flatMap(({ body }) => flatten(body));
  const blind = new Set(statements.map(({ at }) => placeKey(at)).filter((place) => !reading.has(place)));
  const hasSafing = statements.some(({ kind }) => kind === 'onScrub');
  const diagnostics = [
    ...screenHeader(program),
    ...screen.diagnostics,
    ...(commanded.size > 0 && !hasSafing ? [noSafing(program.at)] : []),
  ];
  return { program: { ...program, routines }, unchecked, variables, commanded, blind, diagnostics };
}

function screenHeader({ header, at }: CheckedProgram): Diagnostic[] {
  const causes = [
    header.campaign && 'it is a campaign',
    header.operator.isScripted && "it scripts the operator's answers",
    header.expected.some((verdict) => verdict === 'nogo' || verdict === 'hazard') && 'it expects to fail',
  ];
  return [
    ...causes.flatMap((cause) => (cause ? notForStand(at, 'This program', cause) : [])),
    ...header.links.map((link) =>
      notForStand(link.at, `ATTACH (${link.name})`, 'a controller runs only beside a simulation'),
    ),
  ];
}

/** Lists the routines that can run other than as part of a `FINALLY`. */
function actingRoutines(routines: readonly Routine[]): Set<number> {
  const acting = new Set([0]);
  const visit = (statement: Statement): void => {
    if (statement.kind === 'perform') acting.add(statement.routine);
    if (statement.kind !== 'finally') childrenOf(statement).forEach(visit);
  };
  // A set's iterator also visits what is added on the way.
  for (const index of acting) routines[index]!.body.forEach(visit);
  return acting;
}

/** Lists the readings in a part of a statement. It does not go into other statements. */
function readingsIn(part: unknown, skipped: readonly unknown[] = []): Reading[] {
  if (typeof part !== 'object' || part === null || skipped.includes(part)) return [];
  if ('kind' in part && part.kind === 'variable') return [part as Reading];
  return Object.values(part).flatMap((inner) => readingsIn(inner, skipped));
}

class Screen {
  readonly unchecked: Statement[] = [];
  readonly variables = new Set<VariableId>();
  readonly commanded = new Set<VariableId>();
  /** The places of the statements that use a reading. */
  readonly reading = new Set<string>();
  readonly diagnostics: Diagnostic[] = [];
  readonly #names: PlantNames;
  readonly #points: ReadonlyMap<VariableId, ModbusPoint>;

  constructor(names: PlantNames) {
    this.#names = names;
    this.#points = new Map(wireMapOf('modbus', names.variables).points.map((point) => [point.id, point]));
  }

  /** `isFinal` says that the action runs only as part of a `FINALLY`. */
  action(action: Action, isFinal: boolean): Statement[] {
    return action.map((statement) => this.#statement(this.#withoutTruth(statement, isFinal), isFinal));
  }

  /** An `ALWAYS` or a final check decides nothing that the procedure does, so the procedure is the same without it. */
  #withoutTruth(statement: Statement, isFinal: boolean): Statement {
    const truthIn = (part: unknown) => readingsIn(part).find((reading) => this.#isTruth(reading));
    if (statement.kind === 'print')
      return { ...statement, items: statement.items.map((item) => (truthIn(item) ? NOT_MEASURED : item)) };
    const isJudge = statement.kind === 'always' || (statement.kind === 'verify' && isFinal && !statement.otherwise);
    const truth = isJudge && truthIn(statement);
    if (!truth) return statement;
    const { at, text, label } = statement;
    this.unchecked.push(statement);
    this.diagnostics.push(uncheckedOnStand(at, text, this.#nameOf(truth)));
    return {
      kind: 'print',
      items: [{ kind: 'text', text: `Not checked on the stand: ${text}` }],
      at,
      text,
      label,
      tags: [],
    };
  }

  #statement(statement: Statement, isFinal: boolean): Statement {
    const { at, text } = statement;
    const cause = whyOnlySimulated(statement);
    if (cause) this.diagnostics.push(notForStand(at, text, cause));
    // A person answers a step, so what the simulated operator would have looked at is not read.
    for (const reading of readingsIn(isStep(statement) ? statement.within : statement, childrenOf(statement))) {
      const name = this.#nameOf(reading);
      if (this.#isTruth(reading))
        this.diagnostics.push(notForStand(at, text, `it depends on ${name}, which no device can tell`));
      else if (!this.#points.has(reading.variable))
        this.diagnostics.push(notOnDevice(at, name, 'read', 'it has no address'));
      this.variables.add(reading.variable);
      this.reading.add(placeKey(at));
    }
    if (statement.kind === 'command')
      for (const { variable, value } of statement.sets) {
        const obstacle = this.#whyNotWritten(variable, value);
        if (obstacle)
          this.diagnostics.push(notOnDevice(at, `<${this.#names.variables[variable]!.name}>`, 'set', obstacle));
        this.variables.add(variable);
        this.commanded.add(variable);
      }

    const screened = (action: Action) => this.action(action, isFinal || statement.kind === 'finally');
    // The commands of a DIRECT are carried out by hand, so they are not among these.
    return {
      ...statement,
      ...('action' in statement && { action: screened(statement.action) }),
      ...('then' in statement && { then: screened(statement.then) }),
      ...('otherwise' in statement && statement.otherwise && { otherwise: screened(statement.otherwise) }),
    };
  }

  #whyNotWritten(variable: VariableId, value: Formula): string | undefined {
    const point = this.#points.get(variable);
    if (!isCommand(this.#names.variables[variable]!)) return 'it is no command';
    if (!point) return 'it has no address';
    if (point.table === 'input' || point.table === 'discrete') return 'its address can only be read';
    if (point.field.bit !== undefined) return 'it is one bit of a register, and a write would set the others too';
    if (point.duty) return `it is the ${point.duty}`;
    if (value.kind !== 'number' || fits(point.field, value.value)) return undefined;
    return `its address holds only ${rangeOf(point.field).join(' to ')}`;
  }

  #isTruth({ variable, actual }: Reading): boolean {
    return actual || this.#names.variables[variable]!.role === 'physical';
  }

  #nameOf({ variable, actual }: Reading): string {
    return `${actual ? 'ACTUAL ' : ''}<${this.#names.variables[variable]!.name}>`;
  }
}

function whyOnlySimulated(statement: Statement): string | undefined {
  const { kind } = statement;
  if (kind === 'fail' || kind === 'reset' || kind === 'slip') return 'failures can be injected only into a simulation';
  if (kind === 'answer') return 'only a person may answer';
  return kind === 'meanwhile' && statement.schedule?.moment === 'stop'
    ? 'it would end the run with no safing'
    : undefined;
}
