// Writes the JavaScript module that Vitest runs in place of a `*.test.goal` file.
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TestEntry } from '../../goal/check/check.ts';
import { withSlashes } from '../../project/paths.ts';
import type { FileSettings } from './runtime.ts';

const RUNTIME = fileURLToPath(new URL(`runtime${extname(import.meta.url)}`, import.meta.url));

/**
 * Puts each program's `test()` on the program's own line, so that `vitest FILE:LINE` and editors find it with no source
 * map.
 */
export function moduleOf(tests: readonly TestEntry[], settings: FileSettings): string {
  const lines = [
    `import { test } from 'vitest'; import { openTestFile } from ${literal(withSlashes(RUNTIME))}; ` +
      `const run = openTestFile(${literal(settings)}); `,
  ];
  // Vitest's own time limit is turned off with 0, since it cannot stop a run. The runner has a deadline of its own.
  for (const { name, at } of tests)
    lines[at.line - 1] = `${lines[at.line - 1] ?? ''}test(${literal(name)}, run(${literal(name)}, ${at.line}), 0); `;
  return Array.from(lines, (line) => line ?? '').join('\n');
}

/**
 * Vite and Vitest search a module's text for `vi.mock(`, `import.meta` and the like, so such punctuation in a name is
 * escaped.
 */
function literal(value: string | FileSettings): string {
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(typeof value === 'string' ? /[.(@#\u2028\u2029]/g : /[\u2028\u2029]/g, escape);
}
