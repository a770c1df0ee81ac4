// Connects to Redis, and reads and writes a campaign's keys. All of them, including BullMQ's, begin with `goal:ID:`.
// The keys `offer` and `seats` hold the announcement and the heartbeats; other versions look for those names.
import { Redis, ReplyError } from 'ioredis';
import pTimeout from 'p-timeout';
import { QueueError, type Address } from './address.ts';

export const PREFIX = 'goal';
/** Both sides poll Redis, and show that they are alive, at this interval. */
export const BEAT_MILLISECONDS = 250;
/** A worker that is silent for this long is taken for dead, and its runs go to another. */
export const LEASE_MILLISECONDS = 4000;

const CAMPAIGNS = `${PREFIX}:campaigns`;
const ID = /^[0-9a-f-]{36}$/;
/** A campaign that is silent for this long is taken for dead, and whoever notices clears its keys. */
const ANNOUNCEMENT_SECONDS = 120;
const ANSWER_MILLISECONDS = 10_000;
const RECONNECT = { times: 10, milliseconds: 500 };

const SINGLE_SERVER = 'Use a single Redis server, with `cluster-enabled no`.';
const HINTS: readonly (readonly [RegExp, string])[] = [
  [/AUTH|WRONGPASS/, 'Give its password in the URL, or in GOAL_QUEUE_PASSWORD.'],
  [/NOPERM|ACL|can't run this command/, `Give its user the rights \`~${PREFIX}:* +@all -@dangerous +info\`.`],
  [/cluster mode/, SINGLE_SERVER],
  [/READONLY/, 'Name the primary, and not a replica.'],
];

/** True if Redis answered with an error. Some pass by themselves, as while it starts or is busy. */
const isRefusal = (error: unknown) =>
  error instanceof ReplyError && !/^(LOADING|BUSY|NOSCRIPT|UNBLOCKED)\b/.test((error as Error).message);

const key = (id: string, name: string) => `${PREFIX}:${id}:${name}`;

export class Store {
  readonly redis: Redis;
  readonly shown: string;
  #wasReady = false;
  #fault: string | undefined;
  #refusal: Error | undefined;

  private constructor({ shown, options }: Address) {
    this.shown = shown;
    this.redis = new Redis({
      ...options,
      maxRetriesPerRequest: null,
      // `open` makes the first check, since the library's own only prints a warning if INFO is refused.
      enableReadyCheck: false,
      retryStrategy: (times) => (this.#wasReady && times <= RECONNECT.times ? RECONNECT.milliseconds : null),
    });
    this.redis.on('error', (error: NodeJS.ErrnoException) => (this.#fault = error.code ?? error.message));
    this.redis.on('ready', () => this.#wasReady && (this.#fault = undefined));
  }

  static async open(address: Address): Promise<Store> {
    const store = new Store(address);
    try {
      await store.#ask(store.redis.select(address.options.db));
      if (/^cluster_enabled:1/m.test(await store.#ask(store.redis.info('cluster'))))
        throw new QueueError(`Redis at ${store.shown} is in cluster mode, which is not supported.`, SINGLE_SERVER);
    } catch (error) {
      store.close();
      throw error;
    }
    store.#wasReady = store.redis.options.enableReadyCheck = true;
    return store;
  }

  /**
   * Takes an error of BullMQ's, which would retry a refused command for ever. A refusal fails the next question here.
   * Other errors can be ignored: a lost connection fails it too, and a lost lease only gives its runs to another worker.
   */
  readonly noteError = (error: Error): void => {
    if (isRefusal(error)) this.refuse(error);
  };

  refuse(error: Error): void {
    this.#refusal ??= error;
  }

  close(): void {
    if (this.redis.status !== 'end') this.redis.disconnect();
  }

  async publish(id: string, announcement: string, hash: string, sources: string): Promise<void> {
    const steps = this.redis.multi().set(key(id, `sources:${hash}`), sources);
    await this.#ask(steps.set(key(id, 'offer'), announcement, 'EX', ANNOUNCEMENT_SECONDS).sadd(CAMPAIGNS, id).exec());
  }

  /** Gives false if the announcement is gone. */
  async renew(id: string): Promise<boolean> {
    return (await this.#ask(this.redis.expire(key(id, 'offer'), ANNOUNCEMENT_SECONDS))) === 1;
  }

  async withdraw(id: string): Promise<void> {
    await this.#ask(this.redis.del(key(id, 'offer')));
  }

  /** Gives each campaign's announcement, or null if the campaign has ended or died. */
  async announcements(): Promise<Map<string, string | null>> {
    const ids = (await this.#ask(this.redis.smembers(CAMPAIGNS))).filter((id) => ID.test(id));
    const announcements = ids.length > 0 ? await this.#ask(this.redis.mget(ids.map((id) => key(id, 'offer')))) : [];
    return new Map(ids.map((id, at) => [id, announcements[at] ?? null]));
  }

  sources(id: string, hash: string): Promise<string | null> {
    return this.#ask(this.redis.get(key(id, `sources:${hash}`)));
  }

  async writeHeartbeat(id: string, worker: string, heartbeat: string): Promise<void> {
    await this.#ask(this.redis.hset(key(id, 'seats'), worker, heartbeat));
  }

  async removeHeartbeat(id: string, worker: string): Promise<void> {
    await this.#ask(this.redis.hdel(key(id, 'seats'), worker));
  }

  heartbeats(id: string): Promise<Record<string, string>> {
    return this.#ask(this.redis.hgetall(key(id, 'seats')));
  }

  /** Removes every key of a campaign. Each party does so as it leaves, so the last one leaves nothing. */
  async clear(id: string): Promise<void> {
    let cursor = '0';
    do {
      const [next, keys] = await this.#ask(this.redis.scan(cursor, 'MATCH', key(id, '*'), 'COUNT', 1000));
      if (keys.length > 0) await this.#ask(this.redis.unlink(keys));
      cursor = next;
    } while (cursor !== '0');
    await this.#ask(this.redis.srem(CAMPAIGNS, id));
  }

  async #ask<Reply>(question: Promise<Reply>): Promise<Reply> {
    try {
      const message = `no answer in ${ANSWER_MILLISECONDS / 1000} s`;
      const reply = await pTimeout(question, { milliseconds: ANSWER_MILLISECONDS, message });
      if (this.#refusal) throw this.#refusal;
      return reply;
    } catch (error) {
      const { password } = this.redis.options;
      const cause = this.#fault ?? (error as Error).message;
      const isLost = this.#wasReady && error !== this.#refusal && !isRefusal(error);
      throw new QueueError(
        `Redis at ${this.shown} ${isLost ? 'was lost' : 'cannot be used'} (${password ? cause.replaceAll(password, '***') : cause}).`,
        HINTS.find(([pattern]) => pattern.test(cause))?.[1] ??
          'Check that it is running, and that this machine can reach its port.',
      );
    }
  }
}

/** Waits briefly for things to close, so that a lost Redis cannot block the exit. */
export async function closeSoon(...closings: Promise<unknown>[]): Promise<void> {
  await pTimeout(Promise.allSettled(closings), { milliseconds: 2000, message: false });
}
