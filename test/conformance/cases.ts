// Cases with known answers. `=== name` starts a case and `--- path` a file; files before the first case belong to all.
// Each is run as `goal run case.goal --json`, or by the commands that it names, and compared with the JSON in its file `expect`.
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { goal, goalJson } from '../support/cli.ts';
import { folderOf } from '../support/project.ts';

function filesOf(text) {
  const parts = text.split(/^--- (.*)\n/m).slice(1);
  return Object.fromEntries(parts.flatMap((path, i) => (i % 2 ? [] : [[path.trim(), parts[i + 1]]])));
}

/** `wanted` is a state, a number to 1e-9, or `[number, tolerance]`. */
function expectNear(actual, wanted, what) {
  if (typeof wanted === 'boolean') return expect(actual, what).toBe(wanted);
  const [value, tolerance] = Array.isArray(wanted) ? wanted : [wanted, 1e-9 * Math.max(1, Math.abs(wanted))];
  expect(actual, what).to.be.closeTo(value, tolerance);
}

/** Each of `wanted` is a pattern for `file:line`, and then words that the diagnostic has. */
function expectDiagnostics(diagnostics, severity, wanted = []) {
  for (const [place, ...words] of wanted) {
    const found = diagnostics
      .filter((each) => each.severity === severity && new RegExp(`^(${place})$`).test(`${each.file}:${each.line}`))
      .map(({ code, message, hint }) => `${code} ${message} ${hint}`.toUpperCase())
      .some((said) => words.every((word) => said.includes(word)));
    expect(found, `${severity} at ${place} with ${words} among ${JSON.stringify(diagnostics)}`).toBe(true);
  }
}

/** Each step runs a command in the one folder, after copying one file over another if it says so. */
async function expectSteps(folder, steps) {
  for (const { copy, command, exit, says = [], json = {} } of steps) {
    if (copy) copyFileSync(join(folder, copy[0]), join(folder, copy[1]));
    const { status, ...output } = await (command[0] === 'test' ? goal(folder, 'test') : goalJson(folder, ...command));
    const said = JSON.stringify(output);
    expect([exit].flat(), said.slice(0, 2000)).toContain(status);
    for (const word of says) expect(said.toUpperCase()).toContain(word);
    for (const [path, wanted] of Object.entries(json)) {
      const value = path.split('.').reduce((part, key) => part?.[key], output);
      if (typeof wanted === 'string') expect(value, path).toBe(wanted);
      else expectNear(value, wanted, path);
    }
  }
}

const suites = readdirSync(import.meta.dirname).filter((name) => name.endsWith('.cases'));

/** Defines the cases that run a whole night, which are slow, or else all the others. */
export function defineCases({ nights }) {
  for (const suite of suites) defineSuite(suite, nights);
}

function defineSuite(suite, nights) {
  const [common, ...cases] = readFileSync(join(import.meta.dirname, suite), 'utf8').split(/^=== /m);
  for (const text of cases.filter((each) => /"command": *\["nightly"/.test(each) === nights))
    test(`${suite}: ${text.slice(0, text.indexOf('\n'))}`, async () => {
      const { expect: expectation, ...files } = filesOf(text);
      const wanted = JSON.parse(expectation);
      const folder = folderOf({ ...filesOf(common), ...files });
      if ([wanted].flat()[0].command) return expectSteps(folder, [wanted].flat());
      const run = await goalJson(folder, 'run', 'case.goal');

      const verdict = wanted.errors ? 'invalid' : (wanted.verdict ?? 'go');
      expect(run.verdict, run.reason ?? JSON.stringify(run.diagnostics)).toBe(verdict);
      expect(run.status).toBe(wanted.errors ? 2 : (wanted.passed ?? verdict === 'go') ? 0 : 1);
      if ('time' in wanted) expectNear(run.time, wanted.time, 'time');
      if (wanted.at) expect(`${run.location.file}:${run.location.line}`).toBe(wanted.at);
      for (const word of wanted.reason ?? []) expect(run.reason.toUpperCase()).toContain(word);
      for (const [name, value] of Object.entries(wanted.values ?? {})) expectNear(run.values[name], value, name);
      if (wanted.log) expect(run.log.map(({ time, text }) => `${+time.toFixed(3)} ${text}`)).toEqual(wanted.log);
      expectDiagnostics(run.diagnostics, 'error', wanted.errors);
      expectDiagnostics(run.diagnostics, 'warning', wanted.warnings);
    });
}
