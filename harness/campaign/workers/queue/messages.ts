// Defines the messages that a campaign and its workers exchange through Redis. Each side validates what it reads.
import { z } from 'zod';
import type { AlwaysMargin, Approach } from '../../../executive/record.ts';
import type { Bookmark, DecidedCell, Gap, Grid, Job, JobResult } from '../../plan/job.ts';
import type { Survey } from '../../plan/survey.ts';
import type { Trial, TrialEnding, TrialResult, TrialSettings } from '../../trial.ts';

export const PROTOCOL = 2;

/** A schema must name every field of its type, so that a field added to the type cannot be dropped on the way. */
type Fields<Type> = { [Key in keyof Type]-?: z.ZodType<Type[Key]> };

const index = z.int().nonnegative();
const hash = z.string().regex(/^[0-9a-f]{64}$/);
const protocol = z.literal(PROTOCOL);
/** A margin may be infinite. */
const real = z.custom<number>((value) => typeof value === 'number');
const moment = { time: z.number(), countdown: z.number().nullable() };
const location = z.object({ file: z.string(), line: index, column: index, length: index.optional() });
const diagnostic = z.object({
  ...location.shape,
  severity: z.enum(['error', 'warning']),
  code: z.string(),
  message: z.string(),
  hint: z.string(),
});

const settings = z.strictObject({
  file: z.string(),
  program: z.string(),
  runTimeout: real.optional(),
  checkpoints: z.boolean().optional(),
  pruning: z.boolean().optional(),
} satisfies Fields<TrialSettings>);

const numbers = z.array(z.number());
const fault = z.object({ mode: index, amount: z.number(), onset: z.number(), duration: z.number().nullable() });
const scenario = z.strictObject({ faults: z.array(fault), values: numbers });

const trial = z.strictObject({
  ...scenario.shape,
  survey: z.boolean().optional(),
  timeLimit: z.number().positive().optional(),
  refinement: z.int().positive().optional(),
  replay: z.string().optional(),
  observe: z.boolean().optional(),
  watch: z.array(z.int()).optional(),
  asTest: z.boolean().optional(),
} satisfies Fields<Trial>);

const traced = z.strictObject({
  ...moment,
  statement: index.nullable(),
  kind: z.enum(['command', 'reading', 'change']),
  variables: z.array(z.tuple([z.int(), real])),
});

const ending = z.strictObject({
  ...moment,
  verdict: z.enum(['go', 'scrub', 'nogo', 'hazard', 'timeout', 'error']),
  reason: z.string().nullable(),
  location: location.nullable(),
  statement: index.nullable(),
  tags: z.array(z.string()),
  wentOn: z.boolean(),
} satisfies Fields<TrialEnding>);

const survey = z.strictObject({
  moments: numbers,
  commands: numbers,
  readings: z.array(z.object({ variables: z.array(index), times: numbers })),
  settings: z.array(z.object({ variables: z.array(index), times: numbers })),
  values: z.array(z.tuple([index, z.array(real)])),
  askedAtOnce: z.array(index),
} satisfies Fields<Survey>);

const placement = {
  departure: z.object({ statement: index, time: z.number(), slipTime: z.number().optional() }).nullable(),
  filedAt: numbers,
};

const approach = z.object({
  margin: real,
  unit: z.string().nullable(),
  test: z.string(),
  subject: z.string(),
  value: real,
  actual: z.string(),
  time: z.number(),
} satisfies Fields<Approach>);

const alwaysMargin = z.object({
  statement: index,
  least: approach.nullable(),
  slack: z.number().exactOptional(),
  within: z.object({ length: z.number(), time: z.number() }).exactOptional(),
} satisfies Fields<AlwaysMargin>);

const result = z.strictObject({
  ...ending.shape,
  ...placement,
  path: z.string(),
  survey: survey.nullable(),
  passed: z.boolean(),
  others: z.array(ending),
  end: z.number(),
  endJudged: z.boolean(),
  finalChecks: z.array(index),
  missed: z.array(index),
  scrub: z.object({ time: z.number(), statement: index, reason: z.string() }).nullable(),
  margins: z.array(z.tuple([index, real, real.nullable()])),
  closest: z.array(alwaysMargin),
  coverage: z.string().regex(/^\d*$/),
  proven: z.array(index),
  warnings: z.array(diagnostic),
  trace: z.array(traced),
  stopped: z.boolean(),
} satisfies Fields<TrialResult>);

