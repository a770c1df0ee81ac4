// The format of a profile, which is also that of a saved one.
import { z } from 'zod';

export const PROFILE_VERSION = 1;

/** A share of all samples, from 0 to 1, with its 95% confidence interval. */
const share = z.object({ samples: z.number(), share: z.number(), low: z.number(), high: z.number() });
const place = { file: z.string(), line: z.number() };

const line = share.extend({ ...place, text: z.string() });

const segment = share.extend({
  ...place,
  system: z.string(),
  /** The segment's kind and name, such as `CMOD TANK`. */
  name: z.string(),
  /**
   * How often it ran in one run of the program. `wakeUps` counts the times that a change of an input, and not its `T`,
   * was the cause.
   */
  runs: z.number(),
  wakeUps: z.number(),
  wokenBy: z.array(z.object({ variable: z.string(), changes: z.number() })),
  neverSleeps: z.boolean(),
  hint: z.string().optional(),
  lines: z.array(line),
});

/** What `goal profile --json` prints, `--save` writes and `--compare` reads. Each list is ranked. */
export const profileSchema = z.object({
  version: z.literal(PROFILE_VERSION),
  program: z.string(),
  verdict: z.string(),
  /** Simulated seconds in one run. */
  time: z.number(),
  samples: z.number(),
  /** The wall seconds of one run with no probes, in each round. */
  rounds: z.array(z.number().positive()).min(2),
  /** The time that was spent outside all segments. */
  executive: z.array(share.extend({ name: z.string() })),
  /** The time of each system. `rounds` is its share in each round. */
  systems: z.array(share.extend({ name: z.string(), rounds: z.array(z.number()) })),
  /** The segments that were sampled or never sleep. */
  segments: z.array(segment),
  /** The time of each line, summed over all the copies of its system. */
  lines: z.array(line),
});

export type Profile = z.infer<typeof profileSchema>;
export type Share = z.infer<typeof share>;
export type SegmentProfile = z.infer<typeof segment>;
export type LineProfile = z.infer<typeof line>;
