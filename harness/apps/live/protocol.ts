// Declares the SimAPI, which is JSON-RPC 2.0 with one message on each line over TCP, or in each frame over a WebSocket.
// A browser can load this file. Times are in seconds, names are in capitals, and a discrete's value is true or false.
import type { FailureKind, Range } from '../../core/failures.ts';
import type { Variable } from '../../model/check/variable.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import type { LocalView, TaskView } from '../../executive/controls.ts';
import type { FailureInForce, Moment, Prompt, Verdict } from '../../executive/record.ts';

export type { LocalView, TaskView, Verdict };

export type Role = 'instructor' | 'crew';
export type Value = number | boolean;
export type Values = Readonly<Record<string, Value>>;
export type Health = 'stopped' | 'running' | Verdict;
export type SimulationId = number;

/** Who is at the other end of a connection. `user` is the name that they gave, which may be empty. */
export interface Person {
  readonly role: Role;
  readonly user: string;
}

export const DEFAULT_PORT = 4650;
export const DEFAULT_WEB_PORT = 4651;

/** This limits one message to the server. */
export const MAX_MESSAGE_BYTES = 1_000_000;

export const ERROR_CODES = {
  badJson: -32700,
  badRequest: -32600,
  noSuchMethod: -32601,
  badParameters: -32602,
  internal: -32603,
  /** No `connect` has succeeded. */
  unauthorized: -32001,
  /** Only the instructor may do that. */
  forbidden: -32002,
  notFound: -32003,
  /** GOAL text or a source has errors, which are in `data.diagnostics`. */
  invalid: -32004,
  limit: -32005,
  /** The simulation cannot do that in its present state. */
  refused: -32006,
  /** Only the client library gives this code, when the connection is lost before the answer comes. */
  disconnected: -32007,
} as const;

export interface ErrorData {
  readonly hint?: string;
  readonly diagnostics?: readonly Diagnostic[];
  /** If an injection comes too late, this is a checkpoint to rewind to. */
  readonly checkpoint?: CheckpointInfo;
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
  /** The name of the program or, if there is none, of the plant. */
  readonly name: string;
  /** The loaded program's file, or null for a plant alone. */
  readonly file: string | null;
  /** The `user` who loaded it. */
  readonly owner: string;
  /** When it was loaded, in ISO 8601. */
  readonly loadTime: string;
  readonly health: Health;
  readonly time: number;
  /** The simulated seconds in one second of wall time. It is 0 unless the simulation is running. */
  readonly rate: number;
  /** How many commands its record holds. It is null for the crew, since a rise would give away an injection. */
  readonly commands: number | null;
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
  /** True if the crew may set it. */
  readonly settable: boolean;
  /** Its declared failure modes. Absent if it has none. */
  readonly modes?: readonly ModeInfo[];
}

export interface ModeInfo {
  readonly words: string;
  readonly kind: FailureKind;
  /** In the variable's unit; 1 and 0 for a discrete. Absent if the mode has none, or the sources do not give it. */
  readonly amount?: Range;
  /** In seconds. Absent if the failure lasts. */
  readonly duration?: Range;
}

export interface Description {
  readonly plant: string;
  readonly cycle: number;
  /** The loaded program's file, or null for a plant alone. */
  readonly file: string | null;
  /** The attached controllers. A simulation that has any has no checkpoints. */
  readonly controllers: readonly string[];
  /**
   * The crew do not get the physical variables. `CDT`, `ELAPSED` and `HOLDING` are not listed, but can be read and
   * watched.
   */
  readonly variables: readonly VariableInfo[];
}

export interface Place {
  readonly file: string;
  readonly line: number;
}

export type Destination = { readonly countdown: number } | { readonly time: number };

/** A moment, with the seconds for which the count had then been held, if it was. */
export interface CountMoment extends Moment {
  readonly held?: number;
}

export interface LogEntry extends CountMoment {
  /**
   * A `print` is the procedure's or a controller's, and a `note` the server's. A `failure` is an injection, or the start
   * or end of a failure. Anything else that a person does is an `action`.
   */
  readonly kind: 'print' | 'note' | 'action' | 'failure' | 'noGo' | 'scrub';
  readonly text: string;
  readonly by?: Person;
}

export interface Hold {
  /** It is null if the hold is the procedure's. */
  readonly by: Person | null;
  /** The time since which the count has stood. */
  readonly since: number;
  /** For the procedure's hold: what it printed about it, or else the program that holds. */
  readonly reason: string | null;
  /** The time at which the `WAIT` of the task that holds runs out, if it is in one. */
  readonly until: number | null;
  /** Whether `RESUME COUNTDOWN` is taken. If not, only the procedure or `override hold` ends the hold. */
  readonly resumable: boolean;
}

