import { runCampaign } from '../../harness/campaign/run-campaign.ts';
import { Project } from '../../harness/project/project.ts';
import { runProgram } from '../../harness/run/run.ts';
import { prepareGoal } from '../support/project.ts';

export const FILE = 'case.test.goal';

export const TANK = {
  'tank.model': `DATABANK TANK;
:SYS TANK;
:INIT D CMD /OFF/; :INIT D SPARE /OFF/; :INIT C LEVEL /0/; :INIT C RATE /2/;
:DMOD; VALVE = CMD;
:CMOD FILL(0.1); CALL INTGRL(LEVEL, LFS(VALVE, RATE, 0));
:BMOD GAUGES; LA = LEVEL; LB = LEVEL;
:SYSEND;`,
  'tank.csv': 'name,type,unit,states\nLA,C,GAL,\nLB,C,GAL,\nVALVE,D,,OPEN/CLOSED\n',
  'fill.goal': `BEGIN PROGRAM (FILL);
[HAZ-1] ALWAYS <LEVEL> < 60;
ON SCRUB TURN OFF <CMD>;
WAIT 10 SEC;
TURN ON <CMD>;
[SEQ-1] VERIFY <LA> > 50 GAL OR <LB> > 50 GAL WITHIN 40 SEC ELSE SCRUB TEXT(SLOW);
TURN OFF <CMD>;
WAIT 20 SEC;
END PROGRAM;`,
};

export const tank = Project.fromFiles(TANK);

/** A campaign with this header, by default of the fill. */
export function prepareCampaign(header, { body = 'PERFORM PROGRAM (FILL);', on = tank } = {}) {
  const project = on.with({ [FILE]: `BEGIN PROGRAM (CASE);\n${header}\n${body}\nEND PROGRAM;` });
  return { project, prepared: prepareGoal(project, undefined, { file: FILE }).program };
}

export async function campaign(header, options = {}) {
  const { project, prepared } = prepareCampaign(header, options);
  const result = await runCampaign(project, prepared, options);
  const replay = (text, sources = project) =>
    runProgram(prepareGoal(sources, text, { file: 'any/where.test.goal' }).program);
  return { ...result, project, replay };
}

export const namesOf = ({ findings }) =>
  findings
    .map(({ faults }) =>
      faults
        .map(({ name }) => name)
        .sort()
        .join('+'),
    )
    .sort();
