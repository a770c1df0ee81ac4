// Only plain tests count here, so that no evidence hangs on a campaign's seed or budget.
import { beforeAll, expect, test } from 'vitest';
import { planOf } from '../../harness/apps/nightly/plan.ts';
import { placeKey } from '../../harness/core/location.ts';
import { CHECKS } from '../../harness/executive/record.ts';
import { Statements } from '../../harness/analysis/readiness/statements.ts';
import { runProgram } from '../../harness/run/run.ts';
import { prepared, project } from '../pad/support.ts';

const written = new Statements(project.goalFiles()).all;
const isTagged = ({ statement }) => statement.tags.length > 0;
const lacking = (statements, places) =>
  statements.filter(({ statement }) => !places.has(placeKey(statement.at))).map(({ text }) => text);

const [tripped, proven] = [new Set(), new Set()];

beforeAll(async () => {
  const plain = planOf(project).tests.filter(({ runs }) => runs === undefined);
  for (const { at, name } of plain) {
    const outcome = await runProgram(prepared(at.file, { program: name }));
    expect(outcome.whyNot, name).toBeNull();
    for (const { id, at } of outcome.statements) if (outcome.coverage.tripped[id]) tripped.add(placeKey(at));
    for (const id of outcome.proven) proven.add(placeKey(outcome.statements[id].at));
  }
}, 300_000);

test('every WHENEVER fires in some test', () => {
  const redlines = written.filter(({ statement }) => statement.kind === 'whenever');
  expect(redlines.length).toBeGreaterThan(15);
  expect(lacking(redlines, tripped)).toEqual([]);
});

test('every tagged VERIFY with an ELSE fails in some test', () => {
  const criteria = written
    .filter(isTagged)
    .filter(({ statement }) => statement.kind === 'verify' && statement.otherwise);
  expect(criteria.length).toBeGreaterThan(50);
  expect(lacking(criteria, tripped)).toEqual([]);
});

test('every requirement is on a check, and every tagged check gives evidence in some test', () => {
  // A FINALLY passes its tag on to the VERIFY that it holds.
  const checks = written.filter(
    ({ statement, tags, holders }) =>
      tags.length > 0 &&
      CHECKS.includes(statement.kind) &&
      (isTagged({ statement }) ||
        !holders.some((holder) => isTagged(holder) && CHECKS.includes(holder.statement.kind))),
  );
  expect(new Set(checks.flatMap(({ tags }) => tags))).toEqual(new Set(project.requirements().map(({ id }) => id)));
  expect(lacking(checks, proven)).toEqual([]);
});
