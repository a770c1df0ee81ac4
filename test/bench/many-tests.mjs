// 1,000 short tests under Vitest against one, on a copy of a project's models. Build first.
//   node test/bench/many-tests.mjs PROJECT DISCRETE [FILES [VITEST FLAGS]]
// Each test checks that the discrete starts OFF, turns it ON and waits a second. FILES spreads them over that many files.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const [project, discrete, spread = '1', ...flags] = process.argv.slice(2);
if (!discrete) {
  console.error('usage: node test/bench/many-tests.mjs PROJECT DISCRETE [FILES [VITEST FLAGS]]');
  process.exit(2);
}
const root = fileURLToPath(new URL('../..', import.meta.url));
const copy = mkdtempSync(join(tmpdir(), 'goal-many-'));

function seconds(tests, files) {
  rmSync(join(copy, 'procedures'), { recursive: true, force: true });
  mkdirSync(join(copy, 'procedures'));
  for (let i = 0; i < tests; i++) {
    const text = `BEGIN PROGRAM (TEST ${i}); VERIFY <${discrete}> IS OFF; TURN ON <${discrete}>; WAIT 1 SEC; END PROGRAM;\n`;
    writeFileSync(join(copy, `procedures/t${i % files}.test.goal`), text, { flag: 'a' });
  }
  const started = performance.now();
  const { status, stdout } = spawnSync(
    process.execPath,
    [join(root, 'node_modules/vitest/vitest.mjs'), 'run', ...flags],
    {
      cwd: copy,
      encoding: 'utf8',
      env: { ...process.env, NO_COLOR: '1' },
    },
  );
  if (status !== 0 || !stdout.includes(`${tests} passed (${tests})`)) throw new Error(stdout);
  return +((performance.now() - started) / 1000).toFixed(2);
}

try {
  cpSync(join(project, 'models'), join(copy, 'models'), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'), 'junction');
  const plugin = new URL('../../dist/apps/vitest/index.js', import.meta.url).href;
  // Imported by a computed name, the plugin is not bundled with the config, just as an installed one is not.
  writeFileSync(
    join(copy, 'vitest.config.mjs'),
    `const url = ${JSON.stringify(plugin)}; export default { plugins: [(await import(url)).goal()] };`,
  );
  const [cold, one, thousand] = [seconds(1, 1), seconds(1, 1), seconds(1000, Number(spread))];
  console.log(JSON.stringify({ oneWithNoCache: cold, one, thousand, ratio: +(thousand / one).toFixed(2) }, null, 2));
} finally {
  rmSync(copy, { recursive: true, force: true });
}
