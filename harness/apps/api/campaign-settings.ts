// Declares the settings of campaigns that run as tests. It stands alone, so that the public types need none of Allure's
// or Node's.

/** Overrides each campaign's header. However small the budget, every mode still gets a run. */
export interface CampaignSettings {
  /** The default is 1, so that a test does the same every time. */
  readonly seed?: number | undefined;
  readonly runs?: number | undefined;
  /** Multiplies each campaign's own `RUNS`. In a sweep, and where no `RUNS` is stated, that is the budget of the search. */
  readonly runsFactor?: number | undefined;
  /** A budget of wall time for each campaign. By itself, it lifts the limit on runs. */
  readonly seconds?: number | undefined;
  /** Decides the whole plan, unless `runs` or `seconds` ends it sooner, and goes on where an earlier sweep stopped. */
  readonly sweep?: boolean | undefined;
  /** The number of threads for each campaign. By default, a campaign that proves long enough gets one for each core. */
  readonly workers?: number | undefined;
}
