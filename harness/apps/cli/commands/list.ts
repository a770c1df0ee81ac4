// `goal list` prints the project's variables, failure modes, tests or requirements.
import { Argument, type Command } from 'commander';
import { declaredModesOf } from '../../../model/check/declared-modes.ts';
import { describeMode } from '../../../model/check/failure-text.ts';
import type { Variable } from '../../../model/check/variable.ts';
import { hasErrors, type Diagnostic } from '../../../core/diagnostic.ts';
import { describeLocation, isTestPath, type Location } from '../../../core/location.ts';
import { variableName } from '../../../core/variable-name.ts';
import { countOf, ON_OFF } from '../../../core/words.ts';
import { tidyDiagnostics } from '../../../project/diagnostics.ts';
import type { Project } from '../../../project/project.ts';
import { taggedStatements } from '../../../project/requirements.ts';
import { UsageError } from '../../../core/usage-error.ts';
import { formatColumns } from '../../../report/terminal/columns.ts';
import { formatNumber } from '../../../analysis/wording.ts';
import { WIRES } from '../../../formats/wires/cell.ts';
import { EXIT, type Context } from '../context.ts';
import { diagnosticsAsJson, diagnosticsAsText } from '../diagnostics.ts';
import { openProject } from '../open.ts';

interface Listing {
  readonly headings: readonly string[];
  readonly items: readonly { readonly json: object; readonly cells: readonly string[] }[];
  /** An error among these may have kept something off the list. */
  readonly diagnostics: readonly Diagnostic[];
}

interface Options {
  readonly plant?: string;
}

const LISTINGS = { variables: listVariables, modes: listModes, tests: listTests, requirements: listRequirements };

export function define(command: Command, context: Context): void {
  command
    .addArgument(new Argument('<what>', 'what to list').choices(Object.keys(LISTINGS)))
    .argument('[words...]', 'only the rows that contain all of these, in any letter case')
    .option('--plant <databank>', 'only the variables or modes of this plant')
    .action((what: keyof typeof LISTINGS, words: string[], options: Options) => {
      const project = openProject(context);
      const { headings, items: all, diagnostics } = LISTINGS[what](project, options);
      const errors = tidyDiagnostics([...project.problems, ...diagnostics]).filter(
        ({ severity }) => severity === 'error',
      );
      const wanted = words.map((word) => word.toUpperCase());
      const items = all.filter(({ cells }) =>
        wanted.every((word) =>
          cells.some((cell) => cell.toUpperCase().includes(word) || (cell !== '' && cell === variableName(word))),
        ),
      );

      context.status = hasErrors(errors) ? EXIT.invalid : EXIT.passed;
      if (context.options.json)
        return context.printJson({ [what]: items.map(({ json }) => json), diagnostics: diagnosticsAsJson(errors) });
      const [heading, ...rows] = formatColumns([headings, ...items.map(({ cells }) => cells)]);
      context.print(
        items.length > 0 && [context.colors.dim(heading), ...rows].join('\n'),
        diagnosticsAsText(context, project, errors),
        `${countOf(items.length, what.slice(0, -1))}${errors.length ? ', but errors may hide some' : ''}.`,
      );
    });
}

function plantsOf(project: Project, { plant: wanted }: Options) {
  if (wanted !== undefined && !project.plant(wanted))
    throw new UsageError(
      `The project has no plant ${wanted}.`,
      `Its plants: ${project.plantNames().join(', ') || 'none'}.`,
    );
  const plants = (wanted === undefined ? project.plantNames() : [wanted]).map((name) => project.plant(name)!);
  return { plants, diagnostics: [...project.modelSyntax(), ...plants.flatMap(({ diagnostics }) => diagnostics)] };
}

