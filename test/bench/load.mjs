// How long `goal run` takes to be ready: with no cache, with it, and after one model is edited. Build first.
//   node test/bench/load.mjs PROJECT FILE
// It works on a copy of the project. Each figure is the least `wall.load` of three rounds. The edit adds a variable and a
// segment to the largest model, so it moves its lines, and renumbers every variable and most nodes of the plant.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findSources } from '../../dist/project/find.js';

const [project, file] = process.argv.slice(2);
if (!file) {
  console.error('usage: node test/bench/load.mjs PROJECT FILE');
  process.exit(2);
}
const cli = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const copy = mkdtempSync(join(tmpdir(), 'goal-load-'));

function run() {
  const { stdout } = spawnSync(process.execPath, [cli, 'run', file, '--json'], { cwd: copy, maxBuffer: 2 ** 28 });
  const { wall, passed, time, values } = JSON.parse(stdout);
  const { A_EDIT: added, ...others } = values;
  return { load: wall?.load, passed, added, answer: JSON.stringify([time, others]) };
}

try {
  const { files } = findSources(project);
  for (const { path, realPath } of files) cpSync(realPath, join(copy, path));
  const [model] = files
    .filter(({ path }) => path.endsWith('.model'))
    .sort((a, b) => statSync(b.realPath).size - statSync(a.realPath).size);
  const text = readFileSync(model.realPath, 'utf8');
  const rounds = [1, 2, 3].map(() => {
    writeFileSync(join(copy, model.path), text);
    rmSync(join(copy, '.goal'), { recursive: true, force: true });
    const [cold, warm] = [run(), run()];
    writeFileSync(join(copy, model.path), text.replace(/^:[BCD]MOD/im, ':INIT C A_EDIT /0/;\n:BMOD; A_EDIT = 7;\n$&'));
    return { cold, warm, edited: run() };
  });
  const [cold, warm, edited] = ['cold', 'warm', 'edited'].map((kind) =>
    Math.min(...rounds.map((round) => round[kind].load)),
  );
  const correct =
    rounds.every(({ edited }) => edited.added === 7) &&
    rounds.flatMap(Object.values).every(({ passed, answer }) => passed && answer === rounds[0].cold.answer);
  const figures = { correct, cold, warm, edited, warmOverCold: warm / cold, editedOverCold: edited / cold };
  console.log(JSON.stringify(figures, (_, value) => (typeof value === 'number' ? +value.toPrecision(3) : value)));
  process.exitCode = correct ? 0 : 1;
} finally {
  rmSync(copy, { recursive: true, force: true });
}
