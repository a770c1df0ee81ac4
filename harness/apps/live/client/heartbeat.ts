// Notices a server that has stopped answering, as a suspended one does, or one behind a broken network. Neither closes
// its connections.

const BEAT_MILLISECONDS = 1000;
/** Beats are counted and not timed, since a browser slows the timers of a hidden tab. */
const BEATS = { untilSilent: 3, untilLost: 15 };

export interface HeartbeatActions {
  ping(): void;
  /** It is called with true when the server falls silent, and with false when it is heard again. */
  onSilence(isSilent: boolean): void;
  onLoss(): void;
}

export class Heartbeat {
  readonly #actions: HeartbeatActions;
  readonly #timer = setInterval(() => this.#beat(), BEAT_MILLISECONDS);
  /** How many beats have come since the server was last heard. */
  #beats = 0;

  constructor(actions: HeartbeatActions) {
    this.#actions = actions;
  }

  heard(): void {
    const wasSilent = this.#beats > BEATS.untilSilent;
    this.#beats = 0;
    if (wasSilent) this.#actions.onSilence(false);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #beat(): void {
    const missed = this.#beats++;
    if (missed === 0) this.#actions.ping();
    else if (missed === BEATS.untilSilent) this.#actions.onSilence(true);
    else if (missed === BEATS.untilLost) this.#actions.onLoss();
  }
}
