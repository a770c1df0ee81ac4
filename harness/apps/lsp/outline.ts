// Lists the document symbols of a file, which an editor shows as its outline.
import { SymbolKind, type DocumentSymbol, type Position } from 'vscode-languageserver';
import type { Location } from '../../core/location.ts';
import type { Project } from '../../project/project.ts';
import type { Program, Statement } from '../../goal/syntax/tree.ts';
import type { System } from '../../model/syntax/tree.ts';
import { headingOf } from './goal-occurrences.ts';
import { walk } from '../../core/syntax/walk.ts';
import { rangeOf } from './occurrence.ts';
import { namesOf } from './names.ts';
import { signatureOf } from './systems.ts';

interface Entry {
  readonly name: string;
  readonly at: Location;
  readonly kind: SymbolKind;
  readonly detail?: string | undefined;
  /** An entry with this field, even an empty one, extends to the next entry. */
  readonly children?: readonly Entry[];
}

export function outlineOf(project: Project, file: string): DocumentSymbol[] {
  const lines = (project.source(file) ?? '').split('\n');
  const end = { line: lines.length - 1, character: lines.at(-1)!.length };
  const startOf = ({ at }: Entry, previous?: Entry): Position => ({
    line: at.line - 1,
    character: previous?.at.line === at.line ? at.column - 1 : 0,
  });
  const symbols = (entries: readonly Entry[], last: Position, parent?: Entry): DocumentSymbol[] =>
    entries
      .toSorted((a, b) => a.at.line - b.at.line || a.at.column - b.at.column)
      .map((entry, index, sorted) => {
        const { name, kind, detail, at, children } = entry;
        const [selectionRange, next] = [rangeOf(at), sorted[index + 1]];
        const reach = later(selectionRange.end, next ? startOf(next, entry) : last);
        const range = children ? { start: startOf(entry, sorted[index - 1] ?? parent), end: reach } : selectionRange;
        return {
          name: name || file,
          kind,
          detail,
          range,
          selectionRange,
          children: symbols(children ?? [], reach, entry),
        };
      });
  return symbols(entriesOf(project, file), end);
}

function later(a: Position, b: Position): Position {
  return (a.line - b.line || a.character - b.character) > 0 ? a : b;
}

function entriesOf(project: Project, file: string): Entry[] {
  const names = namesOf(project);
  const programs = project.goalFile(file)?.programs.map(programEntry);
  const systems = names.systems.files.find((model) => model.file === file)?.systems.map(systemEntry);
  const rows = () => {
    const requirements = project.requirements().filter(({ at }) => at.file === file);
    const variables = project.plantNames().flatMap((plant) => project.databankFile(plant)?.rows ?? []);
    return [
      ...requirements.map(({ id, at, text }) => ({ name: id, at, kind: SymbolKind.Key, detail: text })),
      ...variables
        .filter(({ at }) => at.file === file)
        .map(({ name, at, description }) => ({ name, at, kind: SymbolKind.Variable, detail: description })),
    ];
  };
  return programs ?? systems ?? rows();
}

function programEntry(program: Program): Entry {
  const children: Entry[] = [];
  walk<Statement>(program.body, (node) => {
    if (node.label) children.push({ name: `STEP ${node.label.step}`, at: node.label.at, kind: SymbolKind.Key });
    if (node.kind !== 'declare') return;
    for (const { local } of node.locals)
      children.push({ name: local.name, at: local.at, kind: SymbolKind.Variable, detail: node.type });
  });
  const at = program.implicit ? { ...program.at, length: 0 } : program.at;
  return { name: program.name, at, kind: SymbolKind.Function, detail: headingOf(program), children };
}

function systemEntry(system: System): Entry {
  const children = [
    ...system.inits.map(({ name, at, words }) => ({ name, at, kind: SymbolKind.Variable, detail: words?.name })),
    ...system.arrays.map(({ name, at }) => ({ name, at, kind: SymbolKind.Array })),
    ...system.copies.map(({ copy, system }) => ({ ...copy, kind: SymbolKind.Object, detail: system.name })),
    ...system.segments.map(({ name, kind, at }) => ({
      name: name?.name ?? kind,
      at: name?.at ?? at,
      kind: SymbolKind.Method,
      detail: kind,
      children: [],
    })),
  ];
  const kind = system.parameters ? SymbolKind.Class : SymbolKind.Module;
  return { name: system.name, at: system.at, kind, detail: signatureOf(system), children };
}
