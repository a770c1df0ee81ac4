// Keeps every minimal cut set that a campaign finds: the sets of failures that end a run at one line, and of which none
// can be dropped.
import { placeKey } from '../core/location.ts';
import { remember } from '../core/remember.ts';
import type { StatementInfo } from '../executive/record.ts';
import { describeScenario } from './replay.ts';
import type { CutSets } from './result.ts';
import { endingOf } from './shrink.ts';
import type { FailureSpace } from './space.ts';
import type { Scenario, TrialResult } from './trial.ts';

const modesOf = ({ faults }: Scenario) => faults.map(({ mode }) => mode).sort((a, b) => a - b);

/** Lists the subsets that lack one member. */
const lessOne = <Item>(set: readonly Item[]) => set.map((_, index) => set.toSpliced(index, 1));

/** Whether the set holds one of the known ones. Large sets are few, so only small ones are looked up by their subsets. */
function holdsOneOf<Item>(set: readonly Item[], known: ReadonlyMap<string, readonly Item[]>): boolean {
  if (set.length > 3) return [...known.values()].some((part) => part.every((item) => set.includes(item)));
  return known.has(set.join()) || (set.length > 1 && lessOne(set).some((part) => holdsOneOf(part, known)));
}

function minimalOf<Item extends string | number>(sets: readonly (readonly Item[])[]): (readonly Item[])[] {
  const known = new Map(sets.map((set) => [set.join(), set]));
  const firstDifference = (a: readonly Item[], b: readonly Item[]) => a.findIndex((item, index) => item !== b[index]);
  return [...known.values()]
    .filter((set) => set.length === 1 || !lessOne(set).some((part) => holdsOneOf(part, known)))
    .sort((a, b) => a.length - b.length || (a[firstDifference(a, b)]! < b[firstDifference(a, b)]! ? -1 : 1));
}

export class CutSetTable {
  readonly #lines = new Map<string, { readonly result: TrialResult; readonly sets: Map<string, number[]> }>();
  /** For each ending and set, a scenario that showed it. One with no `MAY VARY` values is preferred. */
  readonly #examples = new Map<string, Scenario>();

  /** No failure of the scenario may be needless. */
  add(scenario: Scenario, result: TrialResult): void {
    const modes = modesOf(scenario);
    const key = `${endingOf(result)} ${modes.join()}`;
    if (scenario.values.length === 0 || !this.#examples.has(key)) this.#examples.set(key, scenario);
    if (modes.length > 0)
      remember(this.#lines, endingOf(result), () => ({ result, sets: new Map() })).sets.set(modes.join(), modes);
  }

  /** Whether some of the scenario's modes are already known to end a run in this way. */
  explains(scenario: Scenario, result: TrialResult): boolean {
    const known = this.#lines.get(endingOf(result))?.sets;
    return known !== undefined && holdsOneOf(modesOf(scenario), known);
  }

  report(space: FailureSpace, statements: readonly StatementInfo[], program: CutSets['at']): CutSets[] {
    return Array.from(this.#lines.values(), ({ result: { verdict, location, tags, reason }, sets }) => {
      const at = location ?? program;
      const text = statements.find((statement) => placeKey(statement.at) === placeKey(at))?.text ?? reason ?? '';
      const modeSets = minimalOf([...sets.values()]);
      const names = modeSets.map((modes) => modes.map((mode) => space.variable(mode).name).sort());
      const examples = modeSets.map((modes) =>
        this.#examples.get(`${endingOf({ verdict, location })} ${modes.join()}`)!,
      );
      const variedSets = [...examples.keys()].filter((set) => {
        const { values, noiseSeed } = describeScenario(space, examples[set]!);
        return values.length > 0 || noiseSeed !== undefined;
      });
      return { verdict, at, text, tags, sets: minimalOf(names), modeSets, variedSets };
    });
  }
}
