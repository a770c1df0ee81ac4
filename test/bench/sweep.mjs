// How many cells a second a sweep of the pad decides, with pruning and without, and whether each cell gets the same
// verdict. The sample is some modes drawn at random from the campaign's own, each with all its cells. Build first.
//   node test/bench/sweep.mjs [--modes 40] [--seed 1] [--pruned-only] [--project FOLDER] [--file CAMPAIGN]
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { runCampaign } from '../../dist/campaign/run-campaign.js';
import { loadProject } from '../../dist/project/load.js';
import { Prepared } from '../../dist/project/prepared.js';

const { values: options } = parseArgs({
  options: {
    modes: { type: 'string', default: '40' },
    seed: { type: 'string', default: '1' },
    'pruned-only': { type: 'boolean' },
    project: { type: 'string', default: fileURLToPath(new URL('../..', import.meta.url)) },
    file: { type: 'string', default: 'procedures/campaigns/single-fault.test.goal' },
  },
});
const project = loadProject(options.project);
const { program: whole } = project.prepare({ file: options.file });
const { header } = whole.checked;
const size = { minLength: Number(options.modes), maxLength: Number(options.modes) };
const [modes] = fc.sample(fc.noBias(fc.subarray([...header.campaign.modes], size)), {
  seed: Number(options.seed),
  numRuns: 1,
});
const campaign = { ...header.campaign, modes, accepted: [], runs: 1 };
const prepared = new Prepared(
  { ...whole.checked, header: { ...header, campaign } },
  whole.plant,
  whole.timebase,
  undefined,
  [],
);

const processorSeconds = () => Object.values(process.cpuUsage()).reduce((sum, part) => sum + part) / 1e6;

/** It counts processor time, since other work on the machine would blur the wall clock. Shrinking is left out. */
async function sweep(pruning) {
  const verdicts = new Map();
  const byMode = modes.map(() => ({ cells: 0, simulated: 0, seconds: 0 }));
  let before = processorSeconds();
  const onCell = ({ scenario, isSimulated }, { verdict, statement }) => {
    verdicts.set(JSON.stringify(scenario), `${verdict} ${statement}`);
    const [row, now] = [byMode[scenario.faults.at(-1).mode], processorSeconds()];
    Object.assign(row, {
      cells: row.cells + 1,
      simulated: row.simulated + isSimulated,
      seconds: row.seconds + now - before,
    });
    before = now;
  };
  const { plan, coverage, incomplete } = await runCampaign(project, prepared, { sweep: true, pruning, onCell });
  if (incomplete) throw new Error(incomplete.message);
  const seconds = byMode.reduce((sum, row) => sum + row.seconds, 0);
  const rows = byMode.map((row, mode) => ({
    mode: coverage.modes[mode].text,
    ...row,
    seconds: +row.seconds.toFixed(2),
  }));
  return { verdicts, rows, figures: { ...plan, seconds, cellsPerSecond: plan.cells / seconds } };
}

const pruned = await sweep(true);
const megabytes = process.resourceUsage().maxRSS / 1024;
if (options['pruned-only']) {
  console.table(pruned.rows.sort((a, b) => b.seconds - a.seconds));
  console.log(JSON.stringify({ ...pruned.figures, megabytes }));
} else {
  const plain = await sweep(false);
  const differing = [...plain.verdicts].filter(([cell, verdict]) => pruned.verdicts.get(cell) !== verdict);
  const correct = differing.length === 0 && plain.verdicts.size === pruned.verdicts.size;
  const ratio = pruned.figures.cellsPerSecond / plain.figures.cellsPerSecond;
  const figures = { pruned: pruned.figures, plain: plain.figures, ratio, megabytes };
  console.log(JSON.stringify({ correct, ...figures, differing: differing.slice(0, 5) }, null, 2));
  process.exitCode = correct ? 0 : 1;
}
