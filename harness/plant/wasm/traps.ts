// Turns a trap of the module into an error that names the broken rule and the model's statement.
import type { PlantNames } from '../../model/check/variable.ts';
import { SITE, WRITER } from '../../model/compiled.ts';
import { HIGHEST_BIT } from '../../model/codegen/emit/value.ts';
import { TRAP, HEADER } from '../../model/codegen/memory.ts';
import { at } from '../../core/at.ts';
import { MAX_RUNS_PER_SETTLING } from '../../core/limits.ts';
import type { Instance } from './instance.ts';
import { PlantError } from '../plant.ts';
import type { Values } from './values.ts';

const ITERATIONS_WATCHED = 8;
const MAX_NAMES = 12;

/**
 * Finds the variables of a loop that will not settle. It runs the loop a few more times, and then restores the state.
 */
function changingVariables(
  { memory, exports, compiled }: Instance,
  values: Values,
  names: PlantNames,
  loop: number,
): string[] {
  const inLoop = names.variables.flatMap((_, id) =>
    values.writersOf(id).some((writer) => writer(WRITER.loop) === loop) ? [id] : [],
  );
  const before = inLoop.map((id) => values.read(id));
  const [state, failures] = [memory.bytes.slice(0, compiled.regions.stateSize), values.saveFailures()];
  const changing = new Set<number>();
  memory.setInteger(HEADER.runLimit, 2);
  for (let iteration = 0; iteration < ITERATIONS_WATCHED; iteration++) {
    try {
      exports.settle();
    } catch {
      // Each iteration ends in the same trap.
    }
    for (const [index, id] of inLoop.entries()) if (values.read(id) !== before[index]) changing.add(id);
  }
  memory.bytes.set(state);
  values.restoreFailures(failures);
  return inLoop.filter((id) => changing.size === 0 || changing.has(id)).map((id) => at(names.variables, id).name);
}

function listed(names: readonly string[]): string {
  const more = names.length - MAX_NAMES;
  return names.slice(0, MAX_NAMES).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** Describes the rule that the module recorded as broken before it trapped, or gives undefined if it recorded none. */
export function explainTrap(instance: Instance, values: Values, names: PlantNames): PlantError | undefined {
  const { memory, compiled } = instance;
  const noted = memory.integer(HEADER.trapKind) as (typeof TRAP)[keyof typeof TRAP];
  if (noted === TRAP.none) return undefined;
  const kind = noted;
  const { starts, rows, texts } = compiled.sites;
  const row = (at(starts, memory.integer(HEADER.trapNode)) + memory.integer(HEADER.trapSite)) * SITE.size;
  const site = (field: number) => at(rows, row + field);
  const target = site(SITE.target) < 0 ? at(texts, ~site(SITE.target)) : at(names.variables, site(SITE.target)).name;
  const value = memory.double(HEADER.trapValue);
  const cause = Number.isNaN(value)
    ? 'not a number: look for 0/0, or a root or logarithm of a negative value'
    : 'infinite: look for a division by zero or an overflow';

  function describe(): string {
    switch (kind) {
      case TRAP.notFinite:
        return `a value for ${target || 'this statement'} is ${cause}`;
      case TRAP.rateNotFinite:
        return `the rate of ${target} is ${cause}`;
      case TRAP.limits:
        return `LOW (${value}) is above HI in the INTGRL of ${target}`;
      case TRAP.bit:
        return `DECODE asks for bit ${value} for ${target}, but the bits are 0 to ${HIGHEST_BIT}`;
      case TRAP.index: {
        const { name, rows, columns } = at(compiled.arrays, memory.integer(HEADER.trapDetail));
        return `the index ${value} is out of bounds for ${name}(${columns > 1 ? `${rows}, ${columns}` : rows})`;
      }
      case TRAP.flow:
        return instance.flowProblem;
      case TRAP.runaway:
        return `the plant does not settle: a segment ran ${MAX_RUNS_PER_SETTLING} times, and these keep changing: ${listed(changingVariables(instance, values, names, site(SITE.loop)))}. Break the loop with a delay, or mark a segment ",1"`;
    }
  }
  return new PlantError(describe(), {
    file: at(texts, site(SITE.file)),
    line: site(SITE.line),
    column: site(SITE.column),
  });
}