function listVariables(project: Project, options: Options): Listing {
  const { plants, diagnostics } = plantsOf(project, options);
  return {
    headings: [
      'PLANT',
      'NAME',
      'TYPE',
      'UNIT',
      'INITIAL',
      'RANGE',
      'ALARMS',
      'ROLE',
      'CONSOLE',
      'HARDWARE',
      'DESCRIPTION',
    ],
    items: plants.flatMap(({ names }) => names.variables.map((variable) => describeVariable(names.name, variable))),
    diagnostics,
  };
}

function describeVariable(plant: string, variable: Variable): Listing['items'][number] {
  const { name, type, unit, initial, low, high, alarmLow, alarmHigh, role, console, description, hardware } = variable;
  const states = type === 'D' ? (variable.states ?? ON_OFF) : undefined;
  const databank = { unit, states, low, high, alarmLow, alarmHigh, role, console, description, hardware };
  const value = states ? states[initial ? 0 : 1] : formatNumber(initial);
  return {
    json: {
      plant,
      name,
      type,
      initial: states ? initial !== 0 : initial,
      ...databank,
      ...Object.fromEntries(WIRES.map((wire) => [wire, variable[wire]])),
      computed: variable.computed,
      location: place(variable.declaredAt),
    },
    cells: [
      plant,
      name,
      type,
      states?.join('/') ?? unit ?? '',
      value,
      describeLimits(low, high),
      describeLimits(alarmLow, alarmHigh),
      role ?? '',
      console ?? '',
      hardware ?? '',
      description ?? '',
    ],
  };
}

function describeLimits(low: number | undefined, high: number | undefined): string {
  if (low === undefined) return high === undefined ? '' : `up to ${formatNumber(high)}`;
  return high === undefined ? `from ${formatNumber(low)}` : `${formatNumber(low)} to ${formatNumber(high)}`;
}

function listModes(project: Project, options: Options): Listing {
  const { plants, diagnostics } = plantsOf(project, options);
  return {
    headings: ['PLANT', 'VARIABLE', 'MODE', 'FAILURE', 'PER HOUR', 'DECLARED BY'],
    items: plants.flatMap(({ names }) => names.variables.flatMap((variable) => describeModes(names.name, variable))),
    diagnostics,
  };
}

function describeModes(plant: string, variable: Variable): Listing['items'] {
  return declaredModesOf(variable).map((mode) => {
    const { words, failure: kind, amount, duration, perHour, isDefault, obstacle, at } = mode;
    const [{ name, role }, text] = [variable, describeMode(variable, mode)];
    const rate = perHour?.toExponential().toUpperCase() ?? '';
    return {
      json: { plant, name, words, kind, amount, duration, perHour, text, isDefault, obstacle, location: place(at) },
      cells: [plant, name, words.join('; '), text, rate, isDefault ? `its role, ${role}` : describeLocation(at)],
    };
  });
}

function listTests(project: Project): Listing {
  return {
    headings: ['TEST', 'KIND', 'PLACE'],
    items: project.tests().map(({ name, campaign, at, case: own }) => ({
      json: { name, campaign, case: own, location: place(at) },
      cells: [name, campaign ? 'campaign' : 'test', describeLocation(at)],
    })),
    diagnostics: project.files.filter(isTestPath).flatMap((file) => project.goalFile(file)?.diagnostics ?? []),
  };
}

function listRequirements(project: Project): Listing {
  const tagged = taggedStatements(project.goalFiles());
  return {
    headings: ['ID', 'CONSOLE', 'STATEMENTS', 'TEXT'],
    items: project.requirements().map(({ id, text, console, at }) => {
      const statements = (tagged.get(id) ?? []).map(place);
      return {
        json: { id, text, console, location: place(at), statements },
        cells: [id, console ?? '', String(statements.length || 'none'), text],
      };
    }),
    diagnostics: [
      ...project.requirementsDiagnostics(),
      ...project.goalFiles().flatMap(({ diagnostics }) => diagnostics),
    ],
  };
}

function place({ file, line }: Location) {
  return { file, line };
}
