// Serves one simulation on the wires of a real plant: Modbus TCP, 1553 terminals over TCP, and a PCM downlink over UDP.
// The simulation is looked up for each request, so the wires follow it when it is reloaded.
import { createSocket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { setTimeout } from 'node:timers/promises';
import { WIRES } from '../../../formats/wires/cell.ts';
import { isReadRequest, messageLength } from '../../../formats/wires/modbus.ts';
import type { PcmFormat } from '../../../formats/wires/pcm.ts';
import { listen, type Listener } from '../../../links/wires/listen.ts';
import { busMessageLength } from '../../../links/wires/terminals.ts';
import type { WireRequest } from '../messages.ts';
import type { HostedSimulation } from './hosted.ts';

export interface WireOptions {
  /** Where the ports listen. */
  readonly host: string;
  /** The ports. A wire with none is not served, and 0 picks a free one. */
  readonly modbus?: number | undefined;
  readonly bus1553?: number | undefined;
  readonly pcm?: { readonly host: string; readonly port: number; readonly format: PcmFormat } | undefined;
}

export interface ServedWires {
  readonly ports: Partial<Record<WireRequest['wire'], number>>;
  close(): Promise<void>;
}

const PROTOCOLS = {
  modbus: { lengthOf: messageLength, onlyReads: isReadRequest },
  // A message that is to be received has data after its command word.
  bus1553: { lengthOf: busMessageLength, onlyReads: (message: Buffer) => message.length === 2 },
};
const DOWNLINK_MILLISECONDS = 10;

/** It rejects with the system's error if it cannot listen, and with a refusal if the databank does not suit. */
export async function serveWires(simulation: () => HostedSimulation, options: WireOptions): Promise<ServedWires> {
  await simulation().call(
    'requireWires',
    WIRES.filter((wire) => options[wire] !== undefined),
  );
  const ports: ServedWires['ports'] = {};
  const open: Pick<Listener, 'close'>[] = [];
  const close = async () => void (await Promise.all(open.map((each) => each.close())));
  try {
    for (const wire of ['modbus', 'bus1553'] as const) {
      const port = options[wire];
      if (port === undefined) continue;
      const { lengthOf, onlyReads } = PROTOCOLS[wire];
      const answer = (bytes: Buffer) =>
        simulation().call(onlyReads(bytes) ? 'readWire' : 'writeWire', { wire, bytes: new Uint8Array(bytes) });
      const listener = await listen({ lengthOf, answer }, options.host, port);
      open.push(listener);
      ports[wire] = listener.port;
    }
    if (options.pcm) open.push(await sendDownlink(simulation, options.pcm));
    return { ports, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function sendDownlink(
  simulation: () => HostedSimulation,
  { host, port, format }: NonNullable<WireOptions['pcm']>,
): Promise<Pick<Listener, 'close'>> {
  const { address, family } = await lookup(host);
  const takeFrames = async () => simulation().call('takeFrames', format);
  await takeFrames();
  // As on a radio link, a frame that cannot be delivered is lost.
  const socket = createSocket(family === 6 ? 'udp6' : 'udp4').on('error', () => {});
  const closing = new AbortController();
  const send = async () => {
    const frames = await takeFrames().catch(() => new Uint8Array());
    // Deno does not keep the order of datagrams that are sent together.
    for (let at = 0; at < frames.length && !closing.signal.aborted; at += format.words)
      await new Promise((sent) => socket.send(frames.subarray(at, at + format.words), port, address, sent));
  };
  void (async () => {
    while (!closing.signal.aborted) await Promise.all([send(), setTimeout(DOWNLINK_MILLISECONDS)]);
  })();
  return {
    close() {
      closing.abort();
      return new Promise((done) => socket.close(done));
    },
  };
}
