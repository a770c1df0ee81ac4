// Bisects between two runs that took different paths through the procedure. Between two behaviours there may be a
// narrow band in which the procedure has neither.
import { axesOf, moved, valueOn, type Axis } from '../axes.ts';
import type { Scenario } from '../trial.ts';
import { Memory, pathOf } from './corpus.ts';
import type { Proposal, Tactic, SearchContext } from './tactic.ts';

/** This is the narrowest band of amounts that is looked for, as a share of the range. */
const RESOLUTION = 1 / 4000;
const MAX_GAPS = 64;

interface Side {
  readonly value: number;
  readonly path: number;
}

/** Two runs that differ in one number, and took different paths. */
interface Gap {
  readonly scenario: Scenario;
  readonly axis: Axis;
  readonly sides: readonly [Side, Side];
  /** The number of times that the gap has been halved. */
  readonly depth: number;
}

/** Changes one number of a known run until the procedure takes another path, and then bisects the gap. */
export function boundaries({ space, rng, guide, corpus }: SearchContext): Tactic {
  const gaps: Gap[] = [];
  const explored = new Memory();

  const open = (gap: Gap, isFirst: boolean) => {
    const { axis, sides } = gap;
    const isTime = axis.kind === 'onset' || axis.kind === 'duration';
    const least = isTime ? 1.5 * space.cycle : (axis.range.high - axis.range.low) * RESOLUTION;
    if (sides[0].path === sides[1].path || Math.abs(sides[0].value - sides[1].value) <= least) return;
    const name = `${axis.kind} ${axis.kind === 'value' ? axis.index : axis.mode} ${sides[0].path ^ sides[1].path}`;
    if (!isFirst || explored.add(name) || rng.chance(0.1)) gaps.push(gap);
  };

  const halve = ({ scenario, axis, sides: [one, other], depth }: Gap): Proposal => ({
    scenario: moved(scenario, axis, (one.value + other.value) / 2),
    learn(tried, result) {
      const middle = { value: valueOn(axis, tried), path: pathOf(result) };
      const isThirdWay = middle.path !== one.path && middle.path !== other.path;
      if (result.passed && middle.value !== one.value && middle.value !== other.value)
        for (const side of [one, other]) open({ scenario, axis, sides: [side, middle], depth: depth + 1 }, isThirdWay);
      return 0;
    },
  });

  const probe = (): Proposal | undefined => {
    const entry = corpus.pick(space.maxFaults, (mode) => guide.weight(mode) ** 2);
    if (!entry) return undefined;
    const { scenario } = entry;
    const axes = axesOf(space, scenario, entry.end);
    const isSmooth = (axis: Axis) => axis.kind !== 'amount' || space.variable(axis.mode).type === 'C';
    const axis = rng.weighted(axes.filter(isSmooth), ({ kind }) => (kind === 'onset' ? 1 : 2));
    if (!axis) return undefined;
    const { low, high } =
      axis.kind === 'onset' ? space.onsets(axis.mode, Math.max(space.horizon, entry.end)) : axis.range;
    const value = axis.kind === 'amount' ? guide.amount(axis.mode) : rng.pick([low, high, rng.between(low, high)]);
    return {
      scenario: moved(scenario, axis, value),
      learn(tried, result) {
        const from = { value: valueOn(axis, scenario), path: entry.path };
        if (result.passed)
          open(
            { scenario, axis, sides: [from, { value: valueOn(axis, tried), path: pathOf(result) }], depth: 0 },
            true,
          );
        return 0;
      },
    };
  };

  // Ranks a gap. Onsets rank low, since the guide already tries the moments that matter to the procedure.
  const promiseOf = ({ axis, depth }: Gap) =>
    (axis.kind === 'value' ? 50 : guide.weight(axis.mode) ** 2) * (axis.kind === 'onset' ? 0.1 : 1) * (1 + depth);

  return () => {
    const gap = rng.chance(0.7) ? rng.weighted(gaps, promiseOf) : undefined;
    if (gaps.length > MAX_GAPS) gaps.sort((a, b) => promiseOf(b) - promiseOf(a));
    if (gap) gaps.splice(gaps.indexOf(gap), 1);
    gaps.splice(MAX_GAPS);
    return gap ? halve(gap) : probe();
  };
}
