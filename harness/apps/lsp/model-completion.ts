// Chooses the completion items for a place in a model file.
import { CompletionItemKind as Kind, type CompletionItem, type Position } from 'vscode-languageserver';
import { isLocalName } from '../../model/check/blueprint.ts';
import { FUNCTIONS } from '../../model/check/functions.ts';
import { ROUTINES } from '../../model/check/routines.ts';
import type { Project } from '../../project/project.ts';
import { modelLanguage } from '../../model/syntax/language.ts';
import type { ModelFile, System } from '../../model/syntax/tree.ts';
import { forEachNode } from '../../model/syntax/walk.ts';
import { DOTTED_COMPARISONS } from '../../core/syntax/text/token.ts';
import { lastBefore } from './occurrence.ts';
import { namesOf } from './names.ts';
import { keywordItems, stateItems, variableItem, type Completions } from './completion-items.ts';
import { signatureOf, type Systems } from './systems.ts';

export function completionsInModel(
  project: Project,
  file: ModelFile,
  position: Position,
  statement: string,
): Completions {
  const typed = /(?:[A-Z][\w:]*|[.:]\w*|\d[\w.]*)?$/.exec(statement.slice(-300))![0];
  // A bare `:DMOD` that ends its line needs no `;`.
  const before = statement
    .slice(0, statement.length - typed.length)
    .replace(/^\s*:[BCD]MOD *\n/, '')
    .trim();
  return { typed, items: /^\d/.test(typed) ? [] : itemsAfter(before, typed, project, file, position) };
}

function itemsAfter(
  before: string,
  typed: string,
  project: Project,
  file: ModelFile,
  position: Position,
): CompletionItem[] {
  const { systems } = namesOf(project);
  const system = lastBefore(file.systems, position);
  if (before === 'DATABANK') return project.plantNames().map((label) => ({ label, kind: Kind.Module }));
  if (before === ':SUBSYS')
    return systems.definitions
      .filter((other) => other.system !== system && other.system.parameters)
      .map(({ system }) => ({ label: system.name, kind: Kind.Class, detail: signatureOf(system) }));
  if (/(?:^|\])\s*CALL$/.test(before)) return builtInItems(ROUTINES);
  // In a `:FAIL`, names stand before the words, and constants stand after a keyword or an operator.
  const inFail = /^:FAIL\b/.test(before);
  const wantsName = inFail
    ? /(?:^:FAIL|[-+*/(,]|\b(?:TO|BY|DRIFTING|THRU|FOR|RATE))$/.test(before)
    : /[(/]/.test(before);
  if (!system || typed.startsWith(':') || (before.startsWith(':') && !wantsName))
    return keywordItems(modelLanguage, before);
  if (typed.startsWith('.')) {
    if (/[\w)]$/.test(before)) return Object.keys(DOTTED_COMPARISONS).map((label) => ({ label, kind: Kind.Operator }));
    return system.arrays.map(({ name }) => ({ label: name, kind: Kind.Field, detail: 'array' }));
  }

  const parameters = (system.parameters ?? []).map(({ name }) => ({
    label: name,
    kind: Kind.TypeParameter,
    detail: 'parameter',
  }));
  if (inFail) {
    if (!before.includes('"')) return [...parameters, ...variableItems(project, systems, system)];
    return [...(before.endsWith('TO') ? stateItems(['ANY']) : []), ...parameters];
  }
  const initialized = /^:INIT\s+([CD])\s+(\w+)\s*\/$/.exec(before);
  if (initialized) {
    const rows = project.databankFile(file.databank?.name ?? '')?.rows;
    const states = rows?.find(({ name }) => name === initialized[2])?.states;
    return [...(initialized[1] === 'D' ? stateItems(states) : []), ...parameters];
  }
  const locals: CompletionItem[] = [];
  forEachNode(lastBefore(system.segments, position)?.statements ?? [], (node) => {
    if (node.kind === 'name' && isLocalName(node.name))
      locals.push({ label: node.name, kind: Kind.Variable, detail: 'local' });
  });
  const words =
    before === ''
      ? [...keywordItems(modelLanguage, ''), ...builtInItems(ROUTINES)]
      : [...stateItems(), ...builtInItems(FUNCTIONS)];
  return [...parameters, ...locals, ...variableItems(project, systems, system), ...words];
}

/** Lists the variables as this system writes them, so its own have no prefix of a copy. */
function variableItems(project: Project, systems: Systems, system: System): CompletionItem[] {
  const [{ plant, prefix } = { plant: undefined, prefix: '' }] = systems.placementsOf(system);
  const variables = project.plant(plant)?.names.variables ?? [];
  const own = variables.filter(({ name }) => prefix && name.startsWith(prefix));
  return [
    ...own.map((variable) => variableItem(variable, variable.name.slice(prefix.length))),
    ...variables.filter(({ name }) => !prefix || !name.startsWith(prefix)).map((variable) => variableItem(variable)),
    ...system.inits.map(({ name, words }) => ({ label: name, kind: Kind.Variable, detail: words?.name })),
  ];
}

function builtInItems(builtIns: ReadonlyMap<string, { readonly synopsis: string }>): CompletionItem[] {
  return [...builtIns].map(([label, { synopsis }]) => ({ label, kind: Kind.Function, detail: synopsis }));
}
