// A real device as a `Plant`. The executive reads and writes a copy of its values, and whoever drives the run calls
// `exchange` to bring that copy and the device together. A cycle takes its length in wall time.
import { formatNumber } from '../../core/format.ts';
import type { Timebase } from '../../core/time.ts';
import type { PlantNames, VariableId } from '../../model/check/variable.ts';
import { wireMapOf } from '../../model/check/wire-map.ts';
import type { Plant } from '../../plant/plant.ts';
import { NoAnswer, Refused, type Device } from './client.ts';
import { Outage } from './outage.ts';
import { Outbox, type Reporter } from './outbox.ts';
import { Scanner, type ModbusPoint } from './scanner.ts';

/** Wall time, in milliseconds. */
export interface WallClock {
  now(): number;
  sleep(milliseconds: number): Promise<void>;
}

export interface DeviceSetup {
  readonly device: Device;
  readonly clock: WallClock;
  readonly names: PlantNames;
  readonly timebase: Timebase;
  /** The variables to read. */
  readonly variables: ReadonlySet<VariableId>;
  /** The run fails if an answer, a cycle or a heartbeat is more than so many seconds late. */
  readonly stale: number;
}

/**
 * Readings that are `wanted` or `needed` are taken after the last command, and in this cycle. In an outage, the run waits
 * only for those that are `needed`.
 */
export type Readings = 'none' | 'wanted' | 'needed';

/** A PLC with a slower scan than the cycle could miss a quicker change. */
const WATCHDOG_MILLISECONDS = 100;

export class DevicePlant implements Plant {
  readonly timebase: Timebase;
  readonly outbox: Outbox;
  cycle = 0;
  /** What is written from now on is owed to the device. */
  isSafing = false;
  /** The most seconds by which an exchange has ended after its cycle was due. */
  worstLag = 0;
  readonly #setup: DeviceSetup;
  readonly #report: Reporter;
  readonly #scanner: Scanner;
  readonly #points: ReadonlyMap<VariableId, ModbusPoint>;
  readonly #watchdogs: readonly ModbusPoint[];
  readonly #values: Float64Array;
  readonly #reported = new Set<string>();
  /** The wall times at which cycle 0 was due, the last scan started, and the last outage ended. */
  #origin = 0;
  #scanned = -Infinity;
  #recovered = -Infinity;
  #outage: Outage | undefined;
  #fed = { at: -Infinity, value: 0 };
  #isScanOwed = false;
  #hasBadReadings = false;
  #hasBeaten: (() => boolean) | undefined;

  constructor(setup: DeviceSetup, report: Reporter) {
    const { device, names, variables, stale } = setup;
    const { points } = wireMapOf('modbus', names.variables);
    this.timebase = setup.timebase;
    this.#setup = setup;
    this.#report = report;
    this.outbox = new Outbox(device, report);
    this.#scanner = new Scanner(device, points, variables, stale);
    this.#points = new Map(points.map((point) => [point.id, point]));
    this.#watchdogs = points.filter(({ duty }) => duty === 'watchdog');
    this.#values = Float64Array.from(names.variables, ({ initial }) => initial);
  }

  get hasHadOutage(): boolean {
    return this.#outage !== undefined || this.#recovered > -Infinity;
  }

  get lacksReadings(): boolean {
    return this.#hasBadReadings || this.#outage !== undefined;
  }

  read(variable: VariableId): number {
    return this.#outage ? NaN : this.#values[variable]!;
  }

