// Sweeps a campaign with pruning and without, and expects the same of each cell and of the whole.
import { expect } from 'vitest';
import { runCampaign } from '../../harness/campaign/run-campaign.ts';
import { Project } from '../../harness/project/project.ts';
import { prepareGoal } from '../support/project.ts';
import { FILE } from './support.ts';

export const MODEL = `DATABANK RIG;
:SYS RIG;
:INIT D VENTCMD /OFF/; :INIT D VENT /OFF/; :INIT C PRESSURE /10/;
:INIT C A /0/; :INIT C B /0/; :INIT C C /0/; :INIT C TWICE /0/;
:DMOD VALVE;
  VENT = VENTCMD;
:CMOD TANK(0.5);
  CALL INTGRL(PRESSURE, LFS(VENT, -2, 0), LOW=0);
:BMOD GAUGES;
  A = PRESSURE; B = PRESSURE; C = PRESSURE;
:BMOD SCALING;
  TWICE = 2 * C;
:SYSEND;`;

async function sweep(pruning, program, files) {
  const project = Project.fromFiles({ ...files, [FILE]: program });
  const cells = new Map();
  const onCell = ({ scenario, isSimulated }, { verdict, location, passed, scrub, time }) =>
    cells.set(JSON.stringify(scenario), { ending: [verdict, location, passed, scrub, time], isSimulated, scenario });
  const prepared = prepareGoal(project, undefined, { file: FILE }).program;
  const result = await runCampaign(project, prepared, { sweep: true, pruning, onCell });
  return { ...result, cells, sets: result.cutSets.flatMap(({ sets }) => sets.map((set) => set.join(' '))).sort() };
}

/** Gives the result of the pruned sweep. */
export async function sweepBothWays(body, { model = MODEL, subroutines = '', files = {} } = {}) {
  const program = `BEGIN PROGRAM (CASE); CYCLE 0.5 SEC; RUNS 1; ${body} END PROGRAM; ${subroutines}`;
  const plant = { ...files, 'rig.model': model };
  const [pruned, plain] = [await sweep(true, program, plant), await sweep(false, program, plant)];
  const endingsOf = ({ cells }) => Object.fromEntries([...cells].map(([cell, { ending }]) => [cell, ending]));
  const summaryOf = ({ sets, passed, diagnostics, coverage }) => [sets, passed, diagnostics, coverage.proven];
  expect(endingsOf(pruned)).toEqual(endingsOf(plain));
  expect(summaryOf(pruned)).toEqual(summaryOf(plain));
  return pruned;
}
