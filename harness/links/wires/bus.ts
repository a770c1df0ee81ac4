// Groups a plant's 1553 words by terminal and subaddress, and makes the traffic that a recording holds.
import { remember } from '../../core/remember.ts';
import { bytesOfWords, commandWord, dataWords, STATUS, statusWord, type Command } from '../../formats/wires/bus1553.ts';
import type { BusMessage } from '../../formats/wires/chapter10.ts';
import { isCommand, type Variable } from '../../model/check/variable.ts';
import { wireMapOf, type Point, type WireMap } from '../../model/check/wire-map.ts';
import type { Read } from './served-plant.ts';

/** A word takes 20 µs on the bus. Each message is given one more, for the response time and the gap after it. */
const TICKS_PER_WORD = 200;

interface Poll extends Command {
  readonly points: readonly Point<'bus1553'>[];
  /** The ticks from the start of the round. */
  readonly delay: number;
}

export class Bus {
  readonly map: WireMap<'bus1553'>;
  readonly #terminals = new Map<number, Map<number, Point<'bus1553'>[]>>();
  readonly #polls: Poll[] = [];
  #roundTicks = 0;

  constructor(variables: readonly Variable[]) {
    this.map = wireMapOf('bus1553', variables);
    for (const point of this.map.points.toSorted((a, b) => a.terminal - b.terminal || a.subaddress - b.subaddress)) {
      const subaddresses = remember(this.#terminals, point.terminal, () => new Map<number, Point<'bus1553'>[]>());
      remember(subaddresses, point.subaddress, () => []).push(point);
    }
    for (const [terminal, subaddresses] of this.#terminals)
      for (const [subaddress, points] of subaddresses) {
        const count = Math.max(...points.map(({ word, words }) => word + words));
        const transmit = !points.every(({ variable }) => isCommand(variable));
        this.#polls.push({ terminal, transmit, subaddress, count, points, delay: this.#roundTicks });
        this.#roundTicks += (count + 3) * TICKS_PER_WORD;
      }
  }

  get terminals(): number[] {
    return [...this.#terminals.keys()];
  }

  pointsAt(terminal: number, subaddress: number): readonly Point<'bus1553'>[] {
    return this.#terminals.get(terminal)?.get(subaddress) ?? [];
  }

  /** A terminal that does not exist is silent too. */
  stateOf(terminal: number, read: Read): 'silent' | 'busy' | 'ready' {
    const failures = this.map.failures.filter(
      (each) => (each.terminal ?? terminal) === terminal && read(each.id) !== 0,
    );
    if (!this.#terminals.has(terminal) || failures.some(({ failure }) => failure !== 'busy')) return 'silent';
    return failures.length > 0 ? 'busy' : 'ready';
  }

  /**
   * Gives the messages that start from one time up to another, in ticks, while the plant has these values. A bus
   * controller goes round all the subaddresses in every cycle, or as often as the bus has time for.
   */
  *messages(from: number, until: number, cycleTicks: number, read: Read): Generator<BusMessage> {
    if (this.#polls.length === 0) return;
    const period = Math.ceil(this.#roundTicks / cycleTicks) * cycleTicks;
    for (let round = from - (from % period); round < until; round += period)
      for (const poll of this.#polls) {
        const ticks = round + poll.delay;
        if (ticks >= from && ticks < until) yield { ticks, ...this.#exchange(poll, read) };
      }
  }

  #exchange(poll: Poll, read: Read): Omit<BusMessage, 'ticks'> {
    const state = this.stateOf(poll.terminal, read);
    const command = bytesOfWords(commandWord(poll));
    const status =
      state === 'silent' ? [] : [bytesOfWords(statusWord(poll.terminal, state === 'busy' ? STATUS.busy : 0))];
    const data = poll.transmit && state !== 'ready' ? [] : [dataWords(poll.points, poll.count, ({ id }) => read(id))];
    const words = poll.transmit ? [command, ...status, ...data] : [command, ...data, ...status];
    return { bytes: Buffer.concat(words), failed: state === 'silent' };
  }
}
