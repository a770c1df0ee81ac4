// Turns a Chapter 10 file or a captured PCM stream back into named values.
import type { Diagnostic } from '../../core/diagnostic.ts';
import { badRecording, framesMissing } from '../../core/diagnostics/compare.ts';
import { remember } from '../../core/remember.ts';
import type { Timebase } from '../../core/time.ts';
import type { Decoded } from '../../formats/decoded.ts';
import { readCommandWord, STATUS } from '../../formats/wires/bus1553.ts';
import { readCell, type Places } from '../../formats/wires/cell.ts';
import {
  PACKET_TYPE,
  packetsIn,
  readBusBody,
  readPcmBody,
  readSetupBody,
  TICKS_PER_SECOND,
  UnreadablePacket,
  type BusMessage,
  type Packet,
} from '../../formats/wires/chapter10.ts';
import { readField } from '../../formats/wires/field.ts';
import { commutate, countOfFrame, framesIn, whyNotInFrame, type PcmFormat } from '../../formats/wires/pcm.ts';
import { readTmats, type RecordedCell } from '../../formats/wires/tmats.ts';
import { cellsOf } from '../../links/wires/recorder.ts';
import { isCommand, type PlantNames } from '../../model/check/variable.ts';
import { wireMapOf } from '../../model/check/wire-map.ts';
import { SampleTable } from './samples.ts';

export const DATA_LINK_FILE = /\.(ch10|c10|pcm)$/i;

export interface LinkReading {
  readonly names: PlantNames;
  readonly timebase: Timebase;
  /** A recording of ours brings its own format and map. */
  readonly format: PcmFormat;
}

/** Gives the values as the text of a CSV table. */
export function readDataLinks(file: string, content: Uint8Array, reading: LinkReading): Decoded {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  const at = { file, line: 1, column: 1 };
  const diagnostics: Diagnostic[] = [];
  try {
    const table = /\.pcm$/i.test(file)
      ? readStream(bytes, reading, (seconds) => diagnostics.push(framesMissing(at, seconds)))
      : readChapter10(bytes, reading);
    return { text: table.toCsv(), diagnostics };
  } catch (error) {
    if (!(error instanceof UnreadablePacket)) throw error;
    const hint =
      "Check that it is whole, and that the databank's map and the --pcm options are those that it was made with.";
    return { text: '', diagnostics: [badRecording(at, `The recording cannot be read: ${error.message}.`, hint)] };
  }
}

function cellsOfDatabank({ variables }: PlantNames): RecordedCell[] {
  return cellsOf(wireMapOf('pcm', variables), wireMapOf('bus1553', variables));
}

/** A stream has no clock, so time is told by the frames' counts. */
function readStream(stream: Buffer, reading: LinkReading, onGap: (seconds: number) => void): SampleTable {
  const { names, format } = reading;
  const decoder = new Decoder(
    cellsOfDatabank(names).filter(({ wire }) => wire === 'pcm'),
    reading,
  );
  let [first, index, hasGap]: [number | undefined, number, boolean] = [undefined, 0, false];
  for (const { frame, count } of framesIn(stream, format)) {
    const step = ((count - (index % format.frames) + format.frames - 1) % format.frames) + 1;
    if (first !== undefined && step > 1 && !hasGap) {
      hasGap = true;
      onGap((index + 1 - first) / format.rate);
    }
    index = first === undefined ? (first = count) : index + step;
    decoder.takeFrame(Math.floor((index * TICKS_PER_SECOND) / format.rate), frame);
  }
  if (first === undefined)
    throw new UnreadablePacket(`it has no minor frame of ${format.words} words that starts with ${format.sync}`);
  return decoder.table;
}

function readChapter10(file: Buffer, reading: LinkReading): SampleTable {
  const packets = [...packetsIn(file)];
  const ofType = (type: number) => packets.filter((packet) => packet.type === type);
  const own = readTmats(
    ofType(PACKET_TYPE.setup)
      .map(({ body }) => readSetupBody(body))
      .join(''),
  );
  const data = {
    pcm: onOneChannel(ofType(PACKET_TYPE.pcm), 'PCM'),
    bus1553: onOneChannel(ofType(PACKET_TYPE.bus1553), '1553'),
  };
  if (data.pcm.length + data.bus1553.length === 0) throw new UnreadablePacket('it has no PCM or 1553 data');
  const format = own?.format ?? reading.format;
  const cells = own?.cells ?? cellsOfDatabank(reading.names).filter(({ wire }) => data[wire].length > 0);
  const decoder = new Decoder(cells, { ...reading, format });

  const times = ofType(PACKET_TYPE.time);
  const origin = [...times, ...data.pcm, ...data.bus1553].reduce(
    (least, { ticks }) => Math.min(least, ticks),
    Infinity,
  );
  for (const { ticks } of times) decoder.table.reach(ticks - origin);
  for (const { body } of data.pcm)
    for (const { ticks, bytes } of readPcmBody(body, format.words)) decoder.takeFrame(ticks - origin, bytes);
  for (const { body } of data.bus1553)
    for (const message of readBusBody(body)) decoder.takeMessage({ ...message, ticks: message.ticks - origin });
  return decoder.table;
}

