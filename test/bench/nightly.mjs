// The size of a night's report on a copy of the shipped project. Build first.
//   node test/bench/nightly.mjs [options of goal nightly]
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const MAX_MEGABYTES = 25;

const root = fileURLToPath(new URL('../..', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'goal-nightly-'));
try {
  // The shipped parts are found in the package, and would be there twice.
  const filter = (path) => path !== join(root, 'models', 'parts');
  for (const name of ['models', 'procedures', 'reports/nightly.json'])
    cpSync(join(root, name), join(folder, name), { recursive: true, filter });
  const args = [join(root, 'dist/cli/main.js'), 'nightly', '--json', ...process.argv.slice(2)];
  const { stdout } = spawnSync(process.execPath, args, {
    cwd: folder,
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const { decision, reasons, tests, allure, certified } = JSON.parse(stdout);
  const latest = join(folder, 'reports/latest');
  const sizes = readdirSync(latest, { recursive: true }).map((name) => statSync(join(latest, name)).size);
  const megabytes = +(sizes.reduce((a, b) => a + b) / 1e6).toFixed(1);
  const correct = decision === 'GO' && allure !== null;
  console.log(JSON.stringify({ correct, reasons, tests: tests.length, megabytes, seconds: certified.seconds }));
  if (!correct || megabytes >= MAX_MEGABYTES) process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
