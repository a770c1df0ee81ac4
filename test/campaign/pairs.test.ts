// The plan's run for each pair of modes must have both failures really in force.
import { expect, test } from 'vitest';
import { Project } from '../../harness/project/project.ts';
import { campaign, namesOf } from './support.ts';

/** Shut lines with three valves in series, of which line 1 has only two. */
function lines(count) {
  const all = Array.from({ length: count }, (_, line) => {
    const valves = (line === 1 ? ['A', 'B'] : ['A', 'B', 'C']).map((letter) => `V${line}:${letter}`);
    return `${valves.map((valve) => `${valve} = CMD;`).join(' ')} FLOW${line} = ${valves.join(' & ')} & SUPPLY;`;
  });
  const names = new Set(all.join().match(/V\d+:.|FLOW\d+/g));
  const on = Project.fromFiles({
    'lines.csv': `name,type\n${[...names].map((name) => `${name},D\n`).join('')}`,
    'lines.model': `DATABANK LINES; :SYS S; :INIT D CMD /OFF/; :INIT D SUPPLY /ON/; :DMOD; ${all.join('\n')} :SYSEND;`,
  });
  return { on, body: `${all.map((_, line) => `ALWAYS <FLOW${line}> IS OFF;`).join(' ')} WAIT 1 SEC;`, sweep: true };
}

test.each([
  [3, 28, 28],
  [25, 2701, 73],
])('of %i lines, the plan alone finds the one with two valves', async (count, pairs, inAllStates) => {
  const cells = [];
  const onCell = ({ scenario }, { verdict }) => scenario.faults.length === 2 && cells.push(verdict);
  const result = await campaign('MAY FAIL <V*> TO ANY; TOLERATE 2 FAULTS; RUNS 1;', { ...lines(count), onCell });
  expect(namesOf(result)).toEqual(['V1:A+V1:B']);
  expect([cells.length, cells.filter((verdict) => verdict === 'hazard').length]).toEqual([pairs + 3 * inAllStates, 1]);
});

const AFTER_AN_HOUR = 'TURN OFF <SUPPLY>; WAIT 1 HR;';
const PRESSURISE = 'WAIT 1 SEC; TURN ON <SUPPLY>; WAIT 10 SEC; TURN OFF <SUPPLY>; WAIT 1 MIN;';

test.each([
  ['after a check that would notice them', 'TO ANY', 'VERIFY <V1:A> IS OFF AND <V1:B> IS OFF ELSE SCRUB;'],
  ['frozen while they are open', '', 'TURN ON <CMD>; WAIT 10 SEC; TURN OFF <CMD>;'],
  ['briefly, while the supply is on', 'TO ON FOR 1 SEC', ''],
])('the plan alone tries two valves in series %s', async (_, how, steps) => {
  const body = `ALWAYS <FLOW1> IS OFF; ${AFTER_AN_HOUR} ${steps} ${PRESSURISE}`;
  const hazards = [];
  const onCell = ({ scenario }, { verdict }) => verdict === 'hazard' && hazards.push(scenario.faults.length);
  await campaign(`MAY FAIL <V1:A>, <V1:B> ${how}; TOLERATE 2 FAULTS; RUNS 1;`, { ...lines(2), body, onCell });
  expect([...new Set(hazards)]).toEqual([2]);
});

test('a backup is failed at the commands that follow the contingency which selects it', async () => {
  const on = Project.fromFiles({
    'rig.model': `DATABANK RIG; :SYS S; :INIT D READY /ON/; :INIT D SELECT /OFF/; :INIT D RUN /OFF/;
      :INIT D DOOR /OFF/; :INIT D BACKUP /OFF/; :INIT D SPILL /OFF/;
      :DMOD; BACKUP = RUN & SELECT; :DMOD; SPILL = DOOR & BACKUP; :SYSEND;`,
  });
  const body = `ALWAYS <SPILL> IS OFF; WAIT 1 MIN; VERIFY <READY> IS ON ELSE TURN ON <SELECT>; WAIT 30 SEC;
    TURN ON <RUN>; WAIT 10 SEC; TURN OFF <RUN>; WAIT 5 SEC; TURN ON <DOOR>; WAIT 10 SEC;`;
  const header = 'MAY FAIL <READY> TO OFF; MAY FAIL <BACKUP>; TOLERATE 2 FAULTS; RUNS 1;';
  const verdicts = new Set();
  await campaign(header, { on, body, sweep: true, onCell: (_, { verdict }) => verdicts.add(verdict) });
  expect([...verdicts].sort()).toEqual(['go', 'hazard']);
});

test('two numbers are tried at both ends of their ranges', async () => {
  const on = Project.fromFiles({
    'sum.model': 'DATABANK SUM; :SYS S; :INIT C A /0/; :INIT C B /0/; :INIT C GAP /0/; :BMOD; GAP = A - B; :SYSEND;',
  });
  const cells = [];
  const onCell = ({ scenario: { faults } }, { verdict }) =>
    faults.length === 2 && cells.push(`${faults.map(({ amount }) => amount)} ${verdict}`);
  const header = 'MAY FAIL <A>, <B> BY -1 THRU 1; TOLERATE 2 FAULTS; RUNS 1;';
  await campaign(header, { on, body: 'ALWAYS SEEN <GAP> < 1.5; WAIT 1 SEC;', sweep: true, onCell });
  expect(cells.sort()).toEqual(['-1,-1 go', '-1,1 go', '1,-1 hazard', '1,1 go']);
});
