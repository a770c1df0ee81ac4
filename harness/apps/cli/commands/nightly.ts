// `goal nightly` runs every test and campaign, decides GO or NO-GO, and writes the readiness report.
import { Option, type Command } from 'commander';
import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { countOf } from '../../../core/words.ts';
import type { NightOptions } from '../../nightly/gather.ts';
import { runNight } from '../../nightly/night.ts';
import { MAX_MINUTES, MAX_RUNS, readSettings } from '../../nightly/settings.ts';
import { findVitest } from '../../nightly/vitest.ts';
import { REPORTS } from '../../../project/listing.ts';
import { UsageError } from '../../../core/usage-error.ts';
import { formatReadiness } from '../../../report/readiness/terminal.ts';
import { printable } from '../../../report/terminal/colors.ts';
import { numberBetween } from '../arguments.ts';
import { EXIT, type Context } from '../context.ts';
import { openProject } from '../open.ts';

const MAX_SEED = 2 ** 31 - 1;

interface Options {
  readonly runs?: number;
  readonly minutes?: number;
  readonly seed?: number;
  readonly mutants?: number;
}

export function define(command: Command, context: Context): void {
  command
    .option(
      '--runs <count>',
      'the runs of each campaign (default: its whole plan, and then a search)',
      numberBetween(1, MAX_RUNS, 'whole number'),
    )
    .option('--minutes <minutes>', 'the wall time that the campaigns share', numberBetween(0.001, MAX_MINUTES))
    .option(
      '--seed <seed>',
      "repeat an earlier night's search (default: a fresh seed)",
      numberBetween(0, MAX_SEED, 'whole number'),
    )
    .addOption(
      new Option('--mutants [minutes]', 'also list the changes to the procedures that no test notices')
        .preset('30')
        .argParser(numberBetween(0.001, MAX_MINUTES)),
    )
    .action(async ({ runs, minutes, mutants, seed = randomInt(MAX_SEED) }: Options) => {
      const project = openProject(context);
      findVitest();
      const settings = { ...readSettings(project.root!), ...((runs ?? minutes) && { runs, minutes }), seed, mutants };
      const { json, project: folder = '.' } = context.options;
      const readiness = await runNight(project, { ...settings, ...(!json && progress(context, seed)) }).catch(explain);
      context.status = readiness.decision === 'GO' ? EXIT.passed : EXIT.failed;
      if (json) return context.printJson(readiness);
      context.print();
      context.print(
        ...formatReadiness(readiness, context.colors),
        printable(`Report: ${join(folder, REPORTS, 'latest', 'index.html')}`),
      );
    });
}

function progress(context: Context, seed: number): Pick<NightOptions, 'onPlan' | 'onReport'> {
  const { green, red, dim } = context.colors;
  return {
    onPlan({ tests, scripts }) {
      const campaigns = tests.filter(({ campaign }) => campaign).length;
      const files = scripts.length > 0 ? `, ${countOf(scripts.length, 'Vitest file')}` : '';
      context.print(
        `Running ${countOf(tests.length - campaigns, 'test')}${files} and ${countOf(campaigns, 'campaign')}, with seed ${seed}.`,
      );
    },
    onReport: ({ state, name, file }) =>
      context.print(
        `  ${(state === 'passed' ? green : red)(state.padEnd(7))} ${printable(name)}  ${dim(printable(file))}`,
      ),
  };
}

function explain(error: unknown): never {
  if (!(error instanceof Error && 'syscall' in error && 'code' in error)) throw error;
  throw new UsageError(
    `Cannot write the report (${String(error.code)}), so any that is in ${REPORTS}/latest is an earlier night's.`,
    `See that ${REPORTS}/ is a folder that can be written to, and that the disk has room.`,
  );
}
