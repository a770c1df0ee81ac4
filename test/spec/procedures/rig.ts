import { expect, test } from 'vitest';
import { compiledTest } from '../../support/plants.ts';
import { projectOf, runGoal, type GoalOptions } from '../../support/project.ts';

/** LEVEL rises by 1 GAL a second while PUMP is on, and GAUGE reads it. LAMP follows A at once, and LATE one second later. */
export const rig = projectOf({
  'rig.csv': `name,type,unit,states,initial,role
LEVEL,C,GAL,,,physical
GAUGE,C,GAL,,,sensor
P,C,PSI,,10,
Q,C,PSI,,,
GAP,C,PSI,,,
X,C,,,,
ROOT,C,,,,
PUMP,D,,,,
VENT,D,,OPEN/CLOSED,,
A,D,,,,
B,D,,,,
C,D,,,,
LAMP,D,,,,
LATE,D,,,,
SPLIT,D,,,,
`,
  'rig.model': `DATABANK RIG;
:SYS RIG;
:CMOD FILL(0.1); CALL INTGRL(LEVEL, LFS(PUMP, 1, 0));
:BMOD SENSE; GAUGE = LEVEL;
:BMOD MATH; ROOT = SQRT(X);
:BMOD LATCH; SPLIT = SPLIT + (B .NE. C); GAP = P - Q;
:DMOD LOGIC; LAMP = A; LATE(1, 1) = A;
:SYSEND;
`,
});

/** Each line is a line of the program. */
export function run(lines: string | string[], options: GoalOptions = {}) {
  return runGoal(rig, [lines].flat().join('\n'), options);
}

interface Expected {
  /** `go` unless stated. */
  verdict?: string;
  passed?: boolean;
  time?: number;
  line?: number;
  reason?: string;
  /** Each entry as `time text`. */
  log?: string[];
  values?: Record<string, unknown>;
  /** The run's own, each as `code line`. None unless stated. */
  warnings?: string[];
  whyNot?: string;
  /** The lines of the `ON SCRUB` statements. */
  safingNotRun?: number[];
}

/** Tests one sentence of docs/procedures.md on one program. */
export function rule(sentence: string, lines: string | string[], expected: Expected, options: GoalOptions = {}) {
  // The interpreter visits every cycle, so it is spared the runs that last for hours.
  (expected.time > 10_000 ? compiledTest : test)(sentence, async () => {
    const outcome = await run(lines, options);
    const { reason, ...rest } = expected;
    expect({
      ...outcome,
      line: outcome.location?.line,
      log: outcome.log.map(({ time, text }) => `${time} ${text}`),
      warnings: outcome.warnings.map(({ code, line }) => `${code} ${line}`),
      whyNot: outcome.whyNot?.cause,
      safingNotRun: outcome.safingNotRun.map(({ at }) => at.line),
      events: undefined,
      statements: undefined,
    }).toMatchObject({ verdict: 'go', warnings: [], ...rest });
    if (reason) expect(outcome.reason).toContain(reason);
  });
}

export const AS_TEST = { file: 'case.test.goal' };
