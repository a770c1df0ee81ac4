// The SimAPI: JSON-RPC 2.0, one message a line over TCP, or one a frame over a WebSocket. A browser can load this file.
// Times are in seconds, names are in capitals, and a discrete's value is true or false.
import type { Variable } from '../../model/check/variable.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { TaskView } from '../../executive/controls.ts';
import type { FailureInForce, LogEntry, Moment, Verdict } from '../../executive/record.ts';

export type { LogEntry, TaskView, Verdict };

export type Role = 'instructor' | 'crew';
export type Value = number | boolean;
export type Values = Readonly<Record<string, Value>>;
export type Health = 'stopped' | 'running' | Verdict;
export type SimulationId = number;

export const DEFAULT_PORT = 4650;
export const DEFAULT_WEB_PORT = 4651;

/** Of one message to the server. */
export const MAX_MESSAGE_BYTES = 1_000_000;

export const ERROR_CODES = {
  badJson: -32700,
  badRequest: -32600,
  noSuchMethod: -32601,
  badParameters: -32602,
  internal: -32603,
  /** No `connect` has succeeded. */
  unauthorized: -32001,
  /** It needs the instructor. */
  forbidden: -32002,
  notFound: -32003,
  /** GOAL text or a source has errors, which are in `data.diagnostics`. */
  invalid: -32004,
  limit: -32005,
  /** The simulation is in no state to do that. */
  refused: -32006,
  /** The client library's own: the connection was lost before the answer came. */
  disconnected: -32007,
} as const;

export interface ErrorData {
  readonly hint?: string;
  readonly diagnostics?: readonly Diagnostic[];
}

export class SimApiError extends Error {
  override readonly name = 'SimApiError';
  readonly code: number;
  readonly data: ErrorData | undefined;

  constructor(code: number, message: string, data?: ErrorData) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

export interface Descriptor {
  readonly id: SimulationId;
  /** The program's, or else the plant's. */
  readonly name: string;
  /** The `user` who loaded it. */
  readonly owner: string;
  /** When it was loaded, in ISO 8601. */
  readonly loadTime: string;
  readonly health: Health;
  readonly time: number;
  /** Simulated seconds to a second of wall time; 0 unless it is running. */
  readonly rate: number;
}

export interface Reading {
  readonly value: Value;
  readonly type: 'C' | 'D';
  readonly initialized: boolean;
  /** The crew never receive this. */
  readonly failed?: boolean;
}

type DatabankColumn = 'unit' | 'states' | 'low' | 'high' | 'alarmLow' | 'alarmHigh' | 'role' | 'console';

export interface VariableInfo extends Pick<Variable, 'name' | 'type' | DatabankColumn | 'description' | 'computed'> {
  /** Whether the crew may set it. */
  readonly settable: boolean;
}

export interface Description {
  readonly plant: string;
  readonly cycle: number;
  /** The loaded program's file, or null for a plant alone. */
  readonly file: string | null;
  /** The attached controllers. With any, there are no checkpoints. */
  readonly controllers: readonly string[];
  /** For the crew, all but the physical ones. `CDT`, `ELAPSED` and `HOLDING` are not listed, but can be read and watched. */
  readonly variables: readonly VariableInfo[];
}

export interface Place {
  readonly file: string;
  readonly line: number;
}

export type Destination = { readonly countdown: number } | { readonly time: number };

export interface Status extends Moment {
  readonly holding: boolean;
  readonly rate: number;
  readonly health: Health;
  readonly verdict: Verdict | null;
  /** A scrub's from the moment of the `SCRUB`, while safing still runs. The crew get no other, since it may tell of the truth. */
  readonly reason: string | null;
  /** Cycles that were paced by the wall clock, and those of them that ended after the next was due. */
  readonly pacedCycles: number;
  readonly lateCycles: number;
  /** How far behind the wall clock the last cycle ended. */
  readonly lag: number;
  /** Set while it runs ahead. */
  readonly runningTo: Destination | null;
  /** Set while it is stopped in the middle of a cycle, before this statement. Always null for the crew. */
  readonly pausedAt: Place | null;
  /** Counts the rewinds, so that a chart knows when to drop what has been undone. */
  readonly rewinds: number;
}

export interface Failure extends Omit<FailureInForce, 'statement'> {
  /** What readers see, and the true value. For a variable that is not failed they are the same. */
  readonly value: Value;
  readonly actual: Value;
}

export interface ProgramEntry {
  readonly file: string;
  readonly program: string;
}

/** The failures of one of the project's tests. */
export interface Scenario extends ProgramEntry {
  /** The comment above the test. */
  readonly description: string;
  /** The GOAL statements that `inject` carries out. */
  readonly statements: readonly string[];
}

export interface CheckpointInfo extends Moment {
  readonly checkpoint: number;
  readonly label: string;
  readonly automatic: boolean;
}

export interface Inspection {
  readonly time: number;
  readonly tasks: readonly TaskView[];
  readonly values: Values;
  /** The variables that the present cycle has changed; after a stride of many cycles, those that it has. */
  readonly changed: readonly string[];
  /** The project's files that hold statements of this run. */
  readonly files: readonly string[];
}

/** The crew may have `status` and `log`. */
export type Topic = 'status' | 'log' | 'truth' | 'tasks';

interface Method<Params, Result> {
  readonly params: Params;
  readonly result: Result;
}
type On<More = unknown> = { readonly id: SimulationId } & More;
type Nothing = Record<string, never>;
type Names = { readonly names: readonly string[] };
type Topics = { readonly topics: readonly Topic[] };

export interface Credentials {
  readonly user: string;
  readonly host: string;
  readonly token: string;
}

export type LoadTarget = { readonly plant: string } | { readonly file: string; readonly program?: string | undefined };

export interface Methods {
  connect: Method<Credentials, { role: Role }>;

