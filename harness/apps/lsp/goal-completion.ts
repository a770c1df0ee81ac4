// Chooses the completion items for a place in a GOAL file.
import { CompletionItemKind as Kind, type CompletionItem, type Position } from 'vscode-languageserver';
import { declaredModesOf } from '../../model/check/declared-modes.ts';
import type { Project } from '../../project/project.ts';
import { taggedStatements } from '../../project/requirements.ts';
import { MISREADING_WORDS } from '../../core/slips.ts';
import { isStep } from '../../goal/check/kinds.ts';
import { goalLanguage } from '../../goal/syntax/parse.ts';
import type { GoalFile, Program, Statement } from '../../goal/syntax/tree.ts';
import { BUILT_IN, headingOf, plantsOf } from './goal-occurrences.ts';
import { walk } from '../../core/syntax/walk.ts';
import { lastBefore } from './occurrence.ts';
import { keywordItems, stateItems, variableItem, type Completions } from './completion-items.ts';
import { SourceFile } from '../../project/source-file.ts';

/**
 * Only this many characters before the cursor are matched. No name is longer, and patterns that are anchored at the end
 * are slow on a long text.
 */
const TAIL = 300;

/** In these statements, a `TEXT` holds the words of a failure mode. */
export const NAMES_A_MODE = /^\s*MAY\s+FAIL\b|\bFAIL\s+OPERATOR\b/;

export function completionsInGoal(
  project: Project,
  file: GoalFile,
  position: Position,
  statement: string,
): Completions {
  const program = lastBefore(file.programs, position);
  const tail = statement.slice(-TAIL);
  const plants = () => plantsOf(program, project).flatMap((name) => project.plant(name)?.names ?? []);

  const misreading = /\bWRONG\s+AS\s+TEXT\s*\(([^()\n]*)$/.exec(tail)?.[1];
  if (misreading !== undefined)
    return { typed: misreading, items: MISREADING_WORDS.map((label) => ({ label, kind: Kind.Text })), closer: ')' };
  const words = NAMES_A_MODE.test(statement) ? /\bTEXT\s*\(([^()\n]*)$/.exec(tail)?.[1] : undefined;
  if (words !== undefined) {
    const modes = plants().flatMap(({ variables }) => variables.flatMap(declaredModesOf));
    const items = [...new Set(modes.flatMap((mode) => mode.words))].map((label) => ({ label, kind: Kind.Text }));
    return { typed: words, items, closer: ')' };
  }
  const variable = /<([\w:]*)$/.exec(tail)?.[1];
  if (variable !== undefined) {
    const items = [
      ...parameterItems(program, 'variable'),
      ...plants().flatMap(({ variables }) => variables.map((each) => variableItem(each))),
      ...[...BUILT_IN].map(([label, detail]) => ({ label, detail, kind: Kind.Constant })),
    ];
    return { typed: variable, items, closer: '>' };
  }
  const tag = /\[([^[\]\n]*)$/.exec(tail)?.[1];
  if (tag !== undefined) return { typed: tag, items: tagItems(project), closer: ']' };

  const enclosed = /\((?![-+.\d ])([^()<>\n]*)$/.exec(tail);
  if (enclosed) {
    const items = nameItems(tail.slice(0, enclosed.index).trimEnd(), project, file, program);
    return { typed: enclosed[1]!, items, closer: ')' };
  }

  const typed = /\w*$/.exec(tail)![0];
  const before = statement.slice(0, statement.length - typed.length);
  const subject = /<\s*([\w:]+)\s*>\s*(?:(?:IS|ARE)(?:\s+NOT)?|TO|=|\.EQ\.|\.NE\.)\s*$/.exec(before.slice(-TAIL))?.[1];
  const known = plants().flatMap(({ variables, ids }) => variables[ids.get(subject ?? '') ?? -1] ?? []);
  const discretes = known.filter(({ type }) => type === 'D');
  const mayBeState =
    known.length === 0 && /(?:\b(?:IS|ARE|NOT|TO)|=)\s*$/.test(before.slice(-TAIL)) && !/\bGO\s+TO\s*$/.test(before);
  const states = discretes.length > 0 || mayBeState ? stateItems(discretes.flatMap(({ states }) => states ?? [])) : [];
  return { typed, items: [...states, ...keywordItems(goalLanguage, before)] };
}

/** Lists the names that may stand in parentheses after `before`. */
function nameItems(before: string, project: Project, file: GoalFile, program: Program | undefined): CompletionItem[] {
  if (/\bBEGIN\s+(?:PROGRAM|SUBROUTINE)$|\bATTACH$/.test(before)) return [];
  if (/\b(?:CONFIRM|DIRECT)$/.test(before)) return [];
  if (/\bANSWER$|\bOPERATOR(?:\s*\([^()]*\)\s*,?|\s*EXCEPT)*$/.test(before))
    return stepItems([file, ...project.goalFiles()]);
  if (/\bCASES$/.test(before)) return [];
  if (/\bCASES\s+FROM$/.test(before))
    return project.files.flatMap((path) => {
      const { kind, name } = SourceFile.inMemory(path, '');
      return kind === 'table' && !project.plantNames().includes(name)
        ? { label: name, kind: Kind.File, detail: path }
        : [];
    });
  if (/\bUSE$/.test(before)) return project.plantNames().map((label) => ({ label, kind: Kind.Module }));
  if (/\b(?:PROGRAM|SUBROUTINE)$/.test(before))
    return [file, ...project.goalFiles()]
      .flatMap(({ programs }) => programs)
      .filter((other) => other !== program)
      .map((other) => ({ label: other.name, kind: Kind.Function, detail: headingOf(other) }));
  const locals = parameterItems(program, 'local');
  const [firstCase] = program ? project.runsOf(file.file, program.name) : [];
  for (const label of Object.keys(firstCase?.case?.values ?? {}))
    locals.push({ label, kind: Kind.Variable, detail: 'case' });
  walk<Statement>(program?.body, (node) => {
    if (node.kind !== 'declare') return;
    for (const { local } of node.locals) locals.push({ label: local.name, kind: Kind.Variable, detail: node.type });
  });
  return locals;
}

function stepItems(files: readonly GoalFile[]): CompletionItem[] {
  const items = new Map<string, CompletionItem>();
  walk<Statement>(
    files.map(({ programs }) => programs.map(({ body }) => body)),
    (node) => {
      if (isStep(node))
        items.set(node.step.name, { label: node.step.name, kind: Kind.Event, detail: node.prompt.text });
    },
  );
  return [...items.values()];
}

function parameterItems(program: Program | undefined, kind: 'variable' | 'local'): CompletionItem[] {
  return (program?.parameters ?? [])
    .filter((parameter) => parameter.kind === kind)
    .map(({ name }) => ({ label: name, kind: Kind.TypeParameter, detail: 'parameter' }));
}

/** Lists the requirements, or the tags in use if the project has no list of requirements. */
function tagItems(project: Project): CompletionItem[] {
  const listed = project.requirements().map(({ id, text }) => ({ label: id, kind: Kind.Reference, detail: text }));
  if (listed.length > 0) return listed;
  return [...taggedStatements(project.goalFiles()).keys()].map((label) => ({ label, kind: Kind.Reference }));
}
