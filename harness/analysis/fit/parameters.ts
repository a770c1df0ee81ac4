// Reads the values of `--vary`, and finds each among the plant's initial values or the arguments of its copies.
import type { Location } from '../../core/location.ts';
import { nearest } from '../../core/nearest.ts';
import { conversionBetween, convert } from '../../core/units/convert.ts';
import { unitOf } from '../../core/units/unit.ts';
import { UsageError } from '../../core/usage-error.ts';
import { variableName } from '../../core/variable-name.ts';
import { didYouMean } from '../../core/words.ts';
import { splitRange } from '../../formats/table/numbers.ts';
import type { PlantNames, VariableId } from '../../model/check/variable.ts';
import type { Expression, System } from '../../model/syntax/tree.ts';
import type { Project } from '../../project/project.ts';

/** One value of `--vary`, such as `AREA=0.5..2`, `LAG=100..900ms` or `GAIN`. */
export interface Request {
  readonly name: string;
  readonly range?: { readonly low: number; readonly high: number; readonly unit: string | undefined };
}

export interface Parameter {
  readonly name: string;
  readonly unit: string | undefined;
  /** The value that the sources have. */
  readonly value: number;
  readonly low: number;
  readonly high: number;
  /** Undefined for the argument of a copy, which is compiled into the plant. */
  readonly variable: VariableId | undefined;
  /** The numbers in the models that state it, and nothing else. */
  readonly places: readonly Location[];
}

/** A range that spans this factor is searched by its logarithm, so that its small values get their share. */
const WIDE = 20;

export function parseRequest(text: string): Request | undefined {
  const [name = '', typed, extra] = text.split('=').map((part) => part.trim());
  if (!name || extra !== undefined) return undefined;
  if (typed === undefined) return { name };
  const { ends = [], unit } = splitRange(typed) ?? {};
  const [low = NaN, high = NaN] = ends.map(Number);
  return low < high && Number.isFinite(high - low) ? { name, range: { low, high, unit } } : undefined;
}

/** Gives the value that lies a share of the way through the range. */
export function valueAt({ low, high }: Parameter, share: number): number {
  if (share >= 1) return high;
  return low > 0 && high >= WIDE * low ? low * (high / low) ** share : low + (high - low) * share;
}

export function shareOf({ low, high }: Parameter, value: number): number {
  const inside = Math.min(high, Math.max(low, value));
  return low > 0 && high >= WIDE * low ? Math.log(inside / low) / Math.log(high / low) : (inside - low) / (high - low);
}

/** @throws UsageError if a request names nothing that can be varied. */
export function findParameters(requests: readonly Request[], project: Project, names: PlantNames): Parameter[] {
  const own = project.modelFiles().filter(({ databank }) => databank?.name === names.name);
  const systems = own.flatMap((file) => file.systems).filter(({ parameters }) => !parameters);
  const templates = [...own, ...project.modelFiles(), ...project.modelFiles('part')].flatMap((file) => file.systems);
  const args = argumentsOf(systems, templates);

  const parameters = requests.map(({ name: typed, range }): Parameter => {
    const name = variableName(typed.replaceAll('.', ':'));
    const id = names.ids.get(name);
    const variable = names.variables[id ?? -1];
    const argument = args.get(name);
    const literal = argument && literalOf(argument.expression);
    if (!variable && !literal) {
      if (argument)
        throw new UsageError(
          `The argument ${name} is not a plain number.`,
          'Vary the variable that it is given, or write a number there.',
        );
      const hint = 'Name a variable that no segment assigns, the initial value of an integral, or COPY:PARAMETER.';
      throw new UsageError(
        `${names.name} has no parameter ${name}.`,
        didYouMean(nearest(name, [...names.ids.keys(), ...args.keys()]), hint),
      );
    }
    if (variable?.type === 'D')
      throw new UsageError(`${name} is discrete, so it cannot be fitted.`, 'Vary a continuous variable.');
    if (variable?.computed && !variable.integrated && !variable.selfReading)
      throw new UsageError(`The model computes ${name}, and would overwrite any value.`, 'Vary one of its inputs.');

    const unit = variable ? variable.unit : argument?.unit;
    const { low, high } = range ? rangeIn(unit, name, range) : (variable ?? {});
    if (low === undefined || high === undefined || low === high)
      throw new UsageError(`${name} has no range.`, `Give one, as in --vary ${name}=0.5..2.`);
    if (!variable) return { name, unit, value: literal!.value, low, high, variable: undefined, places: [literal!.at] };
    const inits = systems.flatMap((system) => system.inits).filter((init) => init.name === name);
    const places = inits.flatMap((init) => literalOf(init.value)?.at ?? []);
    return { name, unit, value: variable.initial, low, high, variable: id, places };
  });
  const twice = parameters.find(({ name }, index) => parameters.findIndex((other) => other.name === name) < index);
  if (twice) throw new UsageError(`${twice.name} is varied twice.`, 'Give it one range.');
  return parameters;
}

/** Gives the arguments of the copies that the plant's own systems make, each by `COPY:PARAMETER`. */
function argumentsOf(systems: readonly System[], templates: readonly System[]) {
  const args = new Map<string, { expression: Expression; unit: string | undefined }>();
  for (const { system, copy, args: given } of systems.flatMap(({ copies }) => copies))
    templates
      .find(({ name, parameters }) => name === system.name && parameters)
      ?.parameters?.forEach(({ name, unit }, index) =>
        args.set(`${copy.name}:${name}`, { expression: given[index]!, unit }),
      );
  return args;
}

/** The place of a negative number takes in its sign. */
function literalOf(expression: Expression): { value: number; at: Location } | undefined {
  if (expression.kind === 'number') return expression;
  if (expression.kind !== 'negate' || expression.operand.kind !== 'number') return undefined;
  const { at, operand } = expression;
  if (operand.at.line !== at.line) return undefined;
  return { value: -operand.value, at: { ...at, length: operand.at.column + operand.at.length! - at.column } };
}

function rangeIn(
  unit: string | undefined,
  name: string,
  range: NonNullable<Request['range']>,
): { low?: number; high?: number } {
  if (range.unit === undefined) return range;
  const conversion = unit === undefined ? undefined : conversionBetween(unitOf(range.unit), unitOf(unit));
  if (!conversion)
    throw new UsageError(
      `${range.unit} does not convert to ${unit ?? 'a plain number'}, which ${name} is in.`,
      "Give the range in the parameter's own unit.",
    );
  return { low: convert(range.low, conversion), high: convert(range.high, conversion) };
}
