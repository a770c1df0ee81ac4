// The data that passes between the command, Vitest's main process and Vitest's workers.
import type { TestReport } from '../../analysis/readiness/evidence.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { GoalPluginOptions } from '../vitest/index.ts';

/** What the command tells Vitest's main process. */
export interface VitestOptions {
  readonly root: string;
  /** The folders in which no test is looked for. */
  readonly ignored: readonly string[];
  /** The Vitest files that import the package. */
  readonly scripts: readonly string[];
  readonly plugin: GoalPluginOptions;
  /** Whether to send each result to the parent process. */
  readonly relay: boolean;
  /** Whether a `test.only` may leave other tests out. */
  readonly allowOnly: boolean;
}

/** What Vitest's main process sends back. `errors` comes last, and lists the errors that belong to no test. */
export type Message = { readonly report: TestReport } | { readonly errors: readonly string[] };

/** What a worker leaves in the `meta` of a Vitest file. `test` is Vitest's id of the test that made the run, if one did. */
export interface ApiRunsMeta {
  readonly warnings: readonly { readonly test: string | undefined; readonly warning: Diagnostic }[];
  /** The runs that did not pass, and whose verdict no test read. */
  readonly unread: readonly { readonly test: string | undefined; readonly message: string }[];
}

/** The name of the error that fails a file with such runs. */
export const UNREAD_VERDICT = 'UnreadVerdictError';