/** The command `ANSWER (STEP) WITH value` answers it. */
export interface OpenPrompt extends Omit<Prompt, 'task' | 'statement' | 'reads'> {
  /** What the simulated operator would look at. The crew get only what their panels show. */
  readonly readings: Values;
}

/** A requirement in its own words or, with no `id`, a check that has no tag. */
export interface Criterion {
  readonly id: string | null;
  readonly console: string | null;
  readonly text: string;
}

/** A variable that has been out of its limits since it was last acknowledged. The moment is when it first went out. */
export interface Alarm extends CountMoment {
  readonly name: string;
  /** Whether it is still out. */
  readonly active: boolean;
  /** The limit that it has passed by most, and its farthest value past that limit. */
  readonly side: 'LOW' | 'HIGH';
  readonly worst: number;
}

/** Each value lasts until the next time. A discrete is 1 or 0. */
export interface Series {
  readonly times: readonly number[];
  readonly values: readonly number[];
}

/** From `time` until the next stretch, the count runs on from `countdown`, or stands there. */
export interface CountStretch {
  readonly time: number;
  readonly countdown: number;
  readonly holding: boolean;
}

export interface History {
  readonly time: number;
  readonly series: Readonly<Record<string, Series>>;
  readonly count: readonly CountStretch[];
}

export interface Debrief extends CountMoment {
  /** It is null while safing runs. */
  readonly verdict: Verdict | null;
  readonly reason: string | null;
  /** The requirements of the statement that decided the verdict. */
  readonly criteria: readonly Criterion[];
  /** Every entry of the log but the procedure's own lines, oldest first. */
  readonly events: readonly LogEntry[];
  /** How many earlier events were not kept. */
  readonly dropped: number;
}

export interface Status extends Moment {
  readonly holding: boolean;
  readonly hold: Hold | null;
  /** The criteria that the procedure holds the count for, or the one for which it scrubbed. */
  readonly noGo: readonly Criterion[];
  /** Who answers operator steps. It is null if the run has none. */
  readonly operator: 'live' | 'simulated' | null;
  /** The steps that wait for a person's answer, the oldest first. */
  readonly prompts: readonly OpenPrompt[];
  readonly rate: number;
  /** The rate that was last asked for, even while the simulation is stopped. It is 1 after a load or a rewind. */
  readonly lastRate: number;
  readonly health: Health;
  readonly verdict: Verdict | null;
  /**
   * The reason for the verdict. A scrub's reason is given from the `SCRUB` on, while safing still runs. The crew get no
   * other reason, since it may reveal a true value.
   */
  readonly reason: string | null;
  /** These count the cycles that were paced by the wall clock, and those of them that ended after the next was due. */
  readonly pacedCycles: number;
  readonly lateCycles: number;
  /** The seconds by which the last cycle ended behind the wall clock. */
  readonly lag: number;
  /** This is set while the simulation runs ahead. */
  readonly runningTo: Destination | null;
  /**
   * This is set while the simulation is stopped in the middle of a cycle, before this statement. It is always null for
   * the crew.
   */
  readonly pausedAt: Place | null;
  /** Counts the rewinds, so that a chart knows when to drop what has been undone. */
  readonly rewinds: number;
  /** Whether the instructor has opened the debrief to the crew. */
  readonly debriefShared: boolean;
}

export interface Failure extends Omit<FailureInForce, 'statement'> {
  /**
   * `value` is what readers see, and `actual` is the true value. For a variable that is not failed they are the same.
   */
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

export interface CheckpointInfo extends CountMoment {
  readonly checkpoint: number;
  readonly label: string;
  /** False if someone asked for it. */
  readonly automatic: boolean;
  /** True if it was taken only because time had passed. Only these are thinned. */
  readonly periodic: boolean;
}

export interface Inspection {
  readonly time: number;
  readonly tasks: readonly TaskView[];
  readonly values: Values;
  /** The variables that the last step changed, or the last batch of cycles of a simulation that was running. */
  readonly changed: readonly string[];
  /** The project's files that hold statements of this run. */
  readonly files: readonly string[];
}

export const TOPICS = ['status', 'log', 'alarms', 'truth', 'tasks'] as const;

/** The crew may not subscribe to `truth` or `tasks`. */
export type Topic = (typeof TOPICS)[number];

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

