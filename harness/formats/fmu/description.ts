// Reads an FMU's `modelDescription.xml`, as versions 2 and 3 of the Functional Mock-up Interface (FMI) define it.
import { remember } from '../../core/remember.ts';
import { elementsOf, type XmlElement } from '../xml.ts';
import { BadFmu } from './archive.ts';
import type { FmuUnit } from './units.ts';

const MAX_VALUES = 500_000;

/** These are FMI 3's names. FMI 2 has only `Float64`, `Int32` and `Boolean`. */
// prettier-ignore
const NUMBER_TYPES = ['Float64', 'Float32', 'Int8', 'UInt8', 'Int16', 'UInt16', 'Int32', 'UInt32', 'Int64', 'UInt64', 'Boolean'] as const;
export type NumberType = (typeof NUMBER_TYPES)[number];

/** Where an FMU keeps one number. */
export interface FmuValue {
  readonly name: string;
  readonly type: NumberType;
  readonly reference: number;
  /** The start values of the whole array, which is read and set as one. A scalar is an array of one. */
  readonly starts: readonly number[];
  readonly index: number;
}

/** A scalar, or one element of an array, such as `x[2,1]`. */
export interface FmuVariable extends FmuValue {
  readonly causality: string;
  readonly variability: string;
  /** Its start value may be set before the FMU is initialised. */
  readonly hasExactStart: boolean;
  readonly unit: FmuUnit | undefined;
  readonly min: number | undefined;
  readonly max: number | undefined;
  readonly description: string;
}

export interface FmuDescription {
  readonly version: 2 | 3;
  /** The name of its binary. */
  readonly identifier: string;
  /** The binary checks with this that the description is its own. */
  readonly token: string;
  readonly canRestore: boolean;
  readonly tolerance: number | undefined;
  /** The categories of its log that tell of trouble. */
  readonly troubleLogs: readonly string[];
  readonly variables: readonly FmuVariable[];
  /** The inputs, outputs and parameters that are not plain numbers, such as strings and clocks. */
  readonly unsupported: readonly string[];
}

type Attributes = XmlElement['attributes'];

/** A variable as it is written. In FMI 2 its type is an element inside it, whose attributes count as its own. */
interface Declared {
  readonly type: string;
  readonly attributes: Attributes;
  readonly dimensions: readonly Attributes[];
}

interface Parts {
  root: Attributes;
  coSimulation: Attributes | undefined;
  experiment: Attributes;
  readonly baseUnits: Map<string | undefined, Attributes>;
  readonly types: Map<string | undefined, Attributes>;
  readonly declared: Declared[];
  readonly categories: string[];
}

/** @throws BadFmu */
export function readDescription(xml: Uint8Array): FmuDescription {
  const parts = partsOf(xml);
  const { root, coSimulation, experiment } = parts;
  const version = ([2, 3] as const).find((major) => root.fmiVersion?.startsWith(`${major}.`));
  if (!version) throw new BadFmu(`it is for FMI ${root.fmiVersion ?? 'of no stated version'}, and not for 2 or 3`);
  if (!coSimulation?.modelIdentifier) throw new BadFmu('it was not exported for co-simulation, so it has no solver');
  return {
    version,
    identifier: coSimulation.modelIdentifier,
    token: root.guid ?? root.instantiationToken ?? '',
    canRestore: isTrue(coSimulation.canGetAndSetFMUstate ?? coSimulation.canGetAndSetFMUState),
    tolerance: finite(experiment.tolerance) || undefined,
    troubleLogs: parts.categories.filter((name) => /^logStatus(Warning|Discard|Error|Fatal)$/.test(name)),
    ...variablesOf(parts, version),
  };
}

