// Saves the as-run log of a test among those of all the others.
import { hash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AsRun } from '../../analysis/paper/as-run.ts';
import { Identifiers } from '../../analysis/safety/identifiers.ts';
import type { TestEntry } from '../../goal/check/check.ts';
import { formatAsRun } from '../../report/paper/as-run.ts';

/** Gives the file's name, which stays the same from night to night. Tests in different files may have one name. */
export function saveAsRun(folder: string, { name, at }: TestEntry, log: AsRun): string {
  const file = `${new Identifiers().of(name).toLowerCase()}-${hash('sha256', `${at.file} ${name}`).slice(0, 8)}.html`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, file), formatAsRun(log));
  return file;
}
