// Splits GOAL text into spans for syntax highlighting. It is only a visual aid, so it does not use the real lexer.

export interface Span {
  readonly kind: 'comment' | 'words' | 'variable' | 'label' | 'plain';
  readonly text: string;
}

const KINDS = ['words', 'comment', 'variable', 'label'] as const;
const TOKEN =
  /(\bTEXT\s*\((?:[^()]|\([^()]*\))*\))|(\$[^$]*\$)|(<\s*[A-Z_][\w:-]*\s*>)|(\([A-Z][\w -]*\)|\[[\w.-]+\])/gi;

/** Gives the spans of each line. */
export function highlight(source: string): Span[][] {
  const lines: Span[][] = [[]];
  // Splitting by four groups gives the text before a token, and then one entry for each group.
  for (const [at, piece] of (source.split(TOKEN) as (string | undefined)[]).entries()) {
    const kind = KINDS[(at % (KINDS.length + 1)) - 1] ?? 'plain';
    for (const [line, text] of piece?.split(/\r\n?|\n/).entries() ?? []) {
      if (line > 0) lines.push([]);
      if (text) lines.at(-1)!.push({ kind, text });
    }
  }
  return lines;
}
