// Defines the options of `goal serve` that put its simulation on the wires, and reports on them.
import { InvalidArgumentError, type Command } from 'commander';
import { UsageError } from '../../core/usage-error.ts';
import type { SimulationId } from '../live/protocol.ts';
import type { LiveServer } from '../live/server/serve.ts';
import { numberBetween } from './arguments.ts';
import { definePcmOptions, pcmFormatOf, type PcmOptions } from './pcm-options.ts';

export interface ServedWireOptions extends PcmOptions {
  readonly modbusPort?: number;
  readonly bus1553Port?: number;
  readonly pcmTo?: { readonly host: string; readonly port: number };
  readonly wireHost: string;
}

export interface WirePorts {
  readonly modbusPort?: number | undefined;
  readonly bus1553Port?: number | undefined;
}

const LOOPBACK = '127.0.0.1';

export function defineWireOptions(command: Command): void {
  const port = numberBetween(0, 65535, 'whole number');
  command
    .option('--modbus-port <n>', 'serve the plant as a Modbus TCP device; 0 picks a free port', port)
    .option('--bus1553-port <n>', 'serve its MIL-STD-1553 terminals over TCP; 0 picks a free port', port)
    .option('--wire-host <address>', 'where those two listen; they have no login', LOOPBACK)
    .option('--pcm-to <[host:]port>', 'send its PCM downlink there, over UDP', destination);
  definePcmOptions(command);
}

export function wantsWires({ modbusPort, bus1553Port, pcmTo }: ServedWireOptions): boolean {
  return (modbusPort ?? bus1553Port ?? pcmTo) !== undefined;
}

export async function startWires(server: LiveServer, id: SimulationId, options: ServedWireOptions): Promise<WirePorts> {
  const { wireHost: host, modbusPort, bus1553Port, pcmTo } = options;
  // An empty host would make the ports listen on every address.
  if (host.trim() === '') throw new UsageError('--wire-host is empty.', `Give an address, such as ${LOOPBACK}.`);
  const pcm = pcmTo && { ...pcmTo, format: pcmFormatOf(options) };
  try {
    const ports = await server.wire(id, { host, modbus: modbusPort, bus1553: bus1553Port, pcm });
    return { modbusPort: ports.modbus, bus1553Port: ports.bus1553 };
  } catch (error) {
    const {
      code,
      syscall,
      port,
      hostname = host,
    } = error as NodeJS.ErrnoException & { port?: number; hostname?: string };
    if (syscall === undefined) throw error;
    if (code !== 'EADDRINUSE' && code !== 'EACCES')
      throw new UsageError(`Cannot use the address ${hostname} (${code}).`, 'Check --wire-host and --pcm-to.');
    throw new UsageError(
      `Port ${port} ${code === 'EACCES' ? 'is not open to this user' : 'is in use'}.`,
      `Give ${port === modbusPort ? '--modbus-port' : '--bus1553-port'} another, or 0 for a free one.`,
    );
  }
}

/** Gives a label and an address for each wire. */
export function describeWires(
  { modbusPort, bus1553Port }: WirePorts,
  { wireHost, pcmTo }: ServedWireOptions,
): [string, string][] {
  const wires = [
    ['Modbus', wireHost, modbusPort],
    ['1553', wireHost, bus1553Port],
    ['PCM to', pcmTo?.host, pcmTo?.port],
  ] as const;
  return wires.flatMap(([label, host, port]) => (port === undefined ? [] : [[label, `${host}:${port}`]]));
}

export function warnOfOpenWires({ modbusPort, bus1553Port, wireHost }: ServedWireOptions): string | undefined {
  if ((modbusPort ?? bus1553Port) === undefined || /^(?:localhost|::1|127\.[\d.]+)$/i.test(wireHost)) return undefined;
  return `The wires have no login: whoever can reach ${wireHost} can command the plant.`;
}

function destination(text: string): ServedWireOptions['pcmTo'] {
  const [, bracketed, named, digits] = /^(?:(?:\[(.+)\]|([^:]+)):)?(\d+)$/.exec(text) ?? [];
  const port = Number(digits);
  if (port >= 1 && port <= 65535) return { host: bracketed ?? named ?? LOOPBACK, port };
  throw new InvalidArgumentError('Write it as 5600 or 127.0.0.1:5600.');
}
