// Lists the commands of `goal`.
import type { Command } from 'commander';
import type { Context } from './context.ts';

export interface CommandModule {
  /** Adds the command's arguments, options and action. */
  define(command: Command, context: Context): void;
}

/** A command's code is loaded only if the command line names it. */
export const COMMANDS: readonly (readonly [name: string, summary: string, load: () => Promise<CommandModule>])[] = [
  ['init', 'start a project: an example, its scripts and a nightly workflow', () => import('./commands/init.ts')],
  ['import', 'make an FMU a plant, or a part of one', () => import('./commands/import.ts')],
  ['check', 'report every error and warning in the project', () => import('./commands/check.ts')],
  ['run', 'run a GOAL program against its plant', () => import('./commands/run.ts')],
  ['campaign', 'search for failures that a procedure does not survive', () => import('./commands/campaign.ts')],
  ['test', "run the project's tests and campaigns", () => import('./commands/test.ts')],
  ['nightly', 'run everything, decide GO or NO-GO, and write the report', () => import('./commands/nightly.ts')],
  ['withdraw', 'close an open finding that no longer applies, and record why', () => import('./commands/withdraw.ts')],
  ['mutate', 'break the procedures on purpose, and list what no test notices', () => import('./commands/mutate.ts')],
  ['worker', "make the runs of other machines' campaigns", () => import('./commands/worker.ts')],
  ['list', "list the project's variables, failure modes, tests or requirements", () => import('./commands/list.ts')],
  ['print', 'write a procedure as a checklist to review and sign', () => import('./commands/print.ts')],
  ['compare', 'compare a model with a recording of the real plant', () => import('./commands/compare.ts')],
  ['fit', "fit a model's parameters to recordings", () => import('./commands/fit.ts')],
  ['lsp', 'serve an editor, by the Language Server Protocol', () => import('./commands/lsp.ts')],
  ['profile', 'find where a slow run spends its time', () => import('./commands/profile.ts')],
  ['serve', 'run simulations live, for the console and other clients', () => import('./commands/serve.ts')],
  ['attach', 'give commands to a live simulation', () => import('./commands/attach.ts')],
];
