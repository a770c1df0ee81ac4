// What passes between the server and the thread of one simulation.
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
  /** The project's folders that hold models or the databank: where a drawing may be. */
  readonly modelFolders: readonly string[];
}

/** What some client wants to be told of. */
export interface Interest {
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
  interest: { params: Interest; result: null };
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
  /** The last frame has been passed on, so the next may come. */
  | { readonly kind: 'ready' };

export interface SeenEntry extends LogEntry {
  /** It may tell of the truth, and is kept from the crew. */
  readonly secret: boolean;
}

/** What is new since the last frame. */
export interface Update {
  readonly status: Status;
  readonly scrubReason: string | null;
  readonly values: readonly (readonly [name: string, value: Value])[];
  readonly log: { readonly entries: readonly SeenEntry[]; readonly reset: boolean };
  readonly failures: readonly Failure[];
  readonly tasks: readonly TaskView[] | undefined;
}

export type FromThread =
  | { readonly kind: 'frame'; readonly frame: Update }
  | { readonly kind: 'answer'; readonly call: number; readonly result?: unknown; readonly error?: WireError };
