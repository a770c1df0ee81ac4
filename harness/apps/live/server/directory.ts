// Knows which variables of one simulation each role may read.
import { nearest } from '../../../core/nearest.ts';
import { didYouMean } from '../../../core/words.ts';
import { isVisibleToCrew } from '../crew.ts';
import { quoted, refusal } from '../errors.ts';
import type { Loaded } from '../messages.ts';
import type { Description, Role } from '../protocol.ts';

const BUILT_IN = ['CDT', 'ELAPSED', 'HOLDING'];

export class Directory {
  readonly #descriptions: Record<Role, Description>;
  readonly #names: Record<Role, ReadonlySet<string>>;

  constructor({ description: all, statesFailures }: Loaded) {
    const crew = { ...all, file: statesFailures ? null : all.file, variables: all.variables.filter(isVisibleToCrew) };
    const namesOf = ({ variables }: Description) => new Set([...BUILT_IN, ...variables.map(({ name }) => name)]);
    this.#descriptions = { instructor: all, crew };
    this.#names = { instructor: namesOf(all), crew: namesOf(crew) };
  }

  describe(role: Role): Description {
    return this.#descriptions[role];
  }

  /** Gives the names in capitals, with no repeats. It throws if any is unknown or forbidden to the role. */
  resolve(names: readonly string[], role: Role): string[] {
    const known = this.#names[role];
    const wanted = [...new Set(names.map((name) => name.toUpperCase()))];
    const wrong = wanted.find((name) => !known.has(name));
    if (wrong === undefined) return wanted;
    if (this.#names.instructor.has(wrong))
      throw refusal('forbidden', `${wrong} is physical: only the instructor may read it.`);
    const similar = nearest(wrong, known);
    throw refusal(
      'notFound',
      `The plant ${this.#descriptions[role].plant} has no variable ${quoted(wrong)}.`,
      didYouMean(similar, 'The method describe lists them.'),
    );
  }
}
