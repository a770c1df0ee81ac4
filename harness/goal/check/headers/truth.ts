// Hazards are judged on the truth, and procedures act on sensors. Where a run fails a variable, reading it the other
// way round would let the run pass for the wrong reason.
import * as problem from '../../../core/diagnostics/procedures.ts';
import type { VariableId } from '../../../model/check/variable.ts';
import { isTestFile } from '../directory.ts';
import type { Header } from '../header.ts';
import { report, type Scope, type VariableRead } from '../scope.ts';
import { statementsIn } from '../walk.ts';
import type { Performed } from './performed.ts';

export function checkTruth({ scopes, routines, root }: Performed, header: Header): void {
  const mayFail = new Set(header.campaign?.modes.map(({ variable }) => variable));
  const injections = routines.flatMap(statementsIn).filter((statement) => statement.kind === 'fail');
  const failed = new Set(injections.map(({ variable }) => variable));
  const expectsSafety = header.expected.every((verdict) => verdict === 'go' || verdict === 'scrub');
  const guardsSensors = isTestFile(root.file) && expectsSafety && !header.isRecording;
  const ignored = ignoredSensor(scopes, header, mayFail);

  for (const scope of scopes) {
    for (const read of scope.reads) {
      const { id, variable } = read.reference;
      if (!read.judging) checkProcedureRead(scope, read, mayFail.has(id), ignored);
      else if (mayFail.has(id) || (failed.has(id) && guardsSensors && variable.role === 'sensor'))
        checkJudgedRead(scope, read);
    }
  }
}

function checkJudgedRead(scope: Scope, { node: { at, qualifier }, reference }: VariableRead): void {
  const { name, role, read, integrated } = reference.variable;
  if (role === 'physical' || qualifier === 'SEEN') return;
  if (!qualifier) report(scope, problem.unclearValue(at, name, role));
  else if (!role && read) report(scope, problem.actualWithoutRole(at, name));
  else if (integrated) report(scope, problem.actualOfIntegral(at, name));
}

function checkProcedureRead(scope: Scope, read: VariableRead, mayFail: boolean, ignored: string | undefined): void {
  if (read.observing) return;
  const { name, role } = read.reference.variable;
  const { at, qualifier } = read.node;
  if (role !== 'physical' && qualifier === 'ACTUAL' && mayFail)
    report(scope, problem.bypassesFailure(at, `ACTUAL <${name}>`, name));
  else if (role === 'physical' && ignored !== undefined)
    report(scope, problem.bypassesFailure(at, `the physical variable <${name}>`, ignored));
}

/** The name of a sensor that may fail, and that neither the model nor the procedure reads. A controller may read any. */
function ignoredSensor(scopes: readonly Scope[], header: Header, mayFail: ReadonlySet<VariableId>): string | undefined {
  if (header.links.length > 0 || mayFail.size === 0) return undefined;
  const used = new Set(scopes.flatMap(({ reads }) => reads.flatMap((read) => (read.judging ? [] : read.reference.id))));
  const variables = scopes[0]?.plant.names?.variables ?? [];
  return [...mayFail]
    .filter((id) => !used.has(id))
    .map((id) => variables[id]!)
    .find(({ role, read }) => role === 'sensor' && !read)?.name;
}
