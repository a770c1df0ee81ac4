import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import { isBuiltin } from 'node:module';
import { pathToFileURL } from 'node:url';
import typescript from 'typescript-eslint';

/** A layer imports only from those before it. What is not listed, such as the entry point `cli/`, comes last. */
const APPS = ['api', 'vitest', 'nightly', 'deno', 'live', 'console', 'lsp', 'cli'].map((app) => `apps/${app}`);
const LAYERS = [
  ...'core formats model goal plant executive links project run campaign analysis report'.split(' '),
  ...APPS,
];
const PURE_LAYERS = ['core', 'model', 'goal', 'plant', 'executive'];

const PURITY = 'In this layer, a run is a pure function of its sources and its failures.';
const IMPURE_GLOBALS = 'Date performance process Buffer crypto fetch setTimeout setInterval setImmediate'.split(' ');

/** A pattern of `no-restricted-imports` cannot tell `goal/check/` from a layer, so this resolves each path. */
const layersRule = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const root = new URL('harness/', import.meta.url).href;
    const here = pathToFileURL(context.filename);
    const layerOf = (url) => LAYERS.find((layer) => url.href.startsWith(`${root}${layer}/`)) ?? 'an entry point';
    const rank = (layer) => (LAYERS.includes(layer) ? LAYERS.indexOf(layer) : LAYERS.length);
    const own = layerOf(here);
    const check = ({ source }) => {
      const path = source?.value;
      if (typeof path !== 'string') return;
      if (path.startsWith('.')) {
        const other = layerOf(new URL(path, here));
        if (rank(other) > rank(own)) context.report({ node: source, message: `${own} may not import from ${other}.` });
      } else if (PURE_LAYERS.includes(own) && isBuiltin(path)) context.report({ node: source, message: PURITY });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    };
  },
};

export default defineConfig(
  globalIgnores(['dist', 'reports/*/', '**/.goal', 'allure-results']),
  js.configs.recommended,
  typescript.configs.strict,
  {
    rules: {
      // The type checker knows the globals of each environment; this rule would need them listed again.
      'no-undef': 'off',
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      // With noUncheckedIndexedAccess, `!` is how an index that is known to be in range is read.
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
  {
    files: ['harness/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    plugins: { harness: { rules: { layers: layersRule } } },
    rules: {
      'harness/layers': 'error',
      // An `any` can also arrive unwritten, from JSON.parse or a library, and a lost promise is a lost verdict.
      '@typescript-eslint/no-unsafe-argument': 'error',
      '@typescript-eslint/no-unsafe-assignment': 'error',
      '@typescript-eslint/no-unsafe-call': 'error',
      '@typescript-eslint/no-unsafe-member-access': 'error',
      '@typescript-eslint/no-unsafe-return': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      // The type checker alone lets a case go missing in a function that may return nothing.
      '@typescript-eslint/switch-exhaustiveness-check': 'error',
    },
  },
  {
    files: ['harness/report/**/*.ts'],
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex:
                '/(plant|links|project|run)/|/simulation\\.ts$|/analysis/(charts/|investigation|why/why|readiness/decide)',
              allowTypeImports: true,
              message: 'A report renders the data that it is given. It runs nothing and decides nothing.',
            },
          ],
        },
      ],
    },
  },
  {
    files: PURE_LAYERS.map((layer) => `harness/${layer}/**/*.ts`),
    rules: {
      'no-restricted-globals': ['error', ...IMPURE_GLOBALS.map((name) => ({ name, message: PURITY }))],
      'no-restricted-properties': ['error', { object: 'Math', property: 'random', message: PURITY }],
    },
  },
);
