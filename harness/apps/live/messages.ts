// Declares the messages that pass between the server and the thread of one simulation.
import type { Wire } from '../../formats/wires/cell.ts';
import type { PcmFormat } from '../../formats/wires/pcm.ts';
import type { WireError } from './errors.ts';
import type { Alarm, Description, Failure, LoadTarget, LogEntry, MethodName, Params, Result } from './protocol.ts';
import type { Person, Place, Status, TaskView, Value } from './protocol.ts';

/** A breakpoint, with what finds its statement again after an edit. */
export interface Anchor extends Place {
  readonly routine: string;
  readonly text: string;
  /** How many lines before it in that routine start with the same statement. */
  readonly repeat: number;
}

export interface Start {
  readonly root: string;
  readonly cache: boolean;
  readonly target: LoadTarget;
  readonly breakpoints: readonly Anchor[];
}

export interface Loaded {
  readonly name: string;
  /** The program's name and file would tell the crew what is going to fail. */
  readonly statesFailures: boolean;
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

/** A request that a client has sent on a served wire. */
export interface WireRequest {
  readonly wire: Exclude<Wire, 'pcm'>;
  readonly bytes: Uint8Array;
}

type Relayed = Extract<
  MethodName,
  | 'get'
  | 'command'
  | 'history'
  | 'acknowledge'
  | 'debrief'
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
  requireWires: { params: readonly Wire[]; result: null };
  readWire: { params: WireRequest; result: Uint8Array | undefined };
  writeWire: { params: WireRequest; result: Uint8Array | undefined };
  takeFrames: { params: PcmFormat; result: Uint8Array };
};

export type ToThread =
  | {
      readonly kind: 'call';
      readonly call: number;
      readonly method: keyof Calls;
      readonly params: unknown;
      readonly by: Person;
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
  /** The parts of the status that differ for the crew. */
  readonly forCrew: Pick<Status, 'reason' | 'pausedAt' | 'noGo' | 'prompts'>;
  readonly commands: number;
  readonly values: readonly (readonly [name: string, value: Value])[];
  readonly log: { readonly entries: readonly MarkedLogEntry[]; readonly reset: boolean };
  readonly failures: readonly Failure[];
  /** These three are undefined if the last ones still serve. */
  readonly tasks: readonly TaskView[] | undefined;
  readonly alarms: { readonly [Role in Person['role']]: readonly Alarm[] } | undefined;
  readonly breakpoints: readonly Anchor[] | undefined;
}

export type FromThread =
  | { readonly kind: 'update'; readonly update: Update }
  | { readonly kind: 'answer'; readonly call: number; readonly result?: unknown; readonly error?: WireError };
