// Answers a completion request in either language, and works out which text each item replaces.
import type { CompletionList, Position } from 'vscode-languageserver';
import type { Project } from '../../project/project.ts';
import { fold } from '../../core/syntax/text/characters.ts';
import { completionsInGoal, NAMES_A_MODE } from './goal-completion.ts';
import { completionsInModel } from './model-completion.ts';
import { namesOf } from './names.ts';

const MAX_ITEMS = 1000;

/** These patterns match the rest of a name after the cursor, with its closing bracket. */
const RESTS = { '>': /^[\w:]*>?/, ')': /^[^()<>;$,]*\)|^\w*/, ']': /^[^[\];$<(]*\]|^[\w-]*/, none: /^\w*/ };

export function complete(project: Project, file: string, position: Position): CompletionList | null {
  const lines = fold(project.source(file) ?? '').split('\n');
  const line = lines[position.line] ?? '';
  const character = Math.min(position.character, line.length);
  const goal = project.goalFile(file);
  const model = namesOf(project).systems.files.find((tree) => tree.file === file);
  const statement = openStatement(
    [...lines.slice(0, position.line), line.slice(0, character)].join('\n'),
    Boolean(goal),
  );
  if (statement === undefined) return null;
  const completions = goal
    ? completionsInGoal(project, goal, position, statement)
    : model && completionsInModel(project, model, position, statement);
  if (!completions) return null;

  const { typed, closer } = completions;
  const rest = RESTS[closer ?? 'none'].exec(line.slice(character))![0];
  const range = {
    start: { line: position.line, character: character - typed.length },
    end: { line: position.line, character: character + rest.length },
  };
  const all = [...new Map(completions.items.toReversed().map((item) => [item.label, item])).values()].reverse();
  // The editor filters a complete list by itself. For a large plant it gets only the matches so far, and asks again at
  // the next key.
  const isIncomplete = all.length > MAX_ITEMS;
  const items = isIncomplete
    ? [...all.filter(({ label }) => label.startsWith(typed)), ...all.filter(({ label }) => label.indexOf(typed) > 0)]
    : all;
  return {
    isIncomplete,
    items: items
      .slice(0, MAX_ITEMS)
      .map((item) => ({ ...item, textEdit: { range, newText: item.label + (closer ?? '') } })),
  };
}

/**
 * Gives the unfinished statement that `text` ends with, without its comments. It gives undefined inside a comment,
 * quotes or a `TEXT(`, except that in `MAY FAIL` a text holds the words of a mode.
 */
function openStatement(text: string, hasTexts: boolean): string | undefined {
  const marks = hasTexts ? /[$;()]|\bTEXT\s*\(/g : /[$;]|"[^"\n]*"?/g;
  let [statement, from, depth] = ['', 0, 0];
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (depth > 0 || mark[0].startsWith('TEXT')) {
      if (mark[0].endsWith('(')) depth++;
      else if (mark[0] === ')') depth--;
    } else if (/^"[^"]*$/.test(mark[0]) && marks.lastIndex === text.length) return undefined;
    else if (mark[0] === ';') [statement, from] = ['', marks.lastIndex];
    else if (mark[0] === '$') {
      statement += `${text.slice(from, mark.index)} `;
      from = marks.lastIndex = text.indexOf('$', marks.lastIndex) + 1;
      if (from === 0) return undefined;
    }
  }
  statement += text.slice(from);
  return depth > 0 && !NAMES_A_MODE.test(statement) ? undefined : statement;
}
