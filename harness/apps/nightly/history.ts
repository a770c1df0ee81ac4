// Reads and extends `reports/history.json`. It also holds Allure's history, so that one rename brings both up to date.
import { FAILURE_KINDS } from '../../core/failures.ts';
import { lstatSync } from 'node:fs';
import { z } from 'zod';
import { readTextFile } from '../../formats/text.ts';
import {
  nightOf,
  NO_PAST_NIGHTS,
  standingOf,
  type PastNights,
  type RecordedNight,
} from '../../analysis/readiness/past-nights.ts';
import { digestOf } from '../../analysis/readiness/origin.ts';
import type { Readiness, TrackedFinding } from '../../analysis/readiness/readiness.ts';

const VERSION = 1;
export const MAX_HISTORY_BYTES = 8 * 1024 * 1024;

export interface History extends PastNights {
  readonly version: typeof VERSION;
  readonly nights: readonly (RecordedNight & { readonly allure?: unknown })[];
}

export const NO_HISTORY: History = { version: VERSION, ...NO_PAST_NIGHTS };

const texts = z.array(z.string());
/** A finding as the first release stored it. */
const FIRST_FINDING = z.object({
  key: z.string(),
  test: z.string(),
  reason: z.string(),
  replay: z.string(),
  faults: z.array(
    z.object({
      name: z.string(),
      kind: z.enum(FAILURE_KINDS),
      value: z.union([z.number(), z.boolean()]).nullable(),
      period: z.number().exactOptional(),
      at: z.number(),
      for: z.number().nullable(),
    }),
  ),
  values: z.array(z.object({ name: z.string(), value: z.number() })),
  tags: texts,
  variables: texts,
  statements: texts,
  verdict: z.enum(['go', 'scrub', 'nogo', 'hazard', 'timeout', 'error']),
  at: z.object({ file: z.string(), line: z.number() }),
  firstSeen: z.iso.datetime(),
});

