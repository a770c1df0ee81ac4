export interface Run {
  readonly kind: 'comment' | 'words' | 'variable' | 'label' | 'plain';
  readonly text: string;
}

const KINDS = ['words', 'comment', 'variable', 'label'] as const;
const TOKEN =
  /(\bTEXT\s*\((?:[^()]|\([^()]*\))*\))|(\$[^$]*\$)|(<\s*[A-Z_][\w:-]*\s*>)|(\([A-Z][\w -]*\)|\[[\w.-]+\])/gi;

/** GOAL text as lines of coloured runs. It only helps the eye, so it need not be the real lexer. */
export function colour(source: string): Run[][] {
  const lines: Run[][] = [[]];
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
