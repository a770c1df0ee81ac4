// Reads a `*.link.json` file, which names a controller or an FMU, and the variables that it exchanges.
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
/** A large FMU takes seconds to load and initialise. */
const DEFAULT_FMU_TIMEOUT = 10;
const MAX_TIMEOUT = 86_400;
export const MAX_CHARACTERS = 2 ** 18;

const PORTS = `an object that gives the plant's name for each of the FMU's, such as {"tank.level": "LEVEL"}`;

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
  fmu: 'the path of the FMU, such as "Tank.fmu"',
  plant: 'the name of a databank, such as "TANK"',
  inputs: PORTS,
  parameters: PORTS,
  outputs: PORTS,
  units: `an object that gives our spelling for each of the FMU's, such as {"C": "DEGC"}`,
  restore: 'true or false',
  fixedStep: 'a number of seconds, of a microsecond or more',
  longestTimer: 'a number of seconds, or 0 if the FMU has no timer',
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
  const names = z.record(z.string(), text.min(1)).default({});
  const fmu = z.strictObject({
    version: z.literal(1).optional(),
    fmu: text.min(1),
    plant: text.min(1),
    inputs: names,
    parameters: names,
    outputs: names,
    units: names,
    timeout: z.number().positive().max(MAX_TIMEOUT).default(DEFAULT_FMU_TIMEOUT),
    restore: z.boolean().default(true),
    fixedStep: z.number().min(1e-6).optional(),
    longestTimer: z.number().nonnegative().optional(),
  });
  return { link, loop, fmu };
});

export type LinkSettings = Zod.output<ReturnType<typeof schemas>['link']>;

export interface LinkFile<Settings = LinkSettings> {
  readonly settings: Settings;
  readonly locate: LocatedJson['locate'];
}

export type FmuLinkFile = LinkFile<Zod.output<ReturnType<typeof schemas>['fmu']>>;

export const readLinkFile = (source: SourceFile) => read(source, schemas().link);
export const readFmuLinkFile = (source: SourceFile) => read(source, schemas().fmu);

/**
 * It goes by the text, so that a link file which is broken still stops its plant. Without its FMU, the plant's outputs
 * would stand still and pass any check.
 */
export function isFmuLink(source: SourceFile): boolean {
  if (source.kind !== 'link') return false;
  const { text } = source.decoded;
  return !/command\W\s*:\s*\[/.test(text) && (text.trim() === '' || /\b(fmu|plant|outputs)\W?\s*:/i.test(text));
}

function read<Schema extends Zod.ZodObject>(
  { path, decoded }: SourceFile,
  schema: Schema,
): { file?: LinkFile<Zod.output<Schema>>; diagnostics: readonly Diagnostic[] } {
  if (decoded.diagnostics.some(({ severity }) => severity === 'error')) return { diagnostics: decoded.diagnostics };
  if (decoded.text.length > MAX_CHARACTERS) {
    const cause = `A link file has at most ${MAX_CHARACTERS} characters`;
    return {
      diagnostics: [linkShape(startOf(path), cause, 'Keep data in a file of its own, and list it in "files".')],
    };
  }
  try {
    const { value, locate } = parseJson(path, decoded.text);
    const { success, data, error } = schema.safeParse(value);
    if (success) return { file: { settings: data, locate }, diagnostics: decoded.diagnostics };
    return { diagnostics: error.issues.flatMap((issue) => explain(issue, schema, locate)) };
  } catch (error) {
    if (error instanceof JsonError) return { diagnostics: [linkSyntax(error.at, error.message)] };
    throw error;
  }
}

/**
 * Gives the paths of a link's `files`, or its FMU, that are within the project. Every load calls this, so it avoids zod and leaves
 * errors to `readLinkFile`.
 */
export function filesOfLink(link: SourceFile): string[] {
  if (link.decoded.text.length > MAX_CHARACTERS) return [];
  try {
    const { files, fmu } = parseJson(link.path, link.decoded.text).value as { files: string[]; fmu?: string };
    return (fmu === undefined ? files : [fmu]).flatMap((listed) => pathOfListed(link, listed) ?? []);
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

/** Words the reason that a listed file has no content, to follow a colon. */
export function whyUnread(error: Diagnostic | undefined): string {
  const cause = error?.message.replace(/^This file cannot be read: |\.$/g, '').replace(/^This file/, 'it');
  return cause ?? 'it is not in the project';
}

function explain(issue: Zod.core.$ZodIssue, schema: Zod.ZodObject, locate: LocatedJson['locate']): Diagnostic[] {
  const { path } = issue;
  if (issue.code === 'unrecognized_keys') {
    const known = Object.keys((path.length === 0 ? schema : schemas().loop).shape);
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
  return [linkShape(locate(path), cause, `It takes ${WANTED[schema === schemas().fmu ? keys[0]! : key]}.`)];
}
