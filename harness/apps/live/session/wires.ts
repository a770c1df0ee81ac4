// Puts one simulation behind the served wires: it answers their requests, and keeps the PCM frames that are to be sent.
import { UsageError } from '../../../core/usage-error.ts';
import type { Setting } from '../../../executive/controls.ts';
import { TICKS_PER_SECOND, ticksPerCycle } from '../../../formats/wires/chapter10.ts';
import type { Wire } from '../../../formats/wires/cell.ts';
import type { PcmFormat } from '../../../formats/wires/pcm.ts';
import { Downlink } from '../../../links/wires/downlink.ts';
import { ModbusServer } from '../../../links/wires/modbus-server.ts';
import { Terminals } from '../../../links/wires/terminals.ts';
import type { VariableId } from '../../../model/check/variable.ts';
import { wireMapOf } from '../../../model/check/wire-map.ts';
import { refusal } from '../errors.ts';
import type { WireRequest } from '../messages.ts';
import { readGoalCommand } from './commands.ts';
import type { Session } from './session.ts';

export class SessionWires {
  readonly #session: Session;
  readonly #devices: Record<WireRequest['wire'], ModbusServer | Terminals>;
  readonly #watchdogs: ReadonlySet<VariableId>;
  #frames: Buffer[] | undefined;

  constructor(session: Session) {
    const { simulation } = session;
    const { variables } = simulation.names;
    const plantFor = (user: string) => ({
      read: (id: VariableId) => simulation.read(id),
      write: (sets: readonly Setting[]) => this.#write(sets, user),
    });
    this.#session = session;
    this.#devices = {
      modbus: new ModbusServer(variables, plantFor('Modbus')),
      bus1553: new Terminals(variables, plantFor('1553')),
    };
    this.#watchdogs = new Set(
      wireMapOf('modbus', variables).points.flatMap(({ id, duty }) => (duty === 'watchdog' ? id : [])),
    );
  }

  /** Refuses if the databank puts nothing on one of the wires. */
  requireMapped(wires: readonly Wire[]): null {
    const { name, variables } = this.#session.simulation.names;
    const empty = wires.find((wire) => wireMapOf(wire, variables).points.length === 0);
    if (empty)
      throw refusal(
        'refused',
        `The databank of ${name} has no variable in its column ${empty}.`,
        'Fill that column in.',
      );
    return null;
  }

  answer({ wire, bytes }: WireRequest): Uint8Array | undefined {
    const answer = this.#devices[wire].answer(Buffer.from(bytes));
    // A small Buffer is a view of a large pool, all of which would be copied to the other thread.
    return answer && new Uint8Array(answer);
  }

  /** Gives the frames of the cycles that have passed since the last call, one after another. */
  takeFrames(format: PcmFormat): Uint8Array {
    this.#frames ??= this.#startDownlink(format);
    return new Uint8Array(Buffer.concat(this.#frames.splice(0)));
  }

  /** At most the last second of frames is kept, so a simulation that runs ahead floods nobody. */
  #startDownlink(format: PcmFormat): Buffer[] {
    const { simulation } = this.#session;
    const downlink = this.#downlinkOf(format);
    const ids = [...downlink.map.points, ...downlink.map.failures].map(({ id }) => id);
    const held = new Float64Array(simulation.names.variables.length);
    const frames: Buffer[] = [];
    let from = Infinity;
    this.#session.onCycle = () => {
      const until = simulation.cycle * ticksPerCycle(simulation.timebase);
      for (const { bytes } of downlink.frames(Math.max(from, until - TICKS_PER_SECOND), until, (id) => held[id]!))
        frames.push(bytes);
      frames.splice(0, frames.length - format.rate);
      for (const id of ids) held[id] = simulation.read(id);
      from = until;
    };
    this.#session.onCycle();
    return frames;
  }

  #downlinkOf(format: PcmFormat): Downlink {
    try {
      return new Downlink(this.#session.simulation.names.variables, format);
    } catch (error) {
      throw error instanceof UsageError ? refusal('refused', error.message, error.hint) : error;
    }
  }

  /** A write is a command of the crew's, so it has their rights, and the log and the record have it. */
  #write(sets: readonly Setting[], user: string): boolean {
    const { simulation, project } = this.#session;
    if (simulation.outcome) return false;
    // A PLC writes its outputs in every scan, and only a change is worth a command.
    const changes = sets.filter(({ variable, value }) => simulation.readActual(variable) !== value);
    if (changes.length === 0) return true;
    const statements = changes.map(({ variable, value }) => {
      const { name, type } = simulation.names.variables[variable]!;
      return type === 'D'
        ? `SET <${name}> TO ${value ? 'ON' : 'OFF'};`
        : `APPLY ${String(value).toUpperCase()} TO <${name}>;`;
    });
    const command = readGoalCommand(statements.join(' '), project, simulation.names, { role: 'crew', user });
    this.#session.applyNow({ ...command, isUnlogged: changes.every(({ variable }) => this.#watchdogs.has(variable)) });
    return true;
  }
}