const key = z.string().refine((text) => z.array(z.unknown()).safeParse(parseJson(text)).success);
const FINDING: z.ZodType<TrackedFinding> = z.union([
  FIRST_FINDING.extend({
    id: z.string(),
    key,
    variants: z.array(texts),
    sourcesHash: z.string().nullable(),
    check: z
      .object({
        text: z.string(),
        alone: z.string().nullable(),
        setting: z.string().nullable(),
        peers: texts,
        limits: z.array(z.object({ name: z.string(), setting: z.string(), value: z.string().nullable() })).default([]),
      })
      .nullable(),
    campaign: z
      .object({
        programs: z.array(z.object({ name: z.string(), file: z.string(), text: z.string() })).min(1),
        body: z.string(),
        performs: texts,
      })
      .nullable(),
  }),
  FIRST_FINDING.extend({
    id: z.undefined().optional(),
    key: z
      .string()
      .transform(parseJson)
      .pipe(z.tuple([z.string(), z.string(), z.string(), z.string(), texts])),
  }).transform(({ key: [test, verdict, , place, variables], ...finding }) => {
    // The first release put the campaign's name and the check's file in the key, and kept nothing of the check but its
    // text.
    const text = place.replace(/ #\d+$/, '');
    const kind = { hazard: 'ALWAYS', nogo: 'VERIFY' }[verdict];
    const key = JSON.stringify([verdict, place, variables]);
    return {
      ...finding,
      id: digestOf([key, test, finding.firstSeen]),
      key,
      variants: [],
      campaign: null,
      sourcesHash: null,
      check:
        kind && text.toUpperCase().startsWith(kind)
          ? { text, alone: kind === 'ALWAYS' ? text : null, setting: null, peers: [], limits: [] }
          : null,
    };
  }),
]);

const FORMAT: z.ZodType<History> = z.object({
  version: z.literal(VERSION),
  nights: z.array(
    z.object({
      started: z.iso.datetime(),
      decision: z.enum(['GO', 'NO-GO']),
      commit: z.string().nullable(),
      seed: z.number(),
      margins: z.record(z.string(), z.number()),
      allure: z
        .looseObject({ uuid: z.string(), timestamp: z.number(), testResults: z.record(z.string(), z.looseObject({})) })
        .optional(),
    }),
  ),
  standing: z.object({
    tests: z.record(z.string(), z.boolean()),
    sources: z.record(z.string(), z.string()),
    requirements: texts.default([]),
    tripped: z.record(z.string(), z.iso.datetime()),
    findings: z.array(FINDING),
  }),
});

export interface ReadHistory {
  readonly history: History;
  /**
   * Why the file alone is not enough. One that is `damaged` or `newer` must not be written over. It is `gone` if there
   * is a report and no file, and `stale` if it lacks a finding that is open in the report.
   */
  readonly unusable?: 'damaged' | 'newer' | 'gone' | 'stale';
}

/** Reads the history, and adds the open findings of the last report that it lacks. Of a damaged one, only findings are kept. */
export function readHistory(path: string, lastReport?: string): ReadHistory {
  const data = readJson(path);
  const history = FORMAT.safeParse(data).data;
  if (!history && (z.object({ version: z.number() }).safeParse(data).data?.version ?? 0) > VERSION)
    return { history: NO_HISTORY, unusable: 'newer' };

  const report = lastReport && readJson(lastReport);
  const inReport = openFindingsIn(report);
  if (history) {
    // A history that knows the report's night has followed its findings since, and may have closed them.
    const started = z.object({ certified: z.object({ started: z.string() }) }).safeParse(report).data
      ?.certified.started;
    const isCurrent = history.nights.some((night) => night.started === started);
    const lacking = isCurrent ? [] : without(inReport ?? [], history.standing.findings);
    if (lacking.length === 0) return { history };
    return { history: withFindings(history, [...history.standing.findings, ...lacking]), unusable: 'stale' };
  }

  const isAbsent = !lstatSync(path, { throwIfNoEntry: false });
  if (isAbsent && !inReport) return { history: NO_HISTORY };
  const inFile = openFindingsIn(z.object({ standing: z.unknown() }).safeParse(data).data?.standing) ?? [];
  const findings = [...(inReport ?? []), ...without(inFile, inReport ?? [])];
  return { history: withFindings(NO_HISTORY, findings), unusable: isAbsent ? 'gone' : 'damaged' };
}

/** The findings that can still be read in `data.findings`, less the closed ones. Undefined if there is no such list. */
function openFindingsIn(data: unknown): TrackedFinding[] | undefined {
  const closed = z.object({ status: z.enum(['fixed', 'withdrawn']) });
  return z
    .object({ findings: z.array(z.unknown()) })
    .safeParse(data)
    .data?.findings.filter((each) => !closed.safeParse(each).success)
    .flatMap((each) => FINDING.safeParse(each).data ?? []);
}

function without(findings: readonly TrackedFinding[], others: readonly TrackedFinding[]): TrackedFinding[] {
  return findings.filter(({ id }) => !others.some((other) => other.id === id));
}

function withFindings(history: History, findings: readonly TrackedFinding[]): History {
  return { ...history, standing: { ...history.standing, findings } };
}

function readJson(path: string): unknown {
  try {
    return parseJson(readTextFile(path));
  } catch {
    return undefined;
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The history with tonight in it. To fit, it gives up Allure's trends, then nights, the oldest first, and never an open finding. */
export function extendHistory(
  history: History,
  tonight: { readiness: Readiness; allure: unknown },
  bounds: { nights: number; bytes: number },
): History {
  const nights = [...history.nights, { ...nightOf(tonight.readiness), allure: tonight.allure }].slice(-bounds.nights);
  let standing = standingOf(tonight.readiness);
  const sizeOf = (data: unknown) => Buffer.byteLength(JSON.stringify(data));
  let excess = sizeOf({ version: VERSION, nights, standing }) - bounds.bytes;
  for (const [index, { allure, ...night }] of nights.entries()) {
    if (excess <= 0 || allure === undefined) continue;
    excess -= sizeOf(allure);
    nights[index] = night;
  }
  while (excess > 0 && nights.length > 0) excess -= sizeOf(nights.shift());
  if (excess > 0) standing = { ...NO_PAST_NIGHTS.standing, findings: standing.findings };
  return { version: VERSION, nights, standing };
}
