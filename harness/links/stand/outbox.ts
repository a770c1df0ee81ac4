// Sends a run's commands to a device in their order. A command of the procedure gets one try, since a late one could do
// harm. One that makes the stand safe is owed: it is tried again until the device acknowledges it.
import { formatQuantity, formatState } from '../../core/format.ts';
import { fits, readField, writeField } from '../../formats/wires/field.ts';
import { maxWrite } from '../../formats/wires/modbus.ts';
import type { VariableId } from '../../model/check/variable.ts';
import { NoAnswer, Refused, type Device } from './client.ts';
import type { ModbusPoint } from './scanner.ts';

interface Write {
  readonly point: ModbusPoint;
  readonly value: number;
  isOwed: boolean;
}

/** A `fault` fails the run. Both go to its log. */
export interface Reporter {
  fault(reason: string): void;
  note(text: string): void;
}

export class Outbox {
  readonly #device: Device;
  readonly #report: Reporter;
  #queue: Write[] = [];
  /** The owed writes that the device has refused. They hold up no others. */
  readonly #refused = new Map<VariableId, Write>();
  /** The variables with a write that got no answer, and the last owed write of each. */
  readonly #doubted = new Map<VariableId, Write | undefined>();

  constructor(device: Device, report: Reporter) {
    this.#device = device;
    this.#report = report;
  }

  get hasUnsent(): boolean {
    return this.#queue.length > 0;
  }

  get hasRefused(): boolean {
    return this.#refused.size > 0;
  }

  /** Whether a write that got no answer could still undo an owed one. */
  get hasDoubts(): boolean {
    return [...this.#doubted.values()].some(Boolean);
  }

  /** The writes that have not been acknowledged, in words. */
  get outstanding(): string[] {
    return [...this.#refused.values(), ...this.#queue].map((write) => describe([write]));
  }

  add(point: ModbusPoint, value: number, isOwed: boolean): void {
    const refused = this.#refused.get(point.id);
    this.#refused.delete(point.id);
    if (refused && refused.value !== value) this.#report.note(`The device never took ${describe([refused])}`);
    this.#queue.push({ point, value, isOwed });
  }

  /** Makes the latest write of this variable an owed one. */
  oweLast(name: string): void {
    this.#queue.findLast(({ point }) => point.variable.name === name)!.isOwed = true;
  }

  /** Forgets the writes that are not owed. */
  cancel(): void {
    const unsent = this.#queue.filter(({ isOwed }) => !isOwed);
    this.#queue = this.#queue.filter(({ isOwed }) => isOwed);
    if (unsent.length > 0) this.#report.note(`Not sent: ${describe(unsent)}`);
  }

  /** @throws NoAnswer, and then keeps only what is owed. */
  async flush(): Promise<void> {
    const unfit = this.#queue.filter(({ point, value }) => !fits(point.field, value));
    if (unfit.length > 0) {
      this.#queue = this.#queue.filter((write) => !unfit.includes(write));
      this.#report.fault(
        `${describe(unfit)} was not sent, since it does not fit \`${unfit[0]!.point.variable.modbus}\``,
      );
      this.cancel();
    }
    while (this.#queue.length > 0) {
      const writes = this.#queue.splice(0, neighboursAtStart(this.#queue));
      const owed = writes.filter(({ isOwed }) => isOwed);
      try {
        await this.#send(writes);
      } catch (error) {
        if (error instanceof Refused) {
          this.#report.fault(`The device refused ${describe(writes)} (${error.message})`);
          for (const write of owed) this.#refused.set(write.point.id, write);
        } else {
          this.#queue.unshift(...owed);
          if (owed.length < writes.length) this.#report.note(`Sent, and not acknowledged: ${describe(writes)}`);
        }
        this.cancel();
        if (!(error instanceof Refused)) throw error;
      }
    }
  }

  /** @throws NoAnswer */
  async retryRefused(): Promise<void> {
    for (const [id, write] of this.#refused) {
      try {
        await this.#send([write]);
        this.#refused.delete(id);
        this.#report.note(`The device has now taken ${describe([write])}`);
      } catch (error) {
        if (!(error instanceof Refused)) throw error;
      }
    }
  }

  /** A device that wakes up may carry out an old request after a newer one. So an owed write that was undone is sent again. */
  repeatUndone(read: (variable: VariableId) => number): void {
    for (const [id, write] of this.#doubted) {
      const reading = read(id);
      if (
        !write ||
        Number.isNaN(reading) ||
        this.#refused.has(id) ||
        reading === readField(write.point.field, wordsOf([write]), 0)
      )
        continue;
      this.#report.note(`A late request has undone ${describe([write])}, so it is sent again`);
      this.#queue.push(write);
    }
  }

  async #send(writes: readonly Write[]): Promise<void> {
    const { table, word } = writes[0]!.point;
    try {
      await this.#device.write(table, word, wordsOf(writes));
    } catch (error) {
      if (error instanceof NoAnswer) for (const { point } of writes) this.#doubted.set(point.id, undefined);
      throw error;
    }
    for (const write of writes)
      if (write.isOwed && this.#doubted.has(write.point.id)) this.#doubted.set(write.point.id, write);
  }
}

/** Counts the first writes whose addresses follow each other. They go in one request, and so take effect together. */
function neighboursAtStart(writes: readonly Write[]): number {
  const { table, word: first } = writes[0]!.point;
  const count = writes.findIndex(({ point }, index) => {
    const before = writes[index - 1]?.point;
    return (
      before &&
      (point.table !== table ||
        point.word !== before.word + before.words ||
        point.word + point.words - first > maxWrite(table))
    );
  });
  return count < 0 ? writes.length : count;
}

function wordsOf(writes: readonly Write[]): Buffer {
  return Buffer.concat(
    writes.map(({ point, value }) => {
      const words = Buffer.alloc(point.words * 2);
      writeField(point.field, value, words, 0);
      return words;
    }),
  );
}

function describe(writes: readonly Write[]): string {
  const each = writes.map(({ point: { variable }, value }) => {
    const { name, type, states, unit } = variable;
    return `<${name}> ${type === 'D' ? formatState(value, states) : formatQuantity(value, unit)}`;
  });
  return each.join(', ');
}
