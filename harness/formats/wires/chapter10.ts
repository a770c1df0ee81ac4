// Writes and reads the packets of an IRIG 106 Chapter 10 file: the setup record, time, PCM and MIL-STD-1553. All their
// numbers are little-endian, so the bytes of a frame or a message are swapped in pairs.
import type { Timebase } from '../../core/time.ts';

export const TICKS_PER_SECOND = 10_000_000;
export const PACKET_TYPE = { setup: 0x01, pcm: 0x09, time: 0x11, bus1553: 0x19 } as const;

const SYNC = 0xeb25;
const HEADER_BYTES = 24;
const SECONDARY_HEADER_BYTES = 12;
/** The edition of 2007, as a packet's header and as the setup record name it. */
const EDITION = { header: 0x03, setup: 0x07 };
const FLAG = { secondaryHeader: 0x80, absoluteStamps: 0x40, checksum: 0x03 };
const CHECKSUM_BYTES = [0, 1, 2, 4];
const PCM = { packed: 1 << 19, aligned32: 1 << 21, locked: 0xf << 24, startsMinorFrame: 1 << 28, hasStamps: 1 << 30 };
const FRAME_LOCKED = 0xf000;
/** A message's time is that of the first bit of its first word. */
const STAMP_AT_START = 1 << 30;
const BLOCK = { error: 1 << 12, terminalToTerminal: 1 << 11, timedOut: 1 << 9 };
/** A terminal answers after this many tenths of a microsecond. */
const RESPONSE_GAP = 60;
const TIME_FROM_CLOCK = 0x30;

export interface Packet {
  readonly channel: number;
  readonly type: number;
  /** On the recorder's clock. */
  readonly ticks: number;
  /** It starts with the channel-specific word. */
  readonly body: Buffer;
}

/** A minor frame or a bus message, with its bytes in the order of the wire. */
export interface Stamped {
  readonly ticks: number;
  readonly bytes: Buffer;
}

export interface BusMessage extends Stamped {
  /** The terminal did not answer, or the recorder saw another error. */
  readonly failed: boolean;
  readonly isBetweenTerminals?: boolean;
}

/** The file is damaged, or uses a form that is not read. The message is the cause, as a clause. */
export class UnreadablePacket extends Error {}

export function ticksPerCycle({ cycleMicroseconds }: Timebase): number {
  return cycleMicroseconds * (TICKS_PER_SECOND / 1e6);
}

/** `sequence` counts the packets of the channel. Each packet ends with a 32-bit sum of its body. */
export function writePacket({ channel, type, ticks, body }: Packet, sequence: number): Buffer {
  const end = HEADER_BYTES + Math.ceil(body.length / 4) * 4;
  const packet = Buffer.alloc(end + 4);
  packet.writeUInt16LE(SYNC, 0);
  packet.writeUInt16LE(channel, 2);
  packet.writeUInt32LE(packet.length, 4);
  packet.writeUInt32LE(body.length, 8);
  packet.set([EDITION.header, sequence % 256, FLAG.checksum, type], 12);
  packet.writeUIntLE(ticks, 16, 6);
  packet.writeUInt16LE(sumOf(packet.subarray(0, 22), 2), 22);
  body.copy(packet, HEADER_BYTES);
  packet.writeUInt32LE(sumOf(packet.subarray(HEADER_BYTES, end), 4), end);
  return packet;
}

/** @throws UnreadablePacket */
export function* packetsIn(file: Buffer): Generator<Packet> {
  for (let at = 0; at < file.length;) {
    const fault = (cause: string) => new UnreadablePacket(`the packet at byte ${at} ${cause}`);
    const rest = file.subarray(at);
    if (rest.length < HEADER_BYTES) throw fault('is cut short');
    if (rest.readUInt16LE(0) !== SYNC) throw fault('does not start with EB25');
    if (sumOf(rest.subarray(0, 22), 2) !== rest.readUInt16LE(22)) throw fault('has a damaged header');
    const [length, bodyLength, flags, type] = [rest.readUInt32LE(4), rest.readUInt32LE(8), rest[14]!, rest[15]!];
    const start = HEADER_BYTES + (flags & FLAG.secondaryHeader ? SECONDARY_HEADER_BYTES : 0);
    const width = CHECKSUM_BYTES[flags & FLAG.checksum]!;
    const end = length - width;
    if (length > rest.length) throw fault('is cut short');
    if (length % 4 !== 0 || bodyLength < 4 || start + bodyLength > end) throw fault('has impossible lengths');
    if (width > 0 && sumOf(rest.subarray(start, end), width) !== rest.readUIntLE(end, width))
      throw fault('has damaged data');
    if (flags & FLAG.absoluteStamps && (type === PACKET_TYPE.pcm || type === PACKET_TYPE.bus1553))
      throw fault("is stamped with the time of day, and only the recorder's clock is read");
    const body = rest.subarray(start, start + bodyLength);
    yield { channel: rest.readUInt16LE(2), type, ticks: rest.readUIntLE(16, 6), body };
    at += length;
  }
}