  // The crew may call the methods from here to `unsubscribe`.
  /** Does nothing, so that a client can tell that the server still answers. */
  ping: Method<Nothing, Nothing>;
  list: Method<Nothing, Descriptor[]>;
  get: Method<On<Names>, { time: number; values: Record<string, Reading> }>;
  watch: Method<On<Names>, Nothing>;
  unwatch: Method<On<Names>, Nothing>;
  /**
   * The text is `set`, `fail`, `reset fail`, `reset all`, `stop`, `step` (one cycle), `resume RATE`, `override hold`,
   * or a GOAL command or `PERFORM`. The `notes` say what it failed to change.
   */
  command: Method<
    On<{ readonly text: string }>,
    { time: number; warnings?: readonly Diagnostic[]; notes?: readonly string[] }
  >;
  /** Gives the values from the time `from` on. Older ones are thinned, but never a peak. */
  history: Method<On<Names & { readonly from?: number | undefined }>, History>;
  /** Clears, for everyone, the alarms that are back in limits. */
  acknowledge: Method<On, { names: string[] }>;
  /** The run must have scrubbed or ended. The crew get it only once the instructor has set `share`. */
  debrief: Method<On<{ readonly share?: boolean | undefined }>, Debrief>;
  describe: Method<On, Description>;
  /** Gives the project's `<databank>.svg` unchanged, so a page must sanitise it. */
  drawing: Method<On, { svg: string | null }>;
  /** Each topic's first notification has the present state. */
  subscribe: Method<On<Topics>, Nothing>;
  unsubscribe: Method<On<Topics>, Nothing>;

  // Only the instructor may call the methods from here on.
  /** The `errors` are those of syntax, which may be why a plant or a program is not listed. */
  catalog: Method<Nothing, { plants: readonly string[]; programs: ProgramEntry[]; errors: Diagnostic[] }>;
  load: Method<LoadTarget, Descriptor>;
  /** Starts again from the present sources, with the same id and breakpoints. If they have errors, nothing changes. */
  reload: Method<On, Descriptor>;
  kill: Method<On, Nothing>;
  record: Method<On, { text: string }>;
  /** Writes the record to `recordings/NAME.test.goal` among the procedures, with a number after the name if that is taken. */
  save: Method<On<{ readonly name?: string | undefined }>, { file: string }>;
  scenarios: Method<On, Scenario[]>;
  inject: Method<On<ProgramEntry>, { time: number }>;
  checkpoint: Method<On<{ readonly label?: string | undefined }>, CheckpointInfo>;
  /**
   * Lists the checkpoints, oldest first. One is taken at the load, before each run ahead and injection, and at
   * intervals.
   */
  checkpoints: Method<On, CheckpointInfo[]>;
  /**
   * Leaves the simulation stopped at the checkpoint, even if it had ended. Later commands and checkpoints are
   * forgotten.
   */
  rewind: Method<On<{ readonly checkpoint: number }>, { time: number }>;
  /** Answers at once, runs as fast as it can, and then goes on at the rate it had, or stops if it was stopped. */
  runTo: Method<On<Destination>, { time: number }>;
  /** Gives a file of the project as it was loaded, with the lines that can take a breakpoint. */
  source: Method<On<{ readonly file: string }>, { text: string; lines: number[] }>;
  /** `set` replaces all the breakpoints; without it they are only listed. */
  breakpoints: Method<On<{ readonly set?: readonly Place[] | undefined }>, Place[]>;
  /** Lets one statement start and stops before the next, running on to that one if it is in a later cycle. */
  stepStatement: Method<On, { time: number }>;
  inspect: Method<On, Inspection>;
  /** Asks each controller for its report. The lines also go into the log. */
  report: Method<On, { lines: string[] }>;
}

/** A client that reads slowly gets only the latest notification of each kind, and no backlog. */
export interface Notifications {
  change: On<{ readonly time: number; readonly values: Values }>;
  status: On<Status>;
  /**
   * With `reset`, the entries replace all earlier ones. That happens at first, after a rewind, and for a reader that is
   * far behind.
   */
  log: On<{ readonly entries: readonly LogEntry[]; readonly reset: boolean }>;
  alarms: On<{ readonly alarms: readonly Alarm[] }>;
  truth: On<{ readonly failures: readonly Failure[] }>;
  tasks: On<{ readonly tasks: readonly TaskView[] }>;
  /** This is sent to every client that watched the simulation or subscribed to it. After a reload, they must ask again. */
  killed: On<{ readonly reloaded?: true }>;
}

export type MethodName = keyof Methods;
export type Params<Name extends MethodName> = Methods[Name]['params'];
export type Result<Name extends MethodName> = Methods[Name]['result'];
