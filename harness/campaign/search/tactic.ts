// Declares the interface between the search and its tactics, each of which is one way to propose a run.
import type { Rng } from '../rng.ts';
import type { Scenario, TrialResult } from '../trial.ts';
import type { Corpus } from './corpus.ts';
import type { Guide, Knowledge } from './guide.ts';

export interface Proposal {
  readonly scenario: Scenario;
  /** Receives the result of the run, with the scenario as it was run. It returns the tactic's reward, from 0 to 1. */
  readonly learn?: (scenario: Scenario, result: TrialResult) => number;
}

/** Proposes a run, or gives undefined if it has nothing to propose at present. */
export type Tactic = () => Proposal | undefined;

export interface SearchContext extends Knowledge {
  readonly rng: Rng;
  readonly guide: Guide;
  readonly corpus: Corpus;
}
