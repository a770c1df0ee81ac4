// Keeps the page's copy of the server's alarms, whichever panel is shown.
import type { Alarm, VariableInfo } from '../../live/protocol.ts';
import type { Room } from '../room/room.ts';

export class Alarms {
  /** The variables that have been out of limits since they were last acknowledged, in the order in which they went out. */
  tripped: ReadonlyMap<VariableInfo, Alarm> = new Map();
  /** Those of them that are still out. */
  active: ReadonlySet<VariableInfo> = new Set();
  /** This count rises whenever a variable joins or leaves either. */
  version = 0;

  constructor(room: Room) {
    let last: string | undefined;
    room.subscribe('alarms', ({ alarms }) => {
      this.tripped = new Map(alarms.map((alarm) => [room.variables.get(alarm.name)!, alarm]));
      this.active = new Set([...this.tripped].flatMap(([variable, { active }]) => (active ? variable : [])));
      const members = alarms.map(({ name, active }) => `${name} ${active}`).join();
      if (members !== last) this.version++;
      last = members;
    });
  }

  /** No lamp may be green before the server has told of its alarms. */
  get isKnown(): boolean {
    return this.version > 0;
  }
}
