import type { VariableInfo } from '../../live/protocol.ts';
import { alarmOf, hasLimits } from '../format.ts';
import type { Room } from '../room/room.ts';

/** Watches every variable that has alarm limits, whichever panel is in sight. */
export class Alarms {
  /** In the order in which they went out of limits. */
  readonly active = new Set<VariableInfo>();
  /** Those too, and all that have been out since the last acknowledgement: a redline may be passed for only an instant. */
  readonly tripped = new Set<VariableInfo>();
  /** Goes up whenever any of this changes. */
  version = 0;
  readonly #unheard: Set<string>;

  constructor(room: Room) {
    this.#unheard = new Set(room.description.variables.filter(hasLimits).map(({ name }) => name));
    room.watch([...this.#unheard], ({ values }) => {
      for (const [name, value] of Object.entries(values)) {
        const variable = room.variables.get(name)!;
        const isOut = alarmOf(value, variable) !== undefined;
        if (this.#unheard.delete(name) || isOut !== this.active.has(variable)) this.version++;
        if (isOut) for (const set of [this.active, this.tripped]) set.add(variable);
        else this.active.delete(variable);
      }
    });
    let rewinds: number | undefined;
    // By the time of painting, the values of the checkpoint have come too.
    room.onPaint(() => {
      if (rewinds !== undefined && rewinds !== room.status?.rewinds) this.acknowledge();
      rewinds = room.status?.rewinds;
    });
  }

  /** Forgets those that are back in limits. */
  acknowledge(): void {
    for (const variable of this.tripped) if (!this.active.has(variable)) this.tripped.delete(variable);
    this.version++;
  }

  /** No lamp may be green before every value has come. */
  get isKnown(): boolean {
    return this.#unheard.size === 0;
  }
}
