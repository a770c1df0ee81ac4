// Starts the live server, with the SimAPI on one port and the console on another.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer, isIPv6, type AddressInfo, type Server, type Socket } from 'node:net';
import { hostname } from 'node:os';
import { resolve } from 'node:path';
import { WebSocketServer } from 'ws';
import { refusal } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { MAX_MESSAGE_BYTES, type Descriptor, type LoadTarget, type SimulationId } from '../protocol.ts';
import { Master, type Tokens } from './master.ts';
import { errorReply } from './peer.ts';
import { serveFile, whyForeign } from './web.ts';
import { httpRefusal, endGracefully, serveFrames, serveLines } from './transports.ts';
import { serveWires, type ServedWires, type WireOptions } from './wires.ts';

export interface ServeOptions {
  readonly root: string;
  readonly cache?: boolean | undefined;
  readonly host?: string | undefined;
  /** For either port, the default of 0 picks a free one. */
  readonly port?: number | undefined;
  readonly webPort?: number | undefined;
  readonly tokens?: { readonly [Role in keyof Tokens]?: string | undefined } | undefined;
  /** More names by which browsers reach this machine. */
  readonly allowHosts?: readonly string[] | undefined;
  readonly maxConnections?: number | undefined;
  readonly maxSimulations?: number | undefined;
}

export interface LiveServer {
  /** The address that both ports are bound to. */
  readonly address: string;
  readonly isLoopback: boolean;
  readonly port: number;
  readonly url: string;
  readonly tokens: Tokens;
  load(target: LoadTarget, owner?: string): Promise<Descriptor>;
  /** Puts a simulation on the wires, until the server closes. A plant with no program starts to run in real time. */
  wire(id: SimulationId, options: WireOptions): Promise<ServedWires['ports']>;
  close(): Promise<void>;
}

/** A longer frame is not read, and its connection is closed. */
const MAX_FRAME_BYTES = 4 * MAX_MESSAGE_BYTES;
const KEEP_ALIVE_MILLISECONDS = 30_000;

/** It rejects with the system's error if it cannot listen on a port. */
export async function serve(options: ServeOptions): Promise<LiveServer> {
  const { host = '127.0.0.1', cache = true, allowHosts = [], maxConnections = LIMITS.connections } = options;
  const newToken = () => randomBytes(16).toString('hex');
  const tokens = { instructor: options.tokens?.instructor || newToken(), crew: options.tokens?.crew || newToken() };
  const master = new Master({
    root: resolve(options.root),
    cache,
    tokens,
    simulations: options.maxSimulations ?? LIMITS.simulations,
  });
  const hostNames = new Set(['localhost', '127.0.0.1', '::1', host, ...allowHosts].map((name) => name.toLowerCase()));

  const sockets = new Set<Socket>();
  const tooMany = `The server takes at most ${maxConnections} connections.`;
  const admit = (socket: Socket, refusalText: string) => {
    // A connection that breaks closes by itself, so its error needs no handling.
    socket.on('error', () => {});
    if (sockets.size >= maxConnections) return void endGracefully(socket, refusalText);
    socket.setNoDelay().setKeepAlive(true, KEEP_ALIVE_MILLISECONDS);
    return sockets.add(socket.on('close', () => sockets.delete(socket)));
  };

  const lines = createServer({ allowHalfOpen: true }, (socket) => {
    if (admit(socket, `${JSON.stringify(errorReply(refusal('limit', tooMany)))}\n`)) serveLines(socket, master);
  });
  const frames = new WebSocketServer({ noServer: true, maxPayload: MAX_FRAME_BYTES, clientTracking: false });
  const web = createHttpServer({ requestTimeout: LIMITS.secondsToConnect * 1000 }, (request, response) => {
    if (sockets.has(request.socket)) serveFile(request, response, hostNames).catch(() => response.destroy());
  });
  web.timeout = LIMITS.secondsToConnect * 1000;
  web.on('connection', (socket: Socket) => admit(socket, httpRefusal(503, 'Service Unavailable', tooMany)));
  web.on('upgrade', (request, socket, head) => {
    if (!sockets.has(request.socket)) return;
    const refused = whyForeign(request, hostNames);
    if (refused) endGracefully(socket, httpRefusal(403, 'Forbidden', refused));
    else frames.handleUpgrade(request, socket, head, (webSocket) => serveFrames(webSocket, socket, master));
  });

  const wired: ServedWires[] = [];
  const wire = async (id: SimulationId, wires: WireOptions) => {
    wired.push(await serveWires(() => master.find(id), wires));
    if ('plant' in master.find(id).target) await master.find(id).call('command', { id, text: 'resume' });
    return wired.at(-1)!.ports;
  };

  const close = async () => {
    await Promise.all(wired.splice(0).map((each) => each.close()));
    const closed = [lines, web].map((server) => new Promise((done) => server.close(done)));
    for (const socket of sockets) socket.destroy();
    await Promise.all([master.close(), ...closed]);
  };
  try {
    const { address, port } = await listen(lines, options.port ?? 0, host);
    const { port: webPort } = await listen(web, options.webPort ?? 0, address);
    const isLoopback = address === '::1' || address.startsWith('127.');
    if (!isLoopback) hostNames.add(hostname().toLowerCase());
    const shown = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : host;
    const url = `http://${isIPv6(shown) ? `[${shown}]` : shown}:${webPort}/`;
    return {
      address,
      isLoopback,
      port,
      url,
      tokens,
      load: (target, owner = 'server') => master.load(target, owner),
      wire,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

async function listen(server: Server, port: number, host: string): Promise<AddressInfo> {
  await once(server.listen({ port, host, backlog: LIMITS.connections }), 'listening');
  // A later error, such as running out of file descriptors, must not end the existing connections.
  server.on('error', () => {});
  return server.address() as AddressInfo;
}
