import { ESLint } from 'eslint';
import { expect, test } from 'vitest';

// The rules that need types are left out: they take seconds to start.
const eslint = new ESLint({
  overrideConfig: { languageOptions: { parserOptions: { projectService: false } } },
  ruleFilter: ({ ruleId }) => /^(harness\/|no-restricted-)/.test(ruleId),
});

test.each([
  ['core/a.ts', "import '../model/compile.ts';", 1],
  ['model/check/a.ts', "export * from '../../executive/record.ts';", 1],
  ['analysis/a.ts', "await import('../report/junit.ts');", 1],
  ['project/a.ts', "import type { A } from '../apps/cli/context.ts';", 1],
  ['apps/nightly/a.ts', "import '../cli/context.ts'; import '../vitest/index.ts';", 1],
  ['executive/a.ts', "import 'node:fs'; import 'path';", 2],
  ['plant/a.ts', 'Date.now(); new Date(); performance.now(); Math.random();', 4],
  ['model/check/a.ts', "import './report.ts'; import '../../core/time.ts'; import 'moo';", 0],
  ['project/a.ts', "import 'node:fs'; import '../links/link.ts'; Date.now();", 0],
])('the lint rules hold the layers: in %s, %s breaks %i', { timeout: 30_000 }, async (file, code, count) => {
  const [{ errorCount, fatalErrorCount }] = await eslint.lintText(code, { filePath: `harness/${file}` });
  expect([errorCount, fatalErrorCount]).toEqual([count, 0]);
});
