// Records a plant's downlink and bus as an IRIG 106 Chapter 10 file, while its values are shown to it.
import type { Timebase } from '../../core/time.ts';
import { UsageError } from '../../core/usage-error.ts';
import {
  busBody,
  PACKET_TYPE,
  pcmBody,
  setupBody,
  TICKS_PER_SECOND,
  ticksPerCycle,
  timeBody,
  writePacket,
  type BusMessage,
  type Stamped,
} from '../../formats/wires/chapter10.ts';
import type { PcmFormat } from '../../formats/wires/pcm.ts';
import { CHANNEL, writeTmats, type RecordedCell } from '../../formats/wires/tmats.ts';
import type { PlantNames, VariableId } from '../../model/check/variable.ts';
import { Bus } from './bus.ts';
import { Downlink } from './downlink.ts';
import type { Read } from './served-plant.ts';

/** The standard lets a packet hold the data of at most 100 ms. */
const PACKET_TICKS = TICKS_PER_SECOND / 10;

/** Lists the variables that are on the downlink or the bus. */
export function cellsOf(downlink: Downlink['map'], bus: Bus['map']): RecordedCell[] {
  return (
    [
      ['pcm', downlink],
      ['bus1553', bus],
    ] as const
  ).flatMap(([wire, { points }]) =>
    points.map(({ variable: { name, type, unit, [wire]: cell = '' } }) => ({ wire, name, type, unit, cell })),
  );
}

export class LinkRecorder {
  /** The variables that are on a link. */
  readonly sent: readonly VariableId[];
  /** Those, and the ones that can fail a link. */
  readonly #variables: readonly VariableId[];
  readonly #downlink: Downlink;
  readonly #bus: Bus;
  readonly #cycleTicks: number;
  readonly #held: Float64Array;
  readonly #sequences = { setup: 0, time: 0, pcm: 0, bus1553: 0 };
  #frames: Stamped[] = [];
  #messages: BusMessage[] = [];
  #ticks = 0;
  #packets: Buffer[] = [];

  /** @throws UsageError if the databank maps nothing, or its map does not fit the format. */
  constructor(program: string, names: PlantNames, timebase: Timebase, format: PcmFormat) {
    this.#downlink = new Downlink(names.variables, format);
    this.#bus = new Bus(names.variables);
    this.#cycleTicks = ticksPerCycle(timebase);
    this.#held = new Float64Array(names.variables.length);
    const maps = [this.#downlink.map, this.#bus.map] as const;
    this.#variables = [
      ...new Set(maps.flatMap(({ points, failures }) => [...points, ...failures].map(({ id }) => id))),
    ];
    this.sent = maps.flatMap(({ points }) => points.map(({ id }) => id));

    const cells = cellsOf(...maps);
    if (cells.length === 0)
      throw new UsageError(
        `The databank of ${names.name} puts no variable on a data link, so there is nothing to record.`,
        'Fill in its column pcm or bus1553.',
      );
    const measurements = maps[0].points.map((point) => ({
      ...point,
      name: point.variable.name,
      unit: point.variable.unit,
    }));
    const tmats = writeTmats({ plant: names.name, program, format, cells, measurements });
    this.#add('setup', 0, setupBody(tmats));
  }

  /** Takes the values at the end of a cycle. They are sent until the next values come. */
  take(cycle: number, read: Read, write: (bytes: Buffer) => void): void {
    this.#recordUntil(cycle * this.#cycleTicks, write);
    for (const id of this.#variables) this.#held[id] = read(id);
  }

  finish(lastCycle: number, write: (bytes: Buffer) => void): void {
    this.#recordUntil((lastCycle + 1) * this.#cycleTicks, write);
    this.#flush(write);
  }

  #recordUntil(end: number, write: (bytes: Buffer) => void): void {
    const read = (id: VariableId) => this.#held[id]!;
    // A reading that a real stand has lost must not be recorded as a number.
    const isKnown = !this.#variables.some((id) => Number.isNaN(read(id)));
    while (this.#ticks < end) {
      const from = this.#ticks;
      const until = (this.#ticks = Math.min(end, from - (from % PACKET_TICKS) + PACKET_TICKS));
      if (from % TICKS_PER_SECOND === 0) this.#add('time', from, timeBody(from / TICKS_PER_SECOND));
      if (isKnown) {
        this.#frames.push(...this.#downlink.frames(from, until, read));
        this.#messages.push(...this.#bus.messages(from, until, this.#cycleTicks, read));
      }
      if (until % PACKET_TICKS === 0) this.#flush(write);
    }
  }

  #flush(write: (bytes: Buffer) => void): void {
    if (this.#frames[0]) this.#add('pcm', this.#frames[0].ticks, pcmBody(this.#frames));
    if (this.#messages[0]) this.#add('bus1553', this.#messages[0].ticks, busBody(this.#messages));
    write(Buffer.concat(this.#packets));
    [this.#frames, this.#messages, this.#packets] = [[], [], []];
  }

  #add(kind: keyof typeof CHANNEL, ticks: number, body: Buffer): void {
    this.#packets.push(
      writePacket({ channel: CHANNEL[kind], type: PACKET_TYPE[kind], ticks, body }, this.#sequences[kind]++),
    );
  }
}