  // For the crew too.
  list: Method<Nothing, Descriptor[]>;
  get: Method<On<Names>, { time: number; values: Record<string, Reading> }>;
  watch: Method<On<Names>, Nothing>;
  unwatch: Method<On<Names>, Nothing>;
  /** `set`, `fail`, `reset fail`, `reset all`, `stop`, `step` (one cycle), `resume RATE`, or a GOAL command or `PERFORM`. */
  command: Method<On<{ readonly text: string }>, { time: number; warnings?: readonly Diagnostic[] }>;
  describe: Method<On, Description>;
  /** The project's `<databank>.svg`, as it is: a page must not trust it. */
  drawing: Method<On, { svg: string | null }>;
  /** Each topic's first notification has the present state. */
  subscribe: Method<On<Topics>, Nothing>;
  unsubscribe: Method<On<Topics>, Nothing>;

  // For the instructor alone.
  catalog: Method<Nothing, { plants: readonly string[]; programs: ProgramEntry[] }>;
  load: Method<LoadTarget, Descriptor>;
  kill: Method<On, Nothing>;
  record: Method<On, { text: string }>;
  /** Writes the record to `recordings/NAME.test.goal` among the procedures, with a number after the name if that is taken. */
  save: Method<On<{ readonly name?: string | undefined }>, { file: string }>;
  scenarios: Method<On, Scenario[]>;
  inject: Method<On<ProgramEntry>, { time: number }>;
  checkpoint: Method<On<{ readonly label?: string | undefined }>, CheckpointInfo>;
  /** Oldest first. One is taken at the load, before each run ahead and injection, and every so often. */
  checkpoints: Method<On, CheckpointInfo[]>;
  /** Leaves it stopped there, even if it had ended. Later commands and checkpoints are forgotten. */
  rewind: Method<On<{ readonly checkpoint: number }>, { time: number }>;
  /** Answers at once, runs as fast as it can, and then goes on at the rate it had, or stops if it was stopped. */
  runTo: Method<On<Destination>, { time: number }>;
  /** One of the project's files as it was loaded, with the lines that can take a breakpoint. */
  source: Method<On<{ readonly file: string }>, { text: string; lines: number[] }>;
  /** `set` replaces all the breakpoints; without it they are only listed. */
  breakpoints: Method<On<{ readonly set?: readonly Place[] | undefined }>, Place[]>;
  /** Lets one statement start and stops before the next, running on to that one if it is in a later cycle. */
  stepStatement: Method<On, { time: number }>;
  inspect: Method<On, Inspection>;
  /** Asks each controller for its report. The lines also go into the log. */
  report: Method<On, { lines: string[] }>;
}

/** A client that reads slowly gets the latest of each, and no backlog. */
export interface Notifications {
  change: On<{ readonly time: number; readonly values: Values }>;
  status: On<Status>;
  /** With `reset`, the entries take the place of all before: at first, after a rewind, and for a reader far behind. */
  log: On<{ readonly entries: readonly LogEntry[]; readonly reset: boolean }>;
  truth: On<{ readonly failures: readonly Failure[] }>;
  tasks: On<{ readonly tasks: readonly TaskView[] }>;
  /** To all who watched it or subscribed to it. */
  killed: On;
}

export type MethodName = keyof Methods;
export type Params<Name extends MethodName> = Methods[Name]['params'];
export type Result<Name extends MethodName> = Methods[Name]['result'];
