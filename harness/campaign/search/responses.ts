// Proposes a second failure that defeats the procedure's response to a first. When the procedure survives a failure, a
// reading detected it and commands dealt with it. Each of those events is a lead for a second failure. Many first
// failures give the same leads, so equal leads are merged.
import type { VariableId } from '../../model/check/variable.ts';
import type { TraceEvent, Fault, Scenario, TrialResult } from '../trial.ts';
import { hashText } from './corpus.ts';
import type { Proposal, SearchContext } from './tactic.ts';

const MAX_LEADS = 3000;
const MODES_OF_AN_EVENT = 8;

interface Lead {
  readonly mode: number;
  readonly weight: number;
  /** This count is shared by all leads with the same statement and mode. */
  readonly group: { uses: number };
  uses: number;
  /** A recent run that gave this lead. */
  parent: Scenario;
  event: TraceEvent;
}

export class Responses {
  readonly #context: SearchContext;
  readonly #leads = new Map<string, Lead>();
  readonly #groups = new Map<string, Lead['group']>();
  readonly #modes = new Map<string, readonly (readonly [mode: number, relevance: number])[]>();
  /** The commands of the fault-free run, by variable. */
  readonly #commands = new Map<VariableId, { time: number; value: number }[]>();

  constructor(context: SearchContext) {
    this.#context = context;
    for (const { time, variables } of context.faultFree.trace.filter(({ kind }) => kind === 'command'))
      for (const [variable, value] of variables)
        this.#commands.set(variable, [...(this.#commands.get(variable) ?? []), { time, value }]);
  }

  take(scenario: Scenario, result: TrialResult): void {
    const { space, faultFree, guide, rng } = this.#context;
    const faults = space.begun(scenario, result.end);
    if (!result.passed || result.trace.length === 0 || faults.length >= space.maxFaults) return;
    const parent = { faults, values: scenario.values };
    const taken = new Set(faults.map(({ mode }) => space.mode(mode).variable));
    // The stage identifies how far the procedure came, whatever stopped it.
    const stage = hashText(
      Array.from(result.coverage, (state, id) => +(state !== '0' && faultFree.coverage[id] !== '0')).join(''),
    );
    const acting = faults.filter(({ mode }) => guide.acts(mode)).map((fault) => this.#nameOf(fault));

    for (const event of result.trace) {
      const isUnusual = result.coverage[event.statement!] !== faultFree.coverage[event.statement!];
      // After a failure that acts on the plant, even a routine event may be the last safeguard, so it is a lead too.
      if (!isUnusual && acting.length === 0) continue;
      const isTold = event.kind === 'reading' && faults.some(({ mode }) => guide.relevance(mode, event) > 0);
      let weight = (isUnusual ? 1 : 0.1) / faults.length ** 2 || 0;
      if (event.kind === 'reading') weight *= isTold ? (acting.length > 0 ? 3 : 0.5) : 0.1;
      else if (!this.#changesAnything(event)) weight *= 0.05;
      for (const [mode, relevance] of this.#modesOf(event)) {
        if (taken.has(space.mode(mode).variable)) continue;
        const name = `${event.statement} ${mode}`;
        const key = `${name} ${isUnusual ? stage : ''} ${acting.join()}`;
        const known = this.#leads.get(key);
        if (known) {
          if (faults.length <= known.parent.faults.length && rng.chance(0.5)) Object.assign(known, { parent, event });
          continue;
        }
        const group = this.#groups.get(name) ?? { uses: 0 };
        this.#groups.set(name, group);
        this.#leads.set(key, { mode, weight: Math.min(3, weight) * relevance, group, uses: 0, parent, event });
      }
    }
    if (this.#leads.size <= MAX_LEADS) return;
    const weakestFirst = [...this.#leads].sort(([, a], [, b]) => promiseOf(a) - promiseOf(b));
    for (const [key] of weakestFirst.slice(0, this.#leads.size - MAX_LEADS * 0.8)) this.#leads.delete(key);
  }

  propose(): Proposal | undefined {
    const { space, rng, guide } = this.#context;
    const lead = rng.weighted([...this.#leads.values()], promiseOf);
    if (!lead) return undefined;
    const { mode, event, parent } = lead;
    // The first try is the simplest, which is to defeat the event just before it happens.
    const isPlain = lead.uses++ === 0;
    lead.group.uses++;
    let fault = guide.faultAround(mode, event.time);
    const first = parent.faults.at(-1)?.onset ?? 0;
    const way = isPlain ? 0 : rng.fraction();
    if (way < 0.3) fault = { ...fault, onset: event.time - space.cycle };
    else if (way < 0.6 && fault.duration === null)
      fault = { ...fault, onset: way < 0.45 ? first : rng.between(first, event.time) };
    if (isPlain || rng.chance(0.5)) fault = { ...fault, amount: this.#contraryAmount(mode, event) };
    return { scenario: { faults: [...parent.faults, fault], values: parent.values } };
  }

  #nameOf({ mode, amount }: Fault): string {
    const { space } = this.#context;
    const { low, high } = space.amounts(mode);
    return `${mode}${amount > (low + high) / 2 ? '+' : '-'}`;
  }

  /** Tells whether a command changes any value. Shutting a valve that was never opened is not a safeguard. */
  #changesAnything({ time, variables }: TraceEvent): boolean {
    return variables.some(([variable, value]) => {
      const before = this.#commands.get(variable)?.findLast((command) => command.time < time);
      return value !== (before?.value ?? this.#context.plant.variables[variable]!.initial);
    });
  }

  /** Gives the modes that are most related to the event, each with its relevance as a share of the highest. */
  #modesOf(event: TraceEvent): readonly (readonly [mode: number, relevance: number])[] {
    const { space, guide } = this.#context;
    const key = `${event.kind} ${event.variables.map(([variable]) => variable).join()}`;
    if (!this.#modes.has(key)) {
      const all = space.modes
        .map((mode) => [mode, guide.relevance(mode, event)] as const)
        .filter(([, relevance]) => relevance > 0);
      const best = all.sort((a, b) => b[1] - a[1]).slice(0, MODES_OF_AN_EVENT + event.variables.length);
      this.#modes.set(
        key,
        best.map(([mode, relevance]) => [mode, relevance / best[0]![1]]),
      );
    }
    return this.#modes.get(key)!;
  }

  /**
   * Chooses an amount that would undo a command or falsify a reading. A discrete usually follows the nearest commanded
   * one, so it gets the opposite state.
   */
  #contraryAmount(mode: number, { kind, variables }: TraceEvent): number {
    const { space, guide, influence } = this.#context;
    const { variable } = space.mode(mode);
    if (space.variable(mode).type === 'C') return kind === 'reading' ? guide.innocentAmount(mode) : guide.amount(mode);
    const [nearest, state] = variables.reduce((a, b) =>
      influence.closeness(variable, b[0]) > influence.closeness(variable, a[0]) ? b : a,
    );
    return space.names.variables[nearest]!.type === 'D' ? 1 - state : guide.amount(mode);
  }
}

function promiseOf({ weight, uses, group }: Lead): number {
  return weight ** 1.5 / (1 + uses) ** 2 / Math.sqrt(1 + group.uses);
}
