// Gives the commands their `--case` option, and reports several cases as one result.
import type { Command } from 'commander';
import { tableOfCases, type CaseResult } from '../../analysis/cases.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { UsageError } from '../../core/usage-error.ts';
import type { TestEntry } from '../../goal/check/check.ts';
import { pickCases } from '../../project/cases.ts';
import { tidyDiagnostics } from '../../project/diagnostics.ts';
import type { Project } from '../../project/project.ts';
import { formatCases, formatCasesVerdict } from '../../report/terminal/cases.ts';
import { printable } from '../../report/terminal/colors.ts';
import { EXIT, type Context } from './context.ts';
import { diagnosticsAsJson, diagnosticsAsText } from './diagnostics.ts';

/** The table lists every case, so only the first few that failed are told in full. */
const FAILURES_SHOWN = 3;

export interface CaseOptions {
  readonly program?: string | undefined;
  readonly case?: readonly string[] | undefined;
}

/** What a command has to say of one program or case. */
export interface Report extends Omit<CaseResult, 'case'> {
  readonly diagnostics: readonly Diagnostic[];
  /** All that is printed if it is the only one, and the part of that which says why it failed. */
  readonly paragraphs: readonly (string | false | undefined)[];
  readonly failure: readonly (string | false | undefined)[];
  readonly json: object;
}

export function defineCaseOption(command: Command): Command {
  const collect = (text: string, earlier: readonly string[] = []) => [...earlier, text];
  return command.option(
    '--case <name=value>',
    'only the CASES with this value, as in BURN=3s; may be repeated',
    collect,
  );
}

/** Lists the cases that the options pick, or the program itself. It is empty if the checker has to explain the name. */
export function chosenCases(project: Project, file: string, options: CaseOptions): readonly TestEntry[] {
  const runs = project.runsOf(file, options.program);
  // If the cases have errors, those say more than that there is nothing to pick from.
  const isSound = runs[0]?.case ?? (options.case && project.checkProgram({ file, program: options.program }).program);
  return isSound ? pickCases(runs, options.case ?? []) : runs;
}

/** Names the program for a command that makes one run. With several cases left, the checker refuses it. */
export function chosenProgram(project: Project, file: string, options: CaseOptions): string | undefined {
  const [only, other] = chosenCases(project, file, options);
  return only && !other ? only.name : options.program;
}

/** `files` maps each option that writes a file to its value. */
export function refuseFilesOfMany(cases: readonly TestEntry[], files: Readonly<Record<string, unknown>>): void {
  const option = Object.keys(files).find((key) => files[key] !== undefined);
  if (!option || cases.length < 2) return;
  const picks = Object.entries(cases[0]!.case!.values).map(([name, value]) => `--case "${name}=${value}"`);
  throw new UsageError(
    `${option} writes one file, and there are ${cases.length} cases.`,
    `Pick one, as with ${picks.join(' ')}.`,
  );
}

/** Prints the reports, one for each case in order, and sets the exit status. A case with no report was not run. The notes stand before the verdict. */
export function printReports(
  context: Context,
  project: Project,
  cases: readonly TestEntry[],
  reports: readonly Report[],
  notes: readonly string[] = [],
): void {
  const { colors } = context;
  const diagnostics =
    cases.length > 1 ? tidyDiagnostics(reports.flatMap((each) => each.diagnostics)) : reports[0]!.diagnostics;
  const passed = reports.length >= cases.length && reports.every((each) => each.passed);
  context.status = passed ? EXIT.passed : EXIT.failed;
  const [first] = cases;
  if (!first?.case || cases.length === 1) {
    const { json, paragraphs } = reports[0]!;
    if (context.options.json)
      return context.printJson({ ...json, case: first?.case, diagnostics: diagnosticsAsJson(diagnostics) });
    return context.print(diagnosticsAsText(context, project, diagnostics), ...paragraphs.toSpliced(-1, 0, ...notes));
  }

  const notRun = { passed: false, result: 'not run', margins: [] };
  const table = tableOfCases(cases.map((test, index) => ({ ...(reports[index] ?? notRun), case: test.case! })));
  const total = project.runsOf(first.at.file, first.case.of).length;
  if (context.options.json) {
    const each = reports.map(({ json }, index) => ({ ...json, case: cases[index]!.case }));
    const shown = reports.find((report) => !report.passed) ?? reports[0]!;
    return context.printJson({
      ...shown.json,
      passed,
      cases: each,
      total,
      table,
      diagnostics: diagnosticsAsJson(diagnostics),
    });
  }
  const failures = reports.flatMap(({ passed, failure }, index) =>
    passed ? [] : [[colors.bold(printable(cases[index]!.name)), ...failure]],
  );
  context.print(
    diagnosticsAsText(context, project, diagnostics),
    ...failures.slice(0, FAILURES_SHOWN).flat(),
    failures.length > FAILURES_SHOWN && colors.dim('To see why another case failed, pick it with --case.'),
    formatCases(table, colors),
    ...notes,
    formatCasesVerdict(table, total, colors),
  );
}
