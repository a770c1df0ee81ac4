// Reads a device's variables in as few requests as its map allows, and knows which of the readings cannot be trusted.
import type { ModbusTable } from '../../formats/wires/cell.ts';
import { readField } from '../../formats/wires/field.ts';
import { maxRead } from '../../formats/wires/modbus.ts';
import type { VariableId } from '../../model/check/variable.ts';
import type { Point } from '../../model/check/wire-map.ts';
import { Refused, type Device } from './client.ts';

export type ModbusPoint = Point<'modbus'>;

interface Block {
  readonly table: ModbusTable;
  readonly first: number;
  /** The address after the last that is read. */
  end: number;
  readonly points: ModbusPoint[];
}

export interface Scan {
  /** A reading that cannot be trusted is NaN. */
  readonly values: ReadonlyMap<VariableId, number>;
  /** Why, as sentences. */
  readonly faults: readonly string[];
}

export class Scanner {
  readonly #variables: readonly VariableId[];
  readonly #device: Device;
  readonly #blocks: readonly Block[];
  readonly #staleMilliseconds: number;
  readonly #heartbeats: readonly { readonly point: ModbusPoint; value?: number; changed: number; count: number }[];

  constructor(device: Device, points: readonly ModbusPoint[], wanted: ReadonlySet<VariableId>, staleSeconds: number) {
    this.#device = device;
    this.#staleMilliseconds = staleSeconds * 1000;
    this.#blocks = blocksOf(points, ({ id, duty }) => wanted.has(id) || duty === 'heartbeat');
    this.#heartbeats = points.flatMap((point) => (point.duty === 'heartbeat' ? { point, changed: 0, count: 0 } : []));
    this.#variables = this.#blocks.flatMap((block) => block.points.map(({ id }) => id));
  }

  /** Gives a test of whether every heartbeat has changed since this call. */
  awaitHeartbeats(): () => boolean {
    const counts = this.#heartbeats.map(({ count }) => count);
    return () => this.#heartbeats.every(({ count }, index) => count > counts[index]!);
  }

  /** Gives the heartbeats their full time again, since they could not be seen until now. */
  restart(now: number): void {
    for (const heartbeat of this.#heartbeats) heartbeat.changed = now;
  }

  /** `now` is when the scan starts, in milliseconds. @throws NoAnswer */
  async scan(now: number): Promise<Scan> {
    const values = new Map(this.#variables.map((id) => [id, NaN]));
    const faults: string[] = [];
    for (const { table, first, end, points } of this.#blocks) {
      try {
        const words = await this.#device.read(table, first, end - first);
        for (const { id, variable, field, word } of points) {
          const value = readField(field, words, (word - first) * 2);
          if (Number.isFinite(value)) values.set(id, value);
          else faults.push(`The device gives <${variable.name}> as ${value}, which is no reading`);
        }
      } catch (error) {
        if (!(error instanceof Refused)) throw error;
        const addresses = `${table} ${first}${end - first > 1 ? ` to ${end - 1}` : ''}`;
        faults.push(`The device refused a read of ${addresses}, for <${points[0]!.variable.name}> (${error.message})`);
      }
    }
    const stopped = this.#stoppedHeartbeat(values, now);
    if (!stopped) return { values, faults };
    for (const id of this.#variables) values.set(id, NaN);
    return {
      values,
      faults: [
        ...faults,
        `The readings are stale: the heartbeat <${stopped}> has not changed for ${this.#staleMilliseconds / 1000} s`,
      ],
    };
  }

  #stoppedHeartbeat(values: Scan['values'], now: number): string | undefined {
    for (const heartbeat of this.#heartbeats) {
      const value = values.get(heartbeat.point.id)!;
      if (Number.isNaN(value) || value === heartbeat.value) continue;
      if (heartbeat.value !== undefined) Object.assign(heartbeat, { changed: now, count: heartbeat.count + 1 });
      heartbeat.value = value;
    }
    return this.#heartbeats.find(({ changed }) => now - changed > this.#staleMilliseconds)?.point.variable.name;
  }
}

/** A block may pass over variables that are not wanted, but never over an address that the map does not have. */
function blocksOf(points: readonly ModbusPoint[], isWanted: (point: ModbusPoint) => boolean): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  let mappedUntil = 0;
  for (const point of points.toSorted((a, b) => a.table.localeCompare(b.table) || a.word - b.word)) {
    const { table, word, words } = point;
    if (open?.table !== table || word > mappedUntil || word + words - open.first > maxRead(table)) open = undefined;
    mappedUntil = word + words;
    if (!isWanted(point)) continue;
    if (!open) blocks.push((open = { table, first: word, end: word, points: [] }));
    open.points.push(point);
    open.end = word + words;
  }
  return blocks;
}
