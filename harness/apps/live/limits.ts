/** What a server allows. `docs/live.md` states each of these. */
export const LIMITS = {
  connections: 512,
  simulations: 16,
  /** Of one connection. More are not refused, but are left unread until these are answered. */
  requestsInFlight: 64,
  batch: 64,
  secondsToConnect: 30,
  wrongTokens: 5,
  secondsToLoad: 300,
  commandLength: 10_000,
  /** Those that a record can hold; a simulation takes any number. */
  recordedCommands: 50_000,
  breakpoints: 1000,
  namedCheckpoints: 32,
  automaticCheckpoints: 64,
  logEntries: 1000,
  drawingBytes: 2_000_000,
  heapMegabytes: 2048,
} as const;
