import { campaign } from '../campaign/support.ts';
import { projectOf } from '../support/project.ts';

export const on = projectOf({
  'tank.model': `DATABANK TANK;
:SYS TANK;
:INIT D PUMP /OFF/; :INIT D SPARE /OFF/; :INIT C LEVEL /0/;
:SUBSYS NOISY_TRIPLEX AS LT(LEVEL, -10, 100, 0.5);
:CMOD; CALL INTGRL(LEVEL, LFS(PUMP, 2, 0));
:SYSEND;`,
});
export const fill = (gauge, limit) =>
  `AFTERMATH 1 SEC; ALWAYS <LEVEL> < ${limit}; TURN ON <PUMP>; WAIT 20 SEC OR UNTIL <${gauge}> > 10; TURN OFF <PUMP>;`;

/** Sweeps a campaign, and gives the ending of each cell and the number of runs. */
export async function sweep(header, body, pruning) {
  const cells = new Map();
  const onCell = ({ scenario }, { verdict, time, path }) => cells.set(JSON.stringify(scenario), [verdict, time, path]);
  const { plan } = await campaign(`${header} RUNS 1;`, { on, body, sweep: true, pruning, onCell });
  return { cells, runs: plan.simulated };
}
