// Reads `reports/nightly.json`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readTextFile } from '../../formats/text.ts';
import { REPORTS } from '../../project/listing.ts';
import { UsageError } from '../../core/usage-error.ts';

const SETTINGS_FILE = `${REPORTS}/nightly.json`;

export const MAX_RUNS = 100_000_000;
export const MAX_MINUTES = 7 * 24 * 60;

const SETTINGS = z.strictObject({
  title: z.string().min(1).max(200).optional(),
  /** The search that follows a campaign's plan, as a multiple of its `RUNS`. `runs` and `minutes` limit plan and search together. */
  runsFactor: z.number().min(1).max(100_000).default(10),
  runs: z.int().min(1).max(MAX_RUNS).optional(),
  minutes: z.number().positive().max(MAX_MINUTES).optional(),
  /** Seconds of wall time for one run. */
  timeout: z.number().positive().max(86_400).default(600),
  marginPlots: z.int().min(0).max(10).default(1),
  nights: z.int().min(1).max(1000).default(60),
});

export type Settings = z.infer<typeof SETTINGS>;

export function readSettings(root: string): Settings {
  const path = join(root, SETTINGS_FILE);
  const hint = `It is one JSON object, with any of ${Object.keys(SETTINGS.shape).join(', ')}.`;
  let data: unknown = {};
  try {
    if (existsSync(path)) data = JSON.parse(readTextFile(path));
  } catch (error) {
    throw new UsageError(`${SETTINGS_FILE} cannot be read: ${(error as Error).message}`, hint);
  }
  const { data: settings, error } = SETTINGS.safeParse(data);
  if (settings) return settings;
  throw new UsageError(
    `${SETTINGS_FILE}: ${error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; ')}`,
    hint,
  );
}
