// How often each strategy finds a planted defect, and how soon. Build first.
//   node test/bench/defects.mjs [--runs N] [--seeds 5] [--strategy guided] [--only name] [SUITE.mjs ...]
// A find counts if it has the fewest failures that the defect needs, and its replay repeats it and then passes on the
// sound procedure. The sound procedure must have no finding. The median is of the runs that the finds took.
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { runCampaign } from '../../dist/campaign/run-campaign.js';
import { Project } from '../../dist/project/project.js';
import { runProgram } from '../../dist/run/run.js';

const text = { type: 'string' };
const { values: args, positionals } = parseArgs({
  options: { runs: text, seeds: { ...text, default: '5' }, strategy: text, only: text },
  allowPositionals: true,
});
const folder = new URL('defects/', import.meta.url);
const suites =
  positionals.length > 0
    ? positionals.map((path) => pathToFileURL(path))
    : readdirSync(folder).map((name) => new URL(name, folder));
const strategies = args.strategy ? [args.strategy] : ['guided', 'random'];

function prepare(project, target) {
  const { program, diagnostics } = project.prepare(target);
  if (!program) throw new Error(diagnostics.map(({ file, line, message }) => `${file}:${line} ${message}`).join('\n'));
  return program;
}

const campaign = (project, options) =>
  runCampaign(project, prepare(project, { file: 'campaign.test.goal' }), { runs: args.runs && +args.runs, ...options });

/** The run that found it, if any did. The search ends there, since later runs change nothing before them. */
async function find(sound, broken, { faults }, options) {
  const isIt = (finding) => faults === undefined || finding.faults.length === faults;
  let { findings } = await campaign(broken, { ...options, untilFinding: true });
  if (findings.length > 0 && !findings.some(isIt)) ({ findings } = await campaign(broken, options));
  const finding = findings.find(isIt);
  if (!finding?.replayed) return undefined;
  const fixed = await runProgram(prepare(sound, { text: finding.replay, file: 'replay.test.goal' }));
  return fixed.passed ? finding.run : undefined;
}

for (const suite of suites) {
  const { files, edited, defects } = await import(suite);
  const sound = Project.fromFiles(files);
  for (const [name, defect] of Object.entries(defects).filter(([name]) => name.includes(args.only ?? ''))) {
    if (!files[edited].includes(defect.from)) throw new Error(`nothing to edit: ${defect.from}`);
    const broken = sound.with({ [edited]: files[edited].replace(defect.from, () => defect.to) });
    const row = { suite: basename(suite.pathname, '.mjs'), defect: name, seeds: +args.seeds };
    for (const strategy of strategies) {
      const runs = [];
      for (let seed = 1; seed <= +args.seeds; seed++) runs.push(await find(sound, broken, defect, { seed, strategy }));
      const found = runs.filter((run) => run !== undefined).sort((a, b) => a - b);
      row[strategy] = { found: found.length, median: found[found.length >> 1], worst: found.at(-1) };
    }
    console.log(JSON.stringify(row));
  }
  const { passed, findings, coverage } = await campaign(sound, {});
  console.log(
    JSON.stringify({
      suite: basename(suite.pathname, '.mjs'),
      correct: passed,
      findings: findings.map(({ statements }) => statements.join(' ')),
      least: coverage.margins.map(({ least }) => least),
    }),
  );
  if (!passed) process.exitCode = 1;
}
