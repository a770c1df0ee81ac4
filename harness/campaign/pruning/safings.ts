// Most scrubs leave the plant in one of a few states, whatever called for them, and the safing is the longest part of
// a run. So a run that scrubs into the state of an earlier one takes its safing from that run, if that run passed.
import { remember } from '../../core/remember.ts';
import type { AlwaysMargin, StatementId } from '../../executive/record.ts';
import type { Simulation } from '../../executive/simulation.ts';
import { NO_STATEMENT } from '../../goal/bytecode/instruction.ts';
import type { VariableId } from '../../model/check/variable.ts';
import type { Prepared } from '../../project/prepared.ts';
import { resultOf } from '../observer.ts';
import type { FaultFreePath } from '../plan/paths.ts';
import type { Fault, Scenario, TrialResult } from '../trial.ts';
import { commandedBy, disturbedBy } from './commanded.ts';
import { Cone } from './cone.ts';
import { readBy, readsNothing } from './read-recorder.ts';
import { digestOf } from './rejoin.ts';

/** A run at the end of the cycle in which it scrubbed. */
export interface Scrubbed {
  /** Two runs with the same state go on alike, as long as no check fails. */
  readonly state: string;
  readonly toCome: ReadonlySet<StatementId>;
  readonly cycle: number;
  /** The variables of its faults that nothing can read any more. */
  readonly unread: readonly VariableId[];
}

/** The safings that the runs of one job have come through. */
export class Safings {
  readonly #prepared: Prepared;
  readonly #path: FaultFreePath;
  readonly #passed = new Map<string, TrialResult>();
  readonly #cones = new Map<string, Cone>();

  constructor(prepared: Prepared, path: FaultFreePath) {
    this.#prepared = prepared;
    this.#path = path;
  }

  /**
   * Ends the failures that nothing can read any more, since they would only tell states apart and slow the run down.
   * `faults` must hold each that the run has or will have.
   */
  enter(simulation: Simulation, faults: readonly Pick<Fault, 'mode'>[]): Scrubbed | undefined {
    if (!simulation.isSafing) return undefined;
    const { checked } = this.#prepared;
    const instructions = simulation.instructionsToCome();
    const read = new Set(instructions.filter((instruction) => !readsNothing(instruction)).flatMap(readBy));
    const isUnread = (signal: VariableId) => {
      const { members, outlets, mayBreak } = this.#coneOf(signal, faults);
      return outlets.length === 0 && !mayBreak && ![...members].some((member) => read.has(member));
    };
    const unread = faults.map(({ mode }) => checked.header.campaign!.modes[mode]!.variable).filter(isUnread);
    simulation.endFailures(unread);

    const toCome = new Set(instructions.map(({ statement }) => statement));
    toCome.delete(NO_STATEMENT);
    const fingerprint = simulation.fingerprint(commandedBy(checked), [...toCome]);
    return fingerprint && { state: digestOf(fingerprint), toCome, cycle: simulation.cycle, unread };
  }

  /** Gives the result of a run that passed from this state, if need be with a `later` fault. */
  find({ state }: Scrubbed, later?: Fault): TrialResult | undefined {
    return this.#passed.get(keyOf(state, later));
  }

  /** A failed check is never shared, since its reason, and whether it is accepted, depend on how the run came there. */
  note({ state }: Scrubbed, result: TrialResult, later?: Fault): void {
    if (result.passed) this.#passed.set(keyOf(state, later), result);
  }

  /** Puts together the result of a run up to its scrub, and that of a `twin` which went on from the same state. */
  join(past: TrialResult, { toCome }: Scrubbed, twin: TrialResult): TrialResult {
    const { reason, location, statement, tags, scrub, departure, filedAt, warnings } = past;
    const coverage = Array.from(past.coverage, (own, id) => (toCome.has(id) ? twin.coverage[id] : own)).join('');
    const proven = [...past.proven.filter((id) => !toCome.has(id)), ...twin.proven.filter((id) => toCome.has(id))];
    // The two runs came equally close before their scrubs, but perhaps at different times.
    const closest = twin.closest.map((call) => past.closest.find((own) => areAsClose(own, call)) ?? call);
    const joined = {
      ...twin,
      reason,
      location,
      statement,
      tags,
      scrub,
      departure,
      filedAt,
      warnings,
      coverage,
      proven,
      closest,
    };
    return { ...joined, path: this.#path.nameOf(joined) };
  }

  /** Stops a run that has just scrubbed, and gives its result so far. */
  pastOf(simulation: Simulation, scenario: Scenario): TrialResult {
    return this.#path.place(resultOf(simulation.skipSafing()), simulation.firstCycles, scenario);
  }

  #coneOf(signal: VariableId, faults: readonly Pick<Fault, 'mode'>[]): Cone {
    const { checked, plant } = this.#prepared;
    const key = [signal, ...faults.map(({ mode }) => mode)].join();
    return remember(this.#cones, key, () => new Cone(plant.checked()!, signal, disturbedBy(checked, faults)));
  }
}

const keyOf = (state: string, later: Fault | undefined) => (later ? `${state} ${Object.values(later).join()}` : state);

const areAsClose = (one: AlwaysMargin, other: AlwaysMargin) =>
  one.statement === other.statement && one.least?.margin === other.least?.margin && one.slack === other.slack;