function sumOf(bytes: Buffer, width: number): number {
  let sum = 0;
  for (let at = 0; at < bytes.length; at += width) sum = (sum + bytes.readUIntLE(at, width)) >>> 0;
  return sum % 2 ** (8 * width);
}

function bodyOf(channelWord: number, parts: readonly Buffer[]): Buffer {
  const body = Buffer.concat([Buffer.alloc(4), ...parts]);
  body.writeUInt32LE(channelWord);
  return body;
}

export function setupBody(tmats: string): Buffer {
  return bodyOf(EDITION.setup, [Buffer.from(tmats, 'latin1')]);
}

export function readSetupBody(body: Buffer): string {
  return body.toString('latin1', 4);
}

/** Gives whole seconds as a time in binary-coded decimal. The second 0 is the start of day 1. */
export function timeBody(seconds: number): Buffer {
  const digits = (number: number) => Number.parseInt(String(Math.floor(number)), 16);
  const time = Buffer.from([0, digits(seconds % 60), digits((seconds / 60) % 60), digits((seconds / 3600) % 24), 0, 0]);
  time.writeUInt16LE(digits(1 + ((seconds / 86_400) % 365)), 4);
  return bodyOf(TIME_FROM_CLOCK, [time]);
}

/** Gives a time stamp, the 16-bit words of a header, and then the bytes swapped in pairs. */
function entryOf({ ticks, bytes }: Stamped, header: readonly number[]): Buffer {
  const start = 8 + header.length * 2;
  const entry = Buffer.allocUnsafe(start + bytes.length + (bytes.length % 2)).fill(0);
  entry.writeUIntLE(ticks, 0, 6);
  header.forEach((word, index) => entry.writeUInt16LE(word, 8 + index * 2));
  bytes.copy(entry, start);
  entry.subarray(start).swap16();
  return entry;
}

/** The frames are in packed mode, aligned to 16 bits. */
export function pcmBody(frames: readonly Stamped[]): Buffer {
  const entries = frames.map((frame) => entryOf(frame, [FRAME_LOCKED]));
  return bodyOf(PCM.packed | PCM.locked | PCM.startsMinorFrame | PCM.hasStamps, entries);
}

/** @throws UnreadablePacket */
export function* readPcmBody(body: Buffer, frameBytes: number): Generator<Stamped> {
  const wanted = PCM.packed | PCM.hasStamps;
  if ((body.readUInt32LE(0) & (wanted | PCM.aligned32)) !== wanted)
    throw new UnreadablePacket('its PCM is not in packed mode with 16-bit alignment and time stamps');
  const length = 10 + frameBytes + (frameBytes % 2);
  if ((body.length - 4) % length !== 0) throw new UnreadablePacket(`its minor frames do not have ${frameBytes} words`);
  for (let at = 4; at < body.length; at += length) {
    const bytes = Buffer.from(body.subarray(at + 10, at + length)).swap16();
    yield { ticks: body.readUIntLE(at, 6), bytes: bytes.subarray(0, frameBytes) };
  }
}

export function busBody(messages: readonly BusMessage[]): Buffer {
  const entries = messages.map((message) =>
    entryOf(message, [
      ...(message.failed ? [BLOCK.error | BLOCK.timedOut, 0] : [0, RESPONSE_GAP]),
      message.bytes.length,
    ]),
  );
  return bodyOf(STAMP_AT_START | messages.length, entries);
}

/** @throws UnreadablePacket */
export function* readBusBody(body: Buffer): Generator<BusMessage> {
  for (let [left, at] = [body.readUIntLE(0, 3), 4]; left > 0; left--) {
    const start = at + 14;
    const length = start <= body.length ? body.readUInt16LE(at + 12) : 0;
    if (length < 2 || length % 2 !== 0 || start + length > body.length)
      throw new UnreadablePacket('a 1553 message does not fit its packet');
    const block = body.readUInt16LE(at + 8);
    yield {
      ticks: body.readUIntLE(at, 6),
      bytes: Buffer.from(body.subarray(start, start + length)).swap16(),
      failed: (block & (BLOCK.error | BLOCK.timedOut)) !== 0,
      isBetweenTerminals: (block & BLOCK.terminalToTerminal) !== 0,
    };
    at = start + length;
  }
}