const grid = z.strictObject({
  kind: z.literal('grid'),
  base: scenario,
  mode: index,
  amounts: numbers,
  series: z.array(z.object({ duration: z.number().nullable(), onsets: numbers })),
  halves: z.boolean(),
} satisfies Fields<Grid>);

const gap = z.strictObject({
  axis: z.enum(['onset', 'amount', 'duration']),
  ends: z.tuple([fault, fault]),
  paths: z.tuple([z.string(), z.string()]),
} satisfies Fields<Gap>);

const bookmark = z.strictObject({
  decided: index,
  paths: z.array(index),
  pathNames: z.array(z.string()),
  gaps: z.array(gap),
} satisfies Fields<Bookmark>);

const job = z.strictObject({
  cells: z.union([
    grid,
    z.strictObject({ kind: z.literal('group'), grids: z.array(grid) }),
    z.strictObject({ kind: z.literal('list'), scenarios: z.array(scenario) }),
  ]),
  bookmark: bookmark.nullable(),
  timeLimit: z.number().positive(),
  maxRuns: index,
  maxSeconds: z.number(),
} satisfies Fields<Job>);

const cell = z.strictObject({
  ...placement,
  scenario,
  result: index,
  isSimulated: z.boolean(),
  alone: z.array(z.string()).readonly().optional(),
} satisfies Fields<DecidedCell>);

const jobResult = z.strictObject({
  cells: z.array(cell),
  results: z.array(result),
  bookmark: bookmark.nullable(),
} satisfies Fields<JobResult>);

/** These two messages keep their form in every protocol, so that any worker can tell any campaign why it refuses. */
export const VersionHeader = z.object({ protocol: z.int(), harness: z.string() });
export const Heartbeat = z.object({ name: z.string(), beat: index, threads: index, refusal: z.string().nullable() });

export const Announcement = z.object({ protocol, harness: z.string(), sources: hash, settings });
export const Chunk = z.object({ protocol, trials: z.array(trial) });
export const ChunkResult = z.object({ protocol, sources: hash, results: z.array(result), milliseconds: z.number() });
export const JobOrder = z.object({ protocol, job });
export const JobAnswer = z.object({ protocol, sources: hash, answer: jobResult });
export const Sources = z.object({
  version: z.int(),
  hash,
  files: z.array(z.object({ path: z.string(), kind: z.string(), hash, content: z.union([z.string(), diagnostic]) })),
  problems: z.array(diagnostic),
});

/** JSON has no infinity, no NaN and no negative zero, and a result must arrive as it was. */
export function encode<Schema extends z.ZodType>(_schema: Schema, message: DeepReadonly<z.infer<Schema>>): string {
  return JSON.stringify(message, (_, value: unknown) => {
    if (Object.is(value, -0)) return { $number: '-0' };
    return typeof value === 'number' && !Number.isFinite(value) ? { $number: String(value) } : value;
  });
}

/** Gives the message with its fields in the order in which they were sent, since a hash may depend on that order. */
export function decode<Schema extends z.ZodType>(schema: Schema, text: unknown, what: string): z.infer<Schema> {
  let message: unknown;
  try {
    message = JSON.parse(String(text), (_, value: unknown) =>
      value && typeof value === 'object' && '$number' in value ? Number(value.$number) : value,
    );
  } catch {
    throw new Error(`${what} is not JSON.`);
  }
  const issue = schema.safeParse(message).error?.issues[0];
  if (issue) throw new Error(`${what} is not valid, at "${issue.path.join('.')}": ${issue.message}.`);
  return message as z.infer<Schema>;
}

type DeepReadonly<Type> = Type extends object ? { readonly [Key in keyof Type]: DeepReadonly<Type[Key]> } : Type;
