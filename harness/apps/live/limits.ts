// Lists the server's limits. `docs/live.md` states each of them.

export const LIMITS = {
  connections: 512,
  simulations: 16,
  /** This limit is for one connection. Further requests are not refused, but wait unread until these are answered. */
  requestsInFlight: 64,
  batch: 64,
  secondsToConnect: 30,
  wrongTokens: 5,
  secondsToLoad: 300,
  commandLength: 10_000,
  /** This limits only what a record can hold. A simulation takes any number of commands. */
  recordedCommands: 50_000,
  breakpoints: 1000,
  namedCheckpoints: 32,
  /** These are taken before each injection and each run ahead. */
  eventCheckpoints: 64,
  periodicCheckpoints: 64,
  logEntries: 1000,
  debriefEvents: 2000,
  histories: 400,
  historyNames: 16,
  /** A run ahead gives up on a count that has stood for this long, well before the run would time out. */
  hoursHeld: 24,
  drawingBytes: 2_000_000,
  heapMegabytes: 2048,
} as const;
