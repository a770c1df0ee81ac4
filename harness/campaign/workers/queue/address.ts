// Parses the address of the Redis server, and keeps its password out of every message.
import { isIP } from 'node:net';

/** The queue cannot be used. The message never holds a password. */
export class QueueError extends Error {
  readonly hint: string;

  constructor(message: string, hint: string) {
    super(message);
    this.hint = hint;
  }
}

export interface Address {
  /** The URL with no user and no password. */
  readonly shown: string;
  readonly options: { host: string; port: number; db: number; username?: string; password?: string; tls?: object };
}

/** `password` is used if the URL has none. */
export function parseAddress(text: string, password = process.env.GOAL_QUEUE_PASSWORD): Address {
  try {
    const url = new URL(text);
    if (/^rediss?:$/.test(url.protocol) && url.hostname && /^\/?\d*$/.test(url.pathname) && !url.search && !url.hash) {
      const host = url.hostname.replace(/^\[|\]$/g, '');
      // Node sends no server name unless it is given one, and TLS allows no IP address there.
      const tls = isIP(host) ? {} : { servername: host };
      const options = {
        host,
        port: Number(url.port || 6379),
        db: Number(url.pathname.slice(1)),
        username: decodeURIComponent(url.username) || undefined,
        password: decodeURIComponent(url.password) || password,
        tls: url.protocol === 'rediss:' ? tls : undefined,
      };
      return { shown: `${url.protocol}//${url.host}${url.pathname}`, options };
    }
  } catch {
    // The text is not shown, since any part of it may be the password.
  }
  throw new QueueError(
    'The address of the queue is not a Redis URL.',
    'Write redis://[user:password@]host[:port][/database], or rediss:// for TLS. In a password, write # as %23 and / as %2F.',
  );
}