function onOneChannel(packets: Packet[], kind: string): Packet[] {
  if (packets.every(({ channel }) => channel === packets[0]!.channel)) return packets;
  throw new UnreadablePacket(`it has several ${kind} channels, and the map describes one`);
}

type Column<Of extends RecordedCell['wire']> = Places[Of] & { readonly name: string; readonly column: number };

/** Puts the values of frames and messages into a table, with one column for each variable. */
class Decoder {
  readonly table: SampleTable;
  readonly #reading: LinkReading;
  readonly #carried: Column<'pcm'>[][];
  readonly #subaddresses = new Map<number, Column<'bus1553'>[]>();

  constructor(cells: readonly RecordedCell[], reading: LinkReading) {
    if (cells.length === 0)
      throw new UnreadablePacket(`the databank of ${reading.names.name} puts no variable on its link`);
    const headings = new Map(cells.map(({ name, unit }) => [name, unit ? `${name} [${unit}]` : name]));
    const columns = new Map([...headings.keys()].map((name, column) => [name, column]));
    const placesOn = <Of extends RecordedCell['wire']>(wire: Of) =>
      cells
        .filter((each) => each.wire === wire)
        .map(({ name, type, cell }): Column<Of> => {
          const read = readCell(wire, cell, type);
          if (typeof read === 'string' || 'failure' in read.meaning)
            throw new UnreadablePacket(`its map of ${name} is damaged`);
          return { ...read.meaning, name, column: columns.get(name)! };
        });

    const inFrames = placesOn('pcm');
    for (const place of inFrames) {
      const cause = whyNotInFrame(place, reading.format);
      if (cause) throw new UnreadablePacket(`${place.name} is not in its frames, since ${cause}`);
    }
    for (const place of placesOn('bus1553'))
      remember(this.#subaddresses, place.terminal * 32 + place.subaddress, () => []).push(place);
    this.#carried = commutate(inFrames, reading.format);
    this.#reading = reading;
    this.table = new SampleTable([...headings.values()], reading.timebase);
  }

  takeFrame(ticks: number, frame: Buffer): void {
    const { format } = this.#reading;
    const count = countOfFrame(frame, format);
    if (count === undefined)
      throw new UnreadablePacket(
        `the frame at ${ticks / TICKS_PER_SECOND} s does not start with ${format.sync} and a count below ${format.frames}`,
      );
    this.table.reach(ticks);
    for (const { column, field, word } of this.#carried[count]!)
      this.table.add(ticks, column, readField(field, frame, word));
  }

  /** A message that failed, or that its terminal did not take, leaves a gap. */
  takeMessage({ ticks, bytes: all, failed, isBetweenTerminals }: BusMessage): void {
    this.table.reach(ticks);
    // Between two terminals, the command to the one that transmits comes second.
    const bytes = all.subarray(isBetweenTerminals ? 2 : 0);
    if (failed || bytes.length < 4) return;
    const { terminal, transmit, subaddress, count } = readCommandWord(bytes.readUInt16BE(0));
    if (bytes.length < 4 + count * 2) return;
    if (bytes.readUInt16BE(transmit ? 2 : 2 + count * 2) & (STATUS.messageError | STATUS.busy)) return;
    const { ids, variables } = this.#reading.names;
    for (const { name, column, field, word, words } of this.#subaddresses.get(terminal * 32 + subaddress) ?? []) {
      const variable = variables[ids.get(name) ?? -1];
      // A real terminal may use one subaddress for different things in the two directions.
      if (word + words > count || (!transmit && variable && !isCommand(variable))) continue;
      this.table.add(ticks, column, readField(field, bytes, (transmit ? 4 : 2) + word * 2));
    }
  }
}
