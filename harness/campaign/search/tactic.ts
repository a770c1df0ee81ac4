import type { Rng } from '../rng.ts';
import type { Scenario, TrialResult } from '../trial.ts';
import type { Corpus } from './corpus.ts';
import type { Guide, Knowledge } from './guide.ts';

export interface Proposal {
  readonly scenario: Scenario;
  /** Is told how the run ended, with the scenario as it was run. It may claim a reward, from 0 to 1. */
  readonly learn?: (scenario: Scenario, result: TrialResult) => number;
}

/** One way to think of a run. It gives nothing when it has no idea. */
export type Tactic = () => Proposal | undefined;

export interface SearchContext extends Knowledge {
  readonly rng: Rng;
  readonly guide: Guide;
  readonly corpus: Corpus;
}
