// Writes the code that reaches the records of `../memory.ts`: the header, a failure, the queue and the timing wheels.
import type { Code } from '../wasm/code.ts';
import { f64, i32, i64, plus, setBits, type Slot, times } from '../wasm/instructions.ts';
import type { Locals } from '../wasm/locals.ts';
import { FAILURE, HEADER, type Regions, SPOKES, NODE } from '../memory.ts';
import type { BuildOptions } from '../../options.ts';

/** An integer of the header. */
export const header = (field: number): Slot => i32.at({ address: field });
/** A double of the header. */
export const headerDouble = (field: number): Slot => f64.at({ address: field });
/** The present cycle. */
export const cycle = header(HEADER.cycle);

/** Turns cycles into seconds. A product with the length of a cycle in seconds would not be exact. */
export function secondsOf(cycles: Code, cycleMicroseconds: number): Code {
  return f64.div(f64.mul(f64.fromSigned(cycles), f64.of(cycleMicroseconds)), f64.of(1e6));
}

/** The failure record of the value at an address. */
export function failureOf(failures: number, address: Code): { truth: Slot; amount: Slot; mode: Slot } {
  const record = times(address, FAILURE.spread);
  return {
    truth: f64.at(record, failures + FAILURE.truth),
    amount: f64.at(record, failures + FAILURE.amount),
    mode: i32.at(record, failures + FAILURE.mode),
  };
}

/** Adds a member to the bit set that starts `start` bytes past `base`. */
function include(member: Code, start: number, base?: Code): Code {
  const offset = i32.shiftLeft(i32.shiftRight(member, i32.of(6)), i32.of(3));
  const word = i64.at(base === undefined ? offset : i32.add(base, offset), start);
  return word.set(i64.or(word.get, i64.shiftLeft(i64.of(1), i64.extend(member))));
}

/** Queues a node, and sets these bits of its mask. */
export function enqueue(regions: Regions, node: Code, bits: Code): Code {
  return [setBits(nodeField(regions, node, NODE.mask), bits), include(node, regions.queue)];
}

/** Where a timing wheel lies, and how many 64-bit words each of its spokes has. */
export interface Wheel {
  readonly start: number;
  readonly words: number;
  /** The address of the flag that says whether anything is on its first spoke. */
  readonly flags: number;
}

/** The wheel of the nodes whose clocks will be due. */
export const nodeWheel = (regions: Regions): Wheel => ({
  start: regions.nodeWheel,
  words: regions.nodeWords,
  flags: HEADER.occupied,
});
/** The wheel of the timers that are running. */
export const timerWheel = (regions: Regions): Wheel => ({
  start: regions.timerWheel,
  words: regions.timerWords,
  flags: HEADER.occupied + 1,
});

/** The number of the spoke that stands for a cycle. */
export const spokeOf = (cycleNumber: Code): Code => i32.and(cycleNumber, i32.of(SPOKES - 1));

/** Has the member visited in the cycle `due`, or sooner if that is beyond the wheel. */
export function putOnWheel(locals: Locals, wheel: Wheel, member: Code, due: Code, now: Code): Code {
  return locals.borrow('i32', (spoke) => [
    spoke.set(spokeOf(i32.min(due, plus(now, SPOKES - 1)))),
    include(member, wheel.start, times(spoke.get, wheel.words * 8)),
    i32.byteAt(times(spoke.get, 2), wheel.flags).set(i32.of(1)),
  ]);
}

/** Takes a member off the spoke of a cycle, which must be within the wheel. The spoke's flag stays set. */
export function takeOffWheel(wheel: Wheel, member: Code, due: Code): Code {
  const offset = i32.add(times(spokeOf(due), wheel.words * 8), i32.shiftRight(member, i32.of(3)));
  const byte = i32.byteAt(offset, wheel.start);
  const bit = i32.shiftLeft(i32.of(1), i32.and(member, i32.of(7)));
  return byte.set(i32.and(byte.get, i32.xor(bit, i32.of(-1))));
}

/** Adds to a counter, which is a double so that it cannot overflow. */
export const tally = (counter: Slot, howMany: Code = i32.of(1)): Code =>
  counter.set(f64.add(counter.get, f64.fromSigned(howMany)));

/** When profiling, says which `ACTIVITY` the time now goes to. */
export const markActivity = ({ profiling }: BuildOptions, activity: number): Code =>
  profiling ? header(HEADER.probe).set(i32.of(activity)) : [];

/** When profiling, counts a change of the value at an address. */
export const countChange = ({ profiling }: BuildOptions, regions: Regions, address: Code): Code =>
  profiling ? tally(f64.at(address, regions.changes)) : [];

/** Sets the flag that says that something is on the spoke of a cycle. */
export const markOccupied = (wheel: Wheel, cycleNumber: Code): Code =>
  i32.byteAt(times(spokeOf(cycleNumber), 2), wheel.flags).set(i32.of(1));

/** One field of a node's record. */
export const nodeField = (regions: Regions, node: Code, field: number): Slot =>
  i32.at(times(node, NODE.size), regions.nodes + field);