  write(variable: VariableId, value: number): void {
    this.#values[variable] = value;
    this.#isScanOwed = true;
    this.#hasBeaten = undefined;
    this.outbox.add(this.#points.get(variable)!, value, this.isSafing);
  }

  settle(): void {}

  /** It goes one cycle. The promise only makes the run pause, so that the new cycle's readings can be fetched. */
  advance(until: number): Promise<boolean> {
    return Promise.resolve(++this.cycle < until);
  }

  /** Takes the first readings, and sees every heartbeat change. It writes nothing, and gives the cause if it fails. */
  async open(): Promise<string | undefined> {
    const { clock } = this.#setup;
    const hasBeaten = this.#scanner.awaitHeartbeats();
    this.#scanner.restart(clock.now());
    try {
      for (;;) {
        const [fault] = await this.#scan();
        if (fault !== undefined || hasBeaten()) return fault;
        await clock.sleep(this.#cycleMilliseconds);
      }
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
      return `The device does not answer: ${error.message}`;
    }
  }

  startClock(): void {
    this.#origin = this.#setup.clock.now();
  }

  async waitUntilDue(): Promise<void> {
    await this.#setup.clock.sleep(Math.max(0, -this.#lag));
  }

  /** Sends what has been written, and then reads as asked. It gives false if the run must wait for the device. */
  async exchange(readings: Readings): Promise<boolean> {
    let request: 'command' | 'read' = 'command';
    try {
      if (this.#failIfLate()) this.outbox.cancel();
      if (this.outbox.hasUnsent) await this.#sendCommands();
      request = 'read';
      if (this.#isScanDue(readings)) await this.#refresh();
      this.#failIfLate();
      return true;
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
      if (!this.#outage) this.#report.fault(`The link to the device was lost: ${error.message}`);
      (this.#outage ??= new Outage(this.#due)).noteMiss(request, this.#setup.clock.now());
      this.#isScanOwed = true;
      const mustWait = this.outbox.hasUnsent || this.#awaitsReading(readings);
      if (mustWait) this.#forgoLag();
      return !mustWait;
    }
  }

  /** Whether the run may end: the device has taken all that it was sent, and has been read and seen alive since. */
  isConfirmed(): boolean {
    if (this.outbox.hasUnsent || this.outbox.hasRefused || (this.outbox.hasDoubts && this.#mayGetLateWrites))
      return false;
    return this.lacksReadings || (!this.#isScanOwed && (this.#hasBeaten ??= this.#scanner.awaitHeartbeats())());
  }

  get #cycleMilliseconds(): number {
    return this.timebase.cycleMicroseconds / 1000;
  }

  get #due(): number {
    return this.#origin + this.cycle * this.#cycleMilliseconds;
  }

  get #lag(): number {
    return this.#setup.clock.now() - this.#due;
  }

  get #mayGetLateWrites(): boolean {
    return this.#outage !== undefined || this.#scanned - this.#recovered <= this.#setup.stale * 1000;
  }

  #awaitsReading(readings: Readings): boolean {
    return readings === 'needed' && !this.#outage?.takesOnlyCommands;
  }

  /** A read that gets no answer takes many cycles. They are made up before the next try, so that no wait is stretched. */
  #isScanDue(readings: Readings): boolean {
    if (readings === 'none') return false;
    if (this.#outage) return this.#awaitsReading(readings) || this.#due >= this.#outage.lastMiss;
    return this.#isScanOwed || this.#scanned < this.#due;
  }

  async #sendCommands(): Promise<void> {
    await this.outbox.flush();
    if (!this.#outage) return;
    this.#noteAnswer(this.#outage);
    this.#outage.noteCommandTaken();
  }

  async #refresh(): Promise<void> {
    await this.outbox.retryRefused();
    const mayGetLateWrites = this.#mayGetLateWrites;
    if (this.#outage) this.#scanner.restart(this.#setup.clock.now());
    for (const fault of await this.#scan()) this.#faultOnce(fault);
    if (this.#outage) {
      this.#noteAnswer(this.#outage);
      this.#recovered = this.#setup.clock.now();
      this.#outage = undefined;
    }
    if (mayGetLateWrites) this.outbox.repeatUndone((id) => this.#values[id]!);
    await this.outbox.flush();
    await this.#feedWatchdogs();
  }

  async #scan(): Promise<readonly string[]> {
    const started = this.#setup.clock.now();
    const { values, faults } = await this.#scanner.scan(started);
    for (const [id, value] of values) this.#values[id] = value;
    this.#hasBadReadings = faults.length > 0;
    this.#scanned = started;
    this.#isScanOwed = false;
    return faults;
  }

  /** A run that cannot see the stand or make it safe lets the watchdog take over. */
  async #feedWatchdogs(): Promise<void> {
    const { clock, device } = this.#setup;
    if (this.#hasBadReadings || this.outbox.hasRefused || clock.now() - this.#fed.at < WATCHDOG_MILLISECONDS) return;
    this.#fed = { at: clock.now(), value: 1 - this.#fed.value };
    for (const { table, word, variable } of this.#watchdogs)
      await device.write(table, word, Buffer.from([0, this.#fed.value])).catch((error: unknown) => {
        if (!(error instanceof Refused)) throw error;
        this.#faultOnce(`The device refused a write of the watchdog <${variable.name}> (${error.message})`);
      });
  }

  #noteAnswer({ since, takesCommands }: Outage): void {
    const seconds = formatNumber((this.#setup.clock.now() - since) / 1000, 3);
    if (!takesCommands) this.#report.note(`The device answers again, after ${seconds} s`);
    this.#forgoLag();
  }

  /** Time that was spent in waiting for the device is not made up, since that would cut the safing's waits short. */
  #forgoLag(): void {
    this.#origin += Math.max(0, this.#lag);
  }

  #failIfLate(): boolean {
    const lag = this.#lag;
    if (this.#outage !== undefined) return false;
    this.worstLag = Math.max(this.worstLag, lag / 1000);
    if (lag <= this.#setup.stale * 1000) return false;
    this.#faultOnce(`The readings are stale: the run has fallen more than ${this.#setup.stale} s behind the clock`);
    this.#origin += lag;
    this.#isScanOwed = true;
    return true;
  }

  #faultOnce(reason: string): void {
    if (!this.#reported.has(reason)) this.#report.fault(reason);
    this.#reported.add(reason);
  }
}
