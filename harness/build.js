// `npm run build`. It does nothing while dist/ is what these sources gave. Otherwise it builds afresh, so that no file
// outlives its source, and replaces dist/ only with a whole build. Types are checked by `npm run typecheck`.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const STAMP = '.built';

function fingerprint(path, hash = createHash('sha256')) {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile()) hash.update(fs.readFileSync(path));
  for (const name of stats?.isDirectory() ? fs.readdirSync(path).sort() : [])
    if (!name.startsWith('.')) fingerprint(join(path, name), hash.update(name));
  return hash;
}

const sources = ['harness', 'tsconfig.json', 'package.json'].map((name) => fingerprint(join(root, name)).digest('hex'));
const stampOf = (folder) => [...sources, fingerprint(folder).digest('hex')].join('\n');
const isCurrent = () =>
  fs.existsSync(join(dist, STAMP)) && fs.readFileSync(join(dist, STAMP), 'utf8') === stampOf(dist);

/**
 * Node takes longer to load the executable's hundreds of modules than a small run takes. So `cli/main.js` is bundled
 * into a few files beside it. The library, threads and child processes use the modules as they are.
 */
async function bundleExecutable(draft) {
  const folder = join(draft, 'cli');
  // A module finds its threads and data files from its own URL, so it must keep that URL inside a bundle.
  const keepUrl = ({ path }) => {
    const url = JSON.stringify(relative(folder, path).replaceAll(sep, '/'));
    return { contents: fs.readFileSync(path, 'utf8').replaceAll('import.meta.url', `new URL(${url}, $&).href`) };
  };
  const esbuild = await import('esbuild');
  await esbuild.build({
    absWorkingDir: draft,
    entryPoints: ['cli/main.js'],
    outdir: folder,
    allowOverwrite: true,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    plugins: [{ name: 'keep-url', setup: ({ onLoad }) => onLoad({ filter: /\.js$/ }, keepUrl) }],
  });
}

async function build(work) {
  const draft = join(work, basename(dist));
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  const { status } = spawnSync(process.execPath, [tsc, '--noCheck', '--outDir', draft], {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0) return 1;
  await bundleExecutable(draft);
  fs.chmodSync(join(draft, 'cli', 'main.js'), 0o755);
  fs.writeFileSync(join(draft, STAMP), stampOf(draft));
  // Another build may have finished meanwhile.
  if (isCurrent()) return 0;
  if (fs.existsSync(dist)) fs.renameSync(dist, join(work, 'old'));
  fs.renameSync(draft, dist);
  return 0;
}

if (!isCurrent()) {
  fs.mkdirSync(join(root, '.goal'), { recursive: true });
  const work = fs.mkdtempSync(join(root, '.goal', 'build-'));
  try {
    process.exitCode = await build(work);
  } finally {
    fs.rmSync(work, { recursive: true, force: true });
  }
}
