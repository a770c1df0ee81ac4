// Declares the messages that pass between the server and the thread of one simulation.
import type { WireError } from './errors.ts';
import type { Description, Failure, LoadTarget, LogEntry, MethodName, Params, Result } from './protocol.ts';
import type { Role, Status, TaskView, Value } from './protocol.ts';

export interface Start {
  readonly root: string;
  readonly cache: boolean;
  readonly target: LoadTarget;
}

export interface Loaded {
  readonly name: string;
  readonly description: Description;
  /** The project's folders that hold models or the databank. A drawing is looked for in these. */
  readonly modelFolders: readonly string[];
}

/** Changes the variables that the thread reports, and says whether any client wants the tasks. */
export interface WatchChange {
  readonly add: readonly string[];
  readonly remove: readonly string[];
  readonly tasks: boolean;
}

type Relayed = Extract<
  MethodName,
  | 'get'
  | 'command'
  | 'record'
  | 'scenarios'
  | 'inject'
  | 'checkpoint'
  | 'checkpoints'
  | 'rewind'
  | 'runTo'
  | 'source'
  | 'breakpoints'
  | 'stepStatement'
  | 'inspect'
  | 'report'
>;

export type Calls = { [Name in Relayed]: { params: Params<Name>; result: Result<Name> } } & {
  load: { params: Start; result: Loaded };
  interest: { params: WatchChange; result: null };
  close: { params: null; result: null };
};

export type ToThread =
  | {
      readonly kind: 'call';
      readonly call: number;
      readonly method: keyof Calls;
      readonly params: unknown;
      readonly role: Role;
    }
  /** The server has passed the last update on, and is ready for the next. */
  | { readonly kind: 'ready' };

export interface MarkedLogEntry extends LogEntry {
  /** True if the entry may reveal a true value, in which case the crew do not get it. */
  readonly secret: boolean;
}

/** Holds what has changed since the last update. */
export interface Update {
  readonly status: Status;
  readonly scrubReason: string | null;
  readonly values: readonly (readonly [name: string, value: Value])[];
  readonly log: { readonly entries: readonly MarkedLogEntry[]; readonly reset: boolean };
  readonly failures: readonly Failure[];
  readonly tasks: readonly TaskView[] | undefined;
}

export type FromThread =
  | { readonly kind: 'update'; readonly update: Update }
  | { readonly kind: 'answer'; readonly call: number; readonly result?: unknown; readonly error?: WireError };
