// Builds the completion items that both languages share.
import { CompletionItemKind, type CompletionItem } from 'vscode-languageserver';
import type { Variable } from '../../model/check/variable.ts';
import type { Language } from '../../core/syntax/grammar/statements.ts';
import { summarize } from './hover.ts';

/** Lists what may be written at the cursor. */
export interface Completions {
  /** The part of the name that is already before the cursor. */
  readonly typed: string;
  readonly items: readonly CompletionItem[];
  /** The bracket that ends such a name. */
  readonly closer?: '>' | ')' | ']';
}

/** A longer statement gets no keywords, since parsing it at each key would cause a delay. */
const MAX_STATEMENT = 4000;

export function variableItem(variable: Variable, label = variable.name): CompletionItem {
  return { label, kind: CompletionItemKind.Variable, detail: summarize(variable), documentation: variable.description };
}

export function stateItems(words: readonly string[] = []): CompletionItem[] {
  return [...words, 'ON', 'OFF'].map((label, index) => ({
    label,
    kind: CompletionItemKind.EnumMember,
    sortText: `0${index}`,
  }));
}

/** Lists the keywords that the grammar allows after `text`, which is the start of a statement. */
export function keywordItems(language: Language<unknown>, text: string): CompletionItem[] {
  if (text.length > MAX_STATEMENT) return [];
  const scanner = language.scan({ file: '', text });
  const tokens: { kind: string }[] = [];
  for (let token = scanner.next(); token; token = scanner.next()) tokens.push(token);
  const result = language.grammar.earley.recognize([...tokens, { kind: 'cursor' }]);
  if (Array.isArray(result) || result.index < tokens.length) return [];
  return result.keywords.map((label) => ({ label, kind: CompletionItemKind.Keyword }));
}
