// A file of its own, so that the public types need none of Allure's or Node's.

/** Takes the place of what each campaign's header says. With any of these, every mode gets a run. */
export interface CampaignSettings {
  /** By default 1, so that a test does the same every time. */
  readonly seed?: number | undefined;
  readonly runs?: number | undefined;
  /** Multiplies each campaign's own `RUNS`. */
  readonly runsFactor?: number | undefined;
  /** A budget of wall time for each campaign. By itself, it lifts the limit on runs. */
  readonly seconds?: number | undefined;
  /** Threads for each campaign. By default, one for each core once it has shown itself long enough. */
  readonly workers?: number | undefined;
}
