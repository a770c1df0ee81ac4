// Keeps the alarms of one simulation. Every cycle is looked at, so no excursion is missed at any rate.
import type { Simulation } from '../../../executive/simulation.ts';
import type { Variable } from '../../../model/check/variable.ts';
import { alarmOf, hasLimits } from '../alarm-limits.ts';
import { isVisibleToCrew } from '../crew.ts';
import type { Update } from '../messages.ts';
import type { Alarm, CountMoment, Role } from '../protocol.ts';
import { Scanner } from './scanner.ts';

/** The alarms by their variables, in the order in which they went out. */
export type SavedAlarms = ReadonlyMap<Variable, Alarm>;

export class Alarms {
  readonly #variables: readonly Variable[];
  readonly #now: () => CountMoment;
  readonly #scanner: Scanner;
  #raised = new Map<Variable, Alarm>();
  #isUnsent = true;

  constructor(simulation: Simulation, now: () => CountMoment) {
    const { variables } = simulation.names;
    const limited = variables.flatMap((variable, id) => (variable.type === 'C' && hasLimits(variable) ? id : []));
    this.#variables = variables;
    this.#now = now;
    this.#scanner = new Scanner(simulation, limited);
  }

  sample(): void {
    this.#scanner.scan((id, value) => this.#note(this.#variables[id]!, value));
  }

  /** Clears those that the role can see and that are back in limits, and gives their variables. */
  acknowledge(role: Role): Variable[] {
    const cleared = this.#seenBy(role).flatMap(([variable, { active }]) => (active ? [] : variable));
    for (const variable of cleared) this.#raised.delete(variable);
    this.#isUnsent = true;
    return cleared;
  }

  takeUnsent(): Update['alarms'] {
    if (!this.#isUnsent) return undefined;
    this.#isUnsent = false;
    const listOf = (role: Role) => this.#seenBy(role).map(([, alarm]) => alarm);
    return { instructor: listOf('instructor'), crew: listOf('crew') };
  }

  save(): SavedAlarms {
    return new Map(this.#raised);
  }

  restore(saved: SavedAlarms): void {
    this.#raised = new Map(saved);
    this.#scanner.forget();
    this.#isUnsent = true;
  }

  #note(variable: Variable, value: number): void {
    const side = alarmOf(value, variable);
    const old = this.#raised.get(variable);
    if (!side) return old?.active ? this.#set(variable, { ...old, active: false }) : undefined;
    if (!old) return this.#set(variable, { ...this.#now(), name: variable.name, active: true, side, worst: value });
    const isWorse = excessOf(value, variable) > excessOf(old.worst, variable);
    if (isWorse) this.#set(variable, { ...old, active: true, side, worst: value });
    else if (!old.active) this.#set(variable, { ...old, active: true });
  }

  #set(variable: Variable, alarm: Alarm): void {
    this.#raised.set(variable, alarm);
    this.#isUnsent = true;
  }

  #seenBy(role: Role): [Variable, Alarm][] {
    return [...this.#raised].filter(([variable]) => role === 'instructor' || isVisibleToCrew(variable));
  }
}

function excessOf(value: number, { alarmLow = -Infinity, alarmHigh = Infinity }: Variable): number {
  return Math.max(alarmLow - value, value - alarmHigh);
}
