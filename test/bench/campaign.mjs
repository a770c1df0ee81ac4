// What checkpoints save in a campaign on the countdown, and whether memory grows with the runs of a search or the cells
// of a sweep. Build first.
//   node --expose-gc test/bench/campaign.mjs [--only checkpoints|memory|cells]
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { runCampaign } from '../../dist/campaign/run-campaign.js';
import { loadProject } from '../../dist/project/load.js';
import { Project } from '../../dist/project/project.js';

const { only } = parseArgs({ options: { only: { type: 'string' } } }).values;
const file = 'bench.test.goal';
const prepare = (project) => {
  const { program, diagnostics } = project.prepare({ file });
  if (!program) throw new Error(diagnostics.map(({ message }) => message).join('\n'));
  return program;
};

/** Every sensor may stick. Processor time, since other work on the machine would blur the wall clock. */
async function checkpoints() {
  const pad = loadProject(fileURLToPath(new URL('../..', import.meta.url)));
  const canStick = ({ role, type, low, high }) =>
    role === 'sensor' && (type === 'D' || (low !== undefined && high !== undefined));
  const sensors = pad.plant('PAD').names.variables.filter(canStick);
  const project = pad.with({
    [file]: `USE (PAD); MAY FAIL ${sensors.map(({ name }) => `<${name}>`).join(', ')} TO ANY; PERFORM PROGRAM (COUNTDOWN);`,
  });
  const measure = async (checkpoints) => {
    const before = process.cpuUsage();
    const result = await runCampaign(project, prepare(project), { runs: sensors.length + 1, checkpoints });
    const { user, system } = process.cpuUsage(before);
    return { seconds: (user + system) / 1e6, result };
  };
  // The first also pays for warming up, which can only count against checkpoints.
  const [forked, fromZero] = [await measure(true), await measure(false)];
  const correct = JSON.stringify(forked.result) === JSON.stringify(fromZero.result);
  const ratio = fromZero.seconds / forked.seconds;
  const { runs, extraRuns } = forked.result;
  return {
    correct,
    met: ratio >= 1.5,
    runs,
    extraRuns,
    checkpoints: forked.seconds,
    fromZero: fromZero.seconds,
    ratio,
  };
}

function megabytesInUse() {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}

/** Megabytes in use after a full collection, in the midst of a sweep of 150 gauges that are each read 8 times. */
async function cells() {
  const gauges = Array.from({ length: 150 }, (_, index) => `G${index}`);
  const reads = gauges.map((name) => `VERIFY <${name}> < 90 ELSE SCRUB; WAIT 1 SEC;`).join('\n');
  const project = Project.fromFiles({
    'rack.model': `DATABANK RACK; :SYS RACK; :INIT C LEVEL /5/; ${gauges.map((name) => `:INIT C ${name} /0/;`).join('\n')}
      :BMOD; ${gauges.map((name) => `${name} = LEVEL;`).join('\n')} :SYSEND;`,
    [file]: `MAY FAIL <G*> TO 0 THRU 100; RUNS 1; ALWAYS <LEVEL> < 60; ${reads.repeat(8)}`,
  });
  const megabytes = { 100_000: undefined, 1_000_000: undefined };
  let decided = 0;
  const onCell = () => ++decided in megabytes && (megabytes[decided] = megabytesInUse());
  const { plan, passed } = await runCampaign(project, prepare(project), { sweep: true, onCell });
  const ratio = megabytes[1_000_000] / megabytes[100_000];
  return { correct: passed && plan.decided === plan.cells, met: ratio < 1.25, plan, megabytes, ratio };
}

/** The same, in the midst of one search that keeps finding things. */
async function memory() {
  const project = Project.fromFiles({
    'tank.model': `DATABANK TANK; :SYS TANK; :INIT D CMD /OFF/; :INIT C LEVEL /0/;
      :INIT D VALVE /OFF/; :INIT C LA /0/; :INIT C LB /0/;
      :DMOD; VALVE = CMD; :BMOD GAUGES; LA = LEVEL; LB = LEVEL;
      :CMOD FILL(0.5); CALL INTGRL(LEVEL, LFS(VALVE, 2, 0)); :SYSEND;`,
    [file]: `MAY FAIL <LA>, <LB> TO 0 THRU 100; MAY FAIL <VALVE> TO ANY FOR 1 SEC THRU 3 SEC; TOLERATE 2 FAULTS;
      ALWAYS <LEVEL> < 60; ON SCRUB TURN OFF <CMD>; TURN ON <CMD>;
      VERIFY <LA> > 50 OR <LB> > 50 WITHIN 40 SEC ELSE SCRUB; TURN OFF <CMD>; WAIT 5 SEC;`,
  });
  const megabytes = { 1000: undefined, 10_000: undefined, 100_000: undefined };
  const onProgress = ({ runs }) => {
    if (runs in megabytes) megabytes[runs] ??= megabytesInUse();
  };
  const { runs, findings } = await runCampaign(project, prepare(project), { runs: 100_000, onProgress });
  const ratio = megabytes[100_000] / megabytes[1000];
  return { correct: runs === 100_000 && findings.length > 0, met: ratio < 1.25, megabytes, ratio };
}

for (const [name, measure] of Object.entries({ memory, cells, checkpoints }).filter(
  ([name]) => (only ?? name) === name,
)) {
  const result = await measure();
  console.log(
    JSON.stringify({ name, ...result }, (_, value) => (typeof value === 'number' ? +value.toPrecision(3) : value)),
  );
  if (!result.correct || !result.met) process.exitCode = 1;
}
