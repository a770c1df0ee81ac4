// Writes the sources that make an FMU a plant, or a part of one: a link file, a model and a databank.
import { memoize } from '../../core/remember.ts';
import { variableName } from '../../core/variable-name.ts';
import type { FmuDescription, FmuVariable } from '../../formats/fmu/description.ts';
import { databankUnit } from '../../formats/fmu/units.ts';
import { csvOf } from '../../formats/table/write.ts';

/** A Modelica model has thousands of parameters, most of them deep in its library's components. */
const MAX_PARAMETERS = 500;
/** Exporters write a bound beyond this for none. */
const MAX_BOUND = 1e30;
/** These mean something else in a model or a procedure. */
const RESERVED = /^(ON|OFF|CDT|ELAPSED|HOLDING)$|^XX|^[^A-Z]|^$/;

const LISTS = ['inputs', 'parameters', 'outputs'] as const;
const ROLES = { inputs: 'command', parameters: null, outputs: 'sensor' };

export interface ImportedVariable {
  readonly list: (typeof LISTS)[number];
  readonly name: string;
  readonly own: FmuVariable;
  readonly unit: string | undefined;
}

export interface Imported {
  /** The text of each file, by its ending. An FMU that joins a plant gets only a link file. */
  readonly files: Readonly<Record<string, string>>;
  readonly variables: readonly ImportedVariable[];
  /** The FMU's names for the inputs, parameters and outputs that got no variable. */
  readonly leftOut: readonly string[];
}

/** Turns `tank.der(h)` into `TANK_DER_H`. */
export function nameFrom(text: string): string {
  const name = variableName(text.replace(/[^\p{L}\d]/gu, ' ')).replace(/[^\w]/g, '_');
  return RESERVED.test(name) ? `V_${name}` : name;
}

/** `path` leads from the link file to the FMU. With a `plant`, the FMU joins that, and its variables are `name:NAME`. */
export function importFmu(name: string, path: string, description: FmuDescription, plant?: string): Imported {
  const { chosen, leftOut } = choose(description);
  const taken = new Set<string>();
  const meaningOf = memoize(databankUnit);
  // Outputs and inputs are named first, so that a parameter gives way to them.
  const variables = (['outputs', 'inputs', 'parameters'] as const).flatMap((list) =>
    chosen[list].map((own): ImportedVariable => {
      const isStart = list === 'parameters' && own.causality === 'output';
      const wanted = (plant ? `${name}:` : '') + nameFrom(isStart ? `${own.name} start` : own.name);
      let unique = wanted;
      for (let count = 2; taken.has(unique); count++) unique = `${wanted}_${count}`;
      taken.add(unique);
      return { list, name: unique, own, unit: own.unit && meaningOf(own.unit) };
    }),
  );
  variables.sort((a, b) => LISTS.indexOf(a.list) - LISTS.indexOf(b.list));

  const portsOf = (list: string) =>
    Object.fromEntries(variables.filter((each) => each.list === list).map(({ own, name }) => [own.name, name]));
  const link = { fmu: path, plant: plant ?? name, ...Object.fromEntries(LISTS.map((list) => [list, portsOf(list)])) };
  const files = {
    '.link.json': `${JSON.stringify(link, null, 2)}\n`,
    ...(!plant && { '.csv': databankOf(variables), '.model': modelOf(name) }),
  };
  return { files, variables, leftOut };
}

function choose({ variables, unsupported }: FmuDescription) {
  const withCausality = (causality: string) => variables.filter((each) => each.causality === causality);
  const outputs = withCausality('output');
  const depthOf = ({ name }: FmuVariable) => name.split('.').length;
  const all = [...withCausality('parameter'), ...outputs.filter(({ hasExactStart }) => hasExactStart)];
  const parameters = all
    .filter(({ starts, index }) => Number.isFinite(starts[index]))
    .sort((a, b) => depthOf(a) - depthOf(b))
    .slice(0, MAX_PARAMETERS);
  const kept = new Set(parameters);
  const dropped = withCausality('parameter').filter((each) => !kept.has(each));
  return {
    chosen: { inputs: withCausality('input'), parameters, outputs },
    leftOut: [...unsupported, ...dropped.map(({ name }) => name)],
  };
}

const typeOf = ({ type }: FmuVariable) => (type === 'Boolean' ? 'D' : 'C');
const oneLine = (text: string) => text.replace(/[\s\p{C}]+/gu, ' ').trim();

/** It has no initial values, so that those of the FMU hold until the user states others. */
function databankOf(variables: readonly ImportedVariable[]): string {
  const bound = (value: number | undefined) => (value !== undefined && Math.abs(value) < MAX_BOUND ? value : null);
  const titles = ['name', 'type', 'unit', 'role', 'initial', 'low', 'high', 'description'];
  return csvOf({
    name: 'databank',
    columns: titles.map((title) => ({ title, width: title.length })),
    rows: variables.map(({ list, name, own, unit = null }) => {
      const { min, max, description } = own;
      return [name, typeOf(own), unit, ROLES[list], null, bound(min), bound(max), oneLine(description)];
    }),
  });
}

function modelOf(name: string): string {
  const comment = '$ An FMU is a part of this plant: see its link file. Models that work beside it may go here. $';
  return `${comment}\nDATABANK ${name};\n:SYS ${name};\n:SYSEND;\n`;
}
