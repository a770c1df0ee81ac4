// Finds the project's tests in TypeScript and JavaScript: those that import this package, directly or through other files.
import { existsSync, statSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import jsTokens from 'js-tokens';
import { RUN_ELSEWHERE } from '../core/diagnostics/project.ts';
import { memoize, remember } from '../core/remember.ts';
import { readContent } from './find.ts';
import { pathIn } from './paths.ts';
import type { Project } from './project.ts';
import { isInSubproject } from './subprojects.ts';
import { listingOf, type ListedFile } from './listing.ts';

const SCRIPT = /(?<!\.d)\.[cm]?[jt]sx?$/i;
const TEST_NAME = /\.(test|spec)\.[cm]?[jt]sx?$/i;
const CONFIG_NAME = /\.config\.[cm]?[jt]s$/;
const VITEST_CONFIG = /^vite(st)?\.config\.[cm]?[jt]s$/;
const PACKAGE = /(^|[/:])goal-harness($|[/@])/;
const OTHER_RUNNER = /^((node|bun|deno):test|@jest\/globals|@playwright\/test|mocha|ava|tap|goal-harness\/deno)$/;
const MAYBE_IMPORT = /\b(from|import|require|importActual)[\s(]*(\/\*.*?\*\/\s*)?['"`][^'"`\n]*.|\bDeno\.test\b/g;
const EXTENSIONS = ['ts', 'tsx', 'mts', 'cts', 'js', 'jsx', 'mjs', 'cjs'];

export interface ScriptTest extends ListedFile {
  /** The project's files that it imports, however indirectly. */
  readonly imports: readonly string[];
  /** What shows that it was written for a runner other than Vitest. */
  readonly otherRunner: string | undefined;
  /** Whether it says that a step of the project's own runs it. */
  readonly isRunElsewhere: boolean;
}

interface Script {
  readonly specifiers: readonly string[];
  /** The absolute paths of the scripts that it imports. */
  readonly imports: readonly string[];
}

/** All such tests, whether or not a night can run them. */
export const scriptTestsOf = memoize((project: Project): ScriptTest[] => {
  const files = listingOf(project).files.filter(
    (file) => SCRIPT.test(file.path) && (!file.hiddenBy || TEST_NAME.test(file.path)) && !isInSubproject(project, file),
  );
  const scripts = new Map<string, Script>();
  const absolute = (path: string) => join(project.root!, path);
  const read = (path: string) => remember(scripts, path, () => readScript(path));
  const importsOf = (path: string) => {
    const reached = new Set([path]);
    for (const each of reached) for (const next of read(each).imports) reached.add(next);
    return [...reached];
  };
  const mentioning = (word: string) => files.filter(({ path }) => textOf(absolute(path)).includes(word));

  // A Vitest configuration may give its tests any name, so a file that declares tests is one, unless it is another's helper.
  const named = files.filter(({ path }) => TEST_NAME.test(path));
  const declaring = mentioning('vitest').filter(
    (file) =>
      !named.includes(file) &&
      read(absolute(file.path)).specifiers.includes('vitest') &&
      callsTest(absolute(file.path)),
  );
  const helpers = new Set([...named, ...declaring].flatMap(({ path }) => importsOf(absolute(path)).slice(1)));
  const candidates = [...named, ...declaring.filter(({ path }) => !helpers.has(absolute(path)))];

  // Only the configuration knows where an alias leads. If it could lead to the package, the test is run.
  const aliasMayLead = mentioning('goal-harness').some(
    ({ path }) =>
      !TEST_NAME.test(path) &&
      !CONFIG_NAME.test(path) &&
      read(absolute(path)).specifiers.some((each) => PACKAGE.test(each)),
  );
  const leadsToPackage = (path: string) =>
    read(path).specifiers.some((specifier) => {
      if (PACKAGE.test(specifier)) return true;
      if (specifier.startsWith('.') || isBuiltin(specifier) || /^(vitest($|\/)|\w+:)/.test(specifier)) return false;
      const manifest = manifestOf(specifier, path);
      return manifest === undefined ? aliasMayLead : textOf(manifest).includes('"goal-harness"');
    });

  // A setup file can hand a project to every test, as a global or in the test's context. The chai plugin is no project.
  const setup = setupFilesAmong(files, absolute).flatMap(importsOf);
  const isSetUp = setup.some((path) =>
    read(path).specifiers.some((each) => PACKAGE.test(each) && !/\/chai$/.test(each)),
  );

  return candidates.flatMap((file) => {
    const all = importsOf(absolute(file.path));
    const specifiers = all.flatMap((path) => read(path).specifiers);
    const otherRunner = specifiers.includes('vitest')
      ? undefined
      : specifiers.findLast((each) => OTHER_RUNNER.test(each));
    if (!all.some(leadsToPackage) && (!isSetUp || otherRunner || file.hiddenBy)) return [];
    const imports = [...all.slice(1), ...setup].map((path) => pathIn(project.root!, path));
    return [{ ...file, imports, otherRunner, isRunElsewhere: textOf(absolute(file.path)).includes(RUN_ELSEWHERE) }];
  });
});

/**
 * The absolute paths of the scripts that the project's Vitest configuration may have as `setupFiles`. To check a project
 * runs none of its code, so these are the scripts whose names end with a string in that configuration.
 */
function setupFilesAmong(files: readonly ListedFile[], absolute: (path: string) => string): string[] {
  const stemOf = (path: string) => `/${path.replace(/^\.?\//, '').replace(SCRIPT, '')}`;
  const stems = files
    .filter(({ path }) => VITEST_CONFIG.test(path))
    .map(({ path }) => textOf(absolute(path)))
    .filter((text) => text.includes('setupFiles'))
    .flatMap(tokensOf)
    .filter(
      ({ type, value }) => /^(StringLiteral|NoSubstitutionTemplate|TemplateTail)$/.test(type) && /[./]/.test(value),
    )
    .map(({ value }) => stemOf(value.slice(1, -1)));
  return files
    .filter(({ path }) => !TEST_NAME.test(path) && !CONFIG_NAME.test(path))
    .filter(({ path }) => stems.some((stem) => stemOf(path).endsWith(stem)))
    .map(({ path }) => absolute(path));
}

/** Whether a test in TypeScript or JavaScript holds these words, in any letter case. It may then perform a program by name. */
export function isNamedByScript(project: Project, words: string): boolean {
  const paths = new Set(scriptTestsOf(project).flatMap(({ path, imports }) => [path, ...imports]));
  return [...paths].some((path) => textOf(join(project.root!, path)).toUpperCase().includes(words));
}

/** The files that `goal test` and the night run. */
export function vitestFilesOf(project: Project): ScriptTest[] {
  return scriptTestsOf(project).filter(({ hiddenBy, otherRunner }) => !hiddenBy && !otherRunner);
}

function textOf(path: string): string {
  const content = readContent({ path, realPath: path });
  return content instanceof Uint8Array ? Buffer.from(content).toString() : '';
}

/** Tokens keep an import that is quoted in a string or a comment from counting. */
function tokensOf(text: string) {
  return [...jsTokens(text)].filter(({ type }) => !/Comment$|^WhiteSpace$|^LineTerm/.test(type));
}

function readScript(path: string): Script {
  const text = textOf(path);
  // Most files have their imports at the top, and the rest would cost seconds in a large project.
  const last = [...text.matchAll(MAYBE_IMPORT)].at(-1);
  const tokens = tokensOf(text.slice(0, last ? last.index + last[0].length : 0));
  const at = (index: number) => tokens[index]?.value ?? '';
  const specifiers = tokens.flatMap(({ type, value }, index) => {
    if (value === 'Deno' && at(index + 2) === 'test') return 'deno:test';
    if (type !== 'StringLiteral' && type !== 'NoSubstitutionTemplate') return [];
    const callee = at(index - 3) === '.' ? /^importActual$/ : /^(import|require)$/;
    const isCall = at(index - 1) === '(' && callee.test(at(index - 2));
    return isCall || /^(from|import)$/.test(at(index - 1)) ? value.slice(1, -1) : [];
  });
  const imports = specifiers.flatMap((each) => (each.startsWith('.') && scriptAt(resolve(dirname(path), each))) || []);
  return { specifiers, imports };
}

/** Whether it calls `test`, `it` or `describe`, or one of their variants. `test.extend` only makes another. */
function callsTest(path: string): boolean {
  const words = tokensOf(textOf(path)).map(({ value }) => value);
  return words.some(
    (word, index) =>
      /^(test|it|describe)$/.test(word) &&
      words[index - 1] !== '.' &&
      /^[(.]$/.test(words[index + 1] ?? '') &&
      words[index + 2] !== 'extend',
  );
}

/** As Vite resolves a relative import: it may lack its extension, say `.js` for `.ts`, or name a folder. */
function scriptAt(path: string): string | undefined {
  const stems = [path, path.replace(SCRIPT, ''), join(path, 'index')];
  const paths = [path, ...stems.flatMap((stem) => EXTENSIONS.map((extension) => `${stem}.${extension}`))];
  return paths.find((each) => SCRIPT.test(each) && existsSync(each) && statSync(each).isFile());
}

/** The `package.json` of the installed package that a specifier names. */
function manifestOf(specifier: string, importer: string): string | undefined {
  const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? specifier;
  const folders = createRequire(importer).resolve.paths(name) ?? [];
  return folders.map((folder) => join(folder, name, 'package.json')).find((path) => existsSync(path));
}
