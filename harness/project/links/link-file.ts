// Reads a `*.link.json` file, which says how to start a controller and which variables it exchanges.
import { createRequire } from 'node:module';
import { posix } from 'node:path';
import type * as Zod from 'zod';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { linkShape, linkSyntax } from '../../core/diagnostics/links.ts';
import { nearest } from '../../core/nearest.ts';
import { once } from '../../core/remember.ts';
import { startOf, type SourceFile } from '../source-file.ts';
import { JsonError, parseJson, type LocatedJson } from './json.ts';

const DEFAULT_TIMEOUT = 5;
const MAX_TIMEOUT = 86_400;
const MAX_CHARACTERS = 2 ** 18;

/** Describes the value that each key takes, for hints. */
const WANTED: Readonly<Record<string, string>> = {
  version: '1',
  command: 'a list of the program and its arguments, such as ["node", "drive.mjs"]; no shell reads it',
  files: 'a list of paths, such as ["drive.mjs"]',
  timeout: `a number of seconds above 0 and up to ${MAX_TIMEOUT}`,
  fast: 'an object such as {"every": 0.05, "send": ["ENCODER"], "receive": ["PWM"]}',
  slow: 'an object such as {"every": 0.25, "send": ["STICK"], "receive": ["LAMP"]}',
  interrupts: 'a list of names of discretes, such as ["BUMPER"]',
  every: 'a number of seconds above 0',
  send: 'a list of names of variables',
  receive: 'a list of names of variables',
};

/** zod takes longer to load than a small run takes, so only a project with a link file loads it. */
const schemas = once(() => {
  const { z } = createRequire(import.meta.url)('zod') as typeof Zod;
  const text = z.string().regex(/^[^\0]*$/);
  const texts = z.array(text.min(1)).default([]);
  const loop = z.strictObject({ every: z.number().positive(), send: texts, receive: texts });
  const link = z.strictObject({
    version: z.literal(1).optional(),
    command: z.tuple([text.min(1)], text),
    files: texts,
    timeout: z.number().positive().max(MAX_TIMEOUT).default(DEFAULT_TIMEOUT),
    fast: loop.optional(),
    slow: loop.optional(),
    interrupts: texts,
  });
  return { link, loop };
});

export type LinkSettings = Zod.output<ReturnType<typeof schemas>['link']>;

export interface LinkFile {
  readonly settings: LinkSettings;
  readonly locate: LocatedJson['locate'];
}

export function readLinkFile({ path, decoded }: SourceFile): { file?: LinkFile; diagnostics: readonly Diagnostic[] } {
  if (decoded.diagnostics.some(({ severity }) => severity === 'error')) return { diagnostics: decoded.diagnostics };
  if (decoded.text.length > MAX_CHARACTERS) {
    const cause = `A link file has at most ${MAX_CHARACTERS} characters`;
    return {
      diagnostics: [linkShape(startOf(path), cause, 'Keep data in a file of its own, and list it in "files".')],
    };
  }
  try {
    const { value, locate } = parseJson(path, decoded.text);
    const { data, error } = schemas().link.safeParse(value);
    if (data) return { file: { settings: data, locate }, diagnostics: decoded.diagnostics };
    return { diagnostics: error.issues.flatMap((issue) => explain(issue, locate)) };
  } catch (error) {
    if (error instanceof JsonError) return { diagnostics: [linkSyntax(error.at, error.message)] };
    throw error;
  }
}

/**
 * Gives the paths of a link's `files` that are within the project. Every load calls this, so it avoids zod and leaves
 * errors to `readLinkFile`.
 */
export function filesOfLink(link: SourceFile): string[] {
  if (link.decoded.text.length > MAX_CHARACTERS) return [];
  try {
    const { files } = parseJson(link.path, link.decoded.text).value as { files: string[] };
    return files.flatMap((listed) => pathOfListed(link, listed) ?? []);
  } catch {
    return [];
  }
}

/** Gives the project's path for one of a link's `files`, or undefined if it leads out of the project. */
export function pathOfListed(link: SourceFile, listed: string): string | undefined {
  const portable = listed.replaceAll('\\', '/');
  const path = posix.join(posix.dirname(link.path), portable);
  return /^(\/|[a-z]:)/i.test(portable) || /^\.\.(\/|$)/.test(path) ? undefined : path;
}

function explain(issue: Zod.core.$ZodIssue, locate: LocatedJson['locate']): Diagnostic[] {
  const { path } = issue;
  if (issue.code === 'unrecognized_keys') {
    const known = Object.keys(schemas()[path.length === 0 ? 'link' : 'loop'].shape);
    return issue.keys.map((key) => {
      const similar = nearest(key, known);
      const hint = similar ? `Did you mean "${similar}"?` : `The keys here are ${known.join(', ')}.`;
      return linkShape(locate([...path, key], 'key'), `There is no key ${JSON.stringify(key)} here`, hint);
    });
  }
  const keys = path.filter((part) => typeof part === 'string');
  const key = keys.at(-1);
  if (key === undefined)
    return [linkShape(locate([]), 'A link file holds one object', 'Start with {"command": ["node", "drive.mjs"]}.')];
  const isAbsent = JSON.stringify(locate(keys)) === JSON.stringify(locate(keys.slice(0, -1)));
  const cause = `"${keys.join('.')}" ${isAbsent ? 'is missing' : 'cannot have this value'}`;
  return [linkShape(locate(path), cause, `It takes ${WANTED[key]}.`)];
}