function partsOf(xml: Uint8Array): Parts {
  const parts: Parts = {
    root: {},
    coSimulation: undefined,
    experiment: {},
    baseUnits: new Map(),
    types: new Map(),
    declared: [],
    categories: [],
  };
  let dimensions: Attributes[] = [];
  try {
    for (const { name, parent, attributes } of elementsOf(xml)) {
      if (!parent) parts.root = attributes;
      else if (name === 'CoSimulation' && !parent.parent) parts.coSimulation = attributes;
      else if (name === 'DefaultExperiment' && !parent.parent) parts.experiment = attributes;
      else if (name === 'BaseUnit') parts.baseUnits.set(parent.attributes.name, attributes);
      else if (parent.name === 'LogCategories') parts.categories.push(attributes.name ?? '');
      else if (name === 'Dimension') dimensions.push(attributes);
      else if (name === 'Annotations' || name === 'SimpleType' || name === 'ScalarVariable') continue;
      else if (parent.name === 'SimpleType') parts.types.set(parent.attributes.name, attributes);
      else if (parent.name === 'TypeDefinitions') parts.types.set(attributes.name, attributes);
      else if (parent.name === 'ScalarVariable')
        parts.declared.push({ type: name, attributes: { ...parent.attributes, ...attributes }, dimensions: [] });
      else if (parent.name === 'ModelVariables') {
        parts.declared.push({ type: name, attributes, dimensions });
        dimensions = [];
      }
    }
  } catch (error) {
    throw new BadFmu(`its modelDescription.xml is not XML (${(error as Error).message.replace(/\.$/, '')})`);
  }
  return parts;
}

function variablesOf({ declared, types, baseUnits }: Parts, version: 2 | 3) {
  const renamed: Attributes = { Real: 'Float64', Integer: 'Int32', Enumeration: version === 2 ? 'Int32' : 'Int64' };
  const byReference = new Map(declared.map(({ attributes }) => [attributes.valueReference, attributes]));
  const units = new Map<string, FmuUnit>();
  const variables: FmuVariable[] = [];
  const unsupported: string[] = [];

  for (const each of declared) {
    const attributes: Attributes = { ...types.get(each.attributes.declaredType ?? ''), ...each.attributes };
    const { name = '', causality = 'local', unit, initial, start = '' } = attributes;
    const type = NUMBER_TYPES.find((known) => known === (renamed[each.type] ?? each.type));
    if (!type || attributes.clocks !== undefined) {
      if (['input', 'output', 'parameter'].includes(causality)) unsupported.push(name);
      continue;
    }
    const reference = finite(attributes.valueReference) ?? -1;
    if (!name || reference >>> 0 !== reference)
      throw new BadFmu(`its variable ${JSON.stringify(name)} lacks a name or a value reference`);

    const bounds = each.dimensions.map((bound) => Number(bound.start ?? byReference.get(bound.valueReference)?.start));
    if (!bounds.every((bound) => bound >>> 0 === bound)) throw new BadFmu(`its array ${name} has no size`);
    const size = bounds.reduce((product, bound) => product * bound, 1);
    if (variables.length + size > MAX_VALUES) throw new BadFmu(`it has more than ${MAX_VALUES} values`);

    const given = start
      .trim()
      .split(/\s+/)
      .map(type === 'Boolean' ? (word) => Number(isTrue(word)) : Number);
    const isRelative = isTrue(attributes.relativeQuantity);
    const variability = attributes.variability ?? (causality === 'parameter' ? 'fixed' : 'continuous');
    const shared = {
      type,
      reference,
      // One start value stands for all the elements.
      starts: Array.from({ length: size }, (_, index) => given[index] ?? given[0]!),
      causality,
      variability,
      hasExactStart: variability !== 'constant' && (causality === 'parameter' || initial === 'exact'),
      unit: unit
        ? remember(units, `${isRelative} ${unit}`, () => ({ name: unit, isRelative, base: baseUnits.get(unit) }))
        : undefined,
      min: finite(attributes.min),
      max: finite(attributes.max),
      description: each.attributes.description ?? '',
    };
    for (let index = 0; index < size; index++)
      variables.push({ ...shared, name: name + subscript(index, bounds), index });
  }
  // A link file goes by these names, so one of two namesakes would be joined to nothing.
  const names = new Set<string>();
  const repeated = variables.find(({ name }) => names.size === names.add(name).size);
  if (repeated) throw new BadFmu(`it has two variables named ${JSON.stringify(repeated.name)}`);
  return { variables, unsupported };
}

/** Arrays are stored row by row, and their elements are counted from 1. */
function subscript(index: number, bounds: readonly number[]): string {
  const indices = bounds.toReversed().map((bound) => {
    const place = index % bound;
    index = (index - place) / bound;
    return place + 1;
  });
  return bounds.length > 0 ? `[${indices.reverse().join()}]` : '';
}

const isTrue = (text: string | undefined) => text === 'true' || text === '1';

const finite = (text: string | undefined) => (text?.trim() && Number.isFinite(Number(text)) ? Number(text) : undefined);
