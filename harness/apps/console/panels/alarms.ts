// Watches every variable that has alarm limits, whichever panel is shown.
import type { VariableInfo } from '../../live/protocol.ts';
import { alarmOf, hasLimits } from '../format.ts';
import type { Room } from '../room/room.ts';

export class Alarms {
  /** The variables that are out of limits, in the order in which they went out. */
  readonly active = new Set<VariableInfo>();
  /**
   * The variables that have been out of limits since the last acknowledgement. A redline may be passed for only an
   * instant.
   */
  readonly tripped = new Set<VariableInfo>();
  /** This count rises whenever either set changes. */
  version = 0;
  readonly #awaitingValue: Set<string>;

  constructor(room: Room) {
    this.#awaitingValue = new Set(room.description.variables.filter(hasLimits).map(({ name }) => name));
    room.watch([...this.#awaitingValue], ({ values }) => {
      for (const [name, value] of Object.entries(values)) {
        const variable = room.variables.get(name)!;
        const isOut = alarmOf(value, variable) !== undefined;
        if (this.#awaitingValue.delete(name) || isOut !== this.active.has(variable)) this.version++;
        if (isOut) for (const set of [this.active, this.tripped]) set.add(variable);
        else this.active.delete(variable);
      }
    });
    let rewinds: number | undefined;
    // A rewind acknowledges the alarms. That is done at paint time, when the checkpoint's values have arrived.
    room.onPaint(() => {
      if (rewinds !== undefined && rewinds !== room.status?.rewinds) this.acknowledge();
      rewinds = room.status?.rewinds;
    });
  }

  /** Clears the alarms of the variables that are back in limits. */
  acknowledge(): void {
    for (const variable of this.tripped) if (!this.active.has(variable)) this.tripped.delete(variable);
    this.version++;
  }

  /** No lamp may be green before every value has come. */
  get isKnown(): boolean {
    return this.#awaitingValue.size === 0;
  }
}
