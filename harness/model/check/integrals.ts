// Finds integrals that would go wrong: an `UPDATE` that follows one, and two that exchange a quantity at different
// steps.
import { leakingExchange, updateOfIntegral } from '../../core/diagnostics/models.ts';
import type { Location } from '../../core/location.ts';
import { scalarKey, skippable, updatesOfOwnIntegrals } from './dataflow.ts';
import { effectsOf } from './effects.ts';
import type { Element, ModelStatement, Scalar } from './plant.ts';
import type { Report } from './report.ts';
import { termsOf, type Definition, type Term } from './terms.ts';
import { DEFAULT_PERIOD } from './timing.ts';
import { constantValue, unguarded } from './walk.ts';
import type { SectionBody, SectionSegment, WiredPlant } from './wired.ts';
import type { Wiring } from './wiring.ts';

interface Integral {
  readonly name: string;
  readonly at: Location;
  readonly period: number;
  readonly hasDelta: boolean;
  /** The terms of its rate. */
  readonly terms: readonly Term[];
}

type IntegralSteps = Pick<Wiring, 'periods' | 'hasDelta'>;

/** The integrals that gain, or that lose, one quantity. A few that differ are enough to find any mismatch. */
type Side = Integral[];

const isIntegral = ({ kind }: ModelStatement) => kind === 'integrate';

/**
 * Reports each `UPDATE` that reads an integral of its own segment, and gives the steps that the section's integrals
 * take.
 */
export function checkOwnIntegrals(body: SectionBody, report: Report): IntegralSteps {
  const integrating = body.segments.filter(({ statements }) => statements.some(isIntegral));
  for (const segment of integrating) {
    if (!segment.statements.some(({ kind }) => kind === 'update')) continue;
    for (const { update, integral } of updatesOfOwnIntegrals(segment)) {
      report.add(updateOfIntegral(update.at, nameOf(integral, segment, body)));
    }
  }
  return {
    periods: [...new Set(integrating.map(({ period }) => period ?? 0))],
    hasDelta: integrating.some(({ statements }) => statements.some(hasDelta)),
  };
}

/**
 * Warns of an exchange whose two sides differ in `T`, or have a `DELTA`. Two integrals exchange a quantity if one's
 * rate adds a term that the other's subtracts.
 */
export function checkExchanges(plant: WiredPlant, steps: readonly IntegralSteps[], report: Report): void {
  const usual = Math.max(DEFAULT_PERIOD, plant.cycle);
  const periods = new Set(steps.flatMap(({ periods }) => periods.map((period) => period || usual)));
  if (periods.size <= 1 && !steps.some(({ hasDelta }) => hasDelta)) return;

  const exchanges = new Map<string, readonly [losing: Side, gaining: Side]>();
  const enter = (integral: Integral) => {
    const matches = ({ period, hasDelta }: Integral) => period === integral.period && hasDelta === integral.hasDelta;
    for (const [quantity, gains] of directionsOf(integral.terms, plant)) {
      if (gains === undefined) continue;
      if (!exchanges.has(quantity)) exchanges.set(quantity, [[], []]);
      const [losing, gaining] = exchanges.get(quantity)!;
      const [own, opposite] = gains ? [gaining, losing] : [losing, gaining];
      const other = opposite.find((other) => other.hasDelta || !matches(other));
      if (other) {
        const [culprit, partner] = other.hasDelta && !integral.hasDelta ? [other, integral] : [integral, other];
        report.add(leakingExchange(culprit.at, culprit, partner));
      }
      if (own.length < 3 && !own.some(matches)) own.push(integral);
    }
  };

  const integrals = plant.sections.map((section) =>
    section.derive(['integrals', usual], (body) => body.segments.map((_, index) => integralsOf(body, index, usual))),
  );
  for (const { section, index } of plant.segments) integrals[section]![index]!.forEach(enter);
}

function integralsOf(body: SectionBody, segmentIndex: number, usualPeriod: number): Integral[] {
  const segment = body.segments[segmentIndex]!;
  if (!segment.statements.some(isIntegral)) return [];
  const period = segment.period ?? usualPeriod;
  const definitions = new Map<number, Definition>();
  const factorOf = (read: Scalar | Element) =>
    read.kind === 'element' ? `${read.array}@${segment.system}` : nameOf(read, segment, body);
  const define = (scalar: Scalar, place: number, terms: readonly Term[]) => {
    const where = scalar.kind === 'local' ? `@${segment.system}#${segmentIndex}.${place}` : '';
    definitions.set(scalarKey(scalar), { factor: factorOf(scalar) + where, terms });
  };
  segment.locals.forEach((_, local) => define({ kind: 'local', local }, -1, []));
  const mayBeSkipped = skippable(segment.statements);

  return segment.statements.map(unguarded).flatMap((statement, index) => {
    for (const { target, value, timing } of effectsOf(statement).writes)
      if (timing === 'now' && target.kind !== 'element')
        define(target, index, mayBeSkipped[index] || !value ? [] : termsOf(value, definitions, factorOf));
    if (statement.kind !== 'integrate') return [];
    const [name, terms] = [factorOf(statement.target), termsOf(statement.rate, definitions, factorOf)];
    return { name, at: statement.at, period, hasDelta: hasDelta(statement), terms };
  });
}

/** Says for each quantity in a rate whether it is gained (true), lost (false) or both (undefined). */
function directionsOf(terms: readonly Term[], { variables, ids }: WiredPlant): Map<string, boolean | undefined> {
  const directions = new Map<string, boolean | undefined>();
  for (const { coefficient, factors } of terms) {
    if (factors.length === 0) continue;
    // A lag reads another integral without draining it, so a bare integral counts only at one and the same gain.
    const isState = factors.length === 1 && variables[ids.get(factors[0]!) ?? -1]?.integrated;
    const quantity = factors.join('*') + (isState ? `*${Math.abs(coefficient).toPrecision(9)}x` : '');
    const gains = coefficient > 0;
    directions.set(quantity, !directions.has(quantity) || directions.get(quantity) === gains ? gains : undefined);
  }
  return directions;
}

function hasDelta(statement: ModelStatement): boolean {
  return statement.kind === 'integrate' && statement.delta !== undefined && constantValue(statement.delta) !== 0;
}

function nameOf(scalar: Scalar, { locals }: SectionSegment, { variables }: SectionBody): string {
  return (scalar.kind === 'local' ? locals[scalar.local] : variables[scalar.variable])!.name;
}
