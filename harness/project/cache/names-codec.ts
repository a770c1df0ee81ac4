// Stores a plant's variables in the cache as typed arrays, which are much quicker to read back than objects.
import { deserialize, serialize } from 'node:v8';
import type { PlantNames, Variable } from '../../model/check/variable.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { remember } from '../../core/remember.ts';
import type { Codec } from './cache.ts';

export interface PlantSummary {
  readonly names: PlantNames;
  readonly diagnostics: readonly Diagnostic[];
}

/** A plant has very many variables but few kinds of them, so each row of numbers points to a shared `Kind`. */
interface Columns extends Omit<PlantNames, 'variables' | 'ids'> {
  readonly variableNames: string;
  readonly initials: Float64Array;
  /** Each variable has a row with its kind, and then the file, line, column and length of its declaration. */
  readonly rows: Int32Array;
  readonly kinds: readonly Kind[];
  readonly files: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

type Kind = Omit<Variable, 'name' | 'initial' | 'declaredAt'>;

const ROW = 5;
const NO_LENGTH = -1;
/** These are all the fields of a kind whose variables have no unit, limits or other details. */
const FLAGS = ['type', 'initialized', 'read', 'computed', 'integrated', 'selfReading'] satisfies (keyof Kind)[];
const OWN = ['name', 'initial', 'declaredAt'] satisfies (keyof Variable)[];

const kindOf = ({ name: _name, initial: _initial, declaredAt: _at, ...kind }: Variable): Kind => kind;

/** Numbers the kinds of variables. */
class Kinds {
  readonly values: Kind[] = [];
  readonly #byKey = new Map<string | number, number>();
  /** A list of failure modes is long and is shared, so a key holds only its number. */
  readonly #lists = new Map<Variable['failures'], number>();

  numberOf(variable: Variable): number {
    const { type, initialized, read, computed, integrated, selfReading } = variable;
    const flags =
      +(type === 'D') |
      (+initialized << 1) |
      (+computed << 2) |
      (+integrated << 3) |
      (+selfReading << 4) |
      (+read << 5);
    const key = Object.keys(variable).length === OWN.length + FLAGS.length ? flags : this.#keyOf(variable);
    return this.#byKey.get(key) ?? this.#byKey.set(key, this.values.push(kindOf(variable)) - 1).size - 1;
  }

  #keyOf(variable: Variable): string {
    const failures = remember(this.#lists, variable.failures, () => this.#lists.size);
    return JSON.stringify({ ...kindOf(variable), failures });
  }
}

export const namesCodec: Codec<PlantSummary> = {
  encode({ names: { name, cycle, variables, fmus }, diagnostics }) {
    const [kinds, files] = [new Kinds(), new Map<string, number>()];
    const initials = new Float64Array(variables.length);
    const rows = new Int32Array(variables.length * ROW);
    const names = variables.map((variable, id) => {
      const [at, row] = [variable.declaredAt, id * ROW];
      initials[id] = variable.initial;
      rows[row] = kinds.numberOf(variable);
      rows[row + 1] = files.get(at.file) ?? files.set(at.file, files.size).size - 1;
      rows[row + 2] = at.line;
      rows[row + 3] = at.column;
      rows[row + 4] = at.length ?? NO_LENGTH;
      return variable.name;
    });
    const shared = { kinds: kinds.values, files: [...files.keys()] };
    return serialize({
      name,
      cycle,
      ...(fmus && { fmus }),
      variableNames: names.join('\n'),
      initials,
      rows,
      ...shared,
      diagnostics,
    } satisfies Columns);
  },

  decode(bytes) {
    const { variableNames, initials, rows, kinds, files, diagnostics, ...plant } = deserialize(bytes) as Columns;
    const hasDetails = kinds.map((kind) => Object.keys(kind).length > FLAGS.length);
    const ids = new Map<string, number>();
    const variables = (initials.length ? variableNames.split('\n') : []).map((name, id): Variable => {
      const row = id * ROW;
      const [file, line, column, length] = [files[rows[row + 1]!]!, rows[row + 2]!, rows[row + 3]!, rows[row + 4]!];
      const declaredAt = length === NO_LENGTH ? { file, line, column } : { file, line, column, length };
      ids.set(name, id);
      const kind = kinds[rows[row]!]!;
      const { type, initialized, read, computed, integrated, selfReading } = kind;
      const variable = {
        name,
        type,
        initial: initials[id]!,
        initialized,
        declaredAt,
        read,
        computed,
        integrated,
        selfReading,
      };
      return hasDetails[rows[row]!] ? Object.assign(variable, kind) : variable;
    });
    return { names: { ...plant, variables, ids }, diagnostics };
  },
};
