// The record of a run has each state in which the plant settled, however soon the next command ended it.
import { expect, test } from 'vitest';
import { sweepBothWays } from './both-ways.ts';

const modelWith = (declarations, segments) => `DATABANK RIG; :SYS RIG;
:INIT C PRESSURE /10/; :INIT C GAUGE /0/; :INIT D TRIPPED /OFF/; ${declarations}
:BMOD; GAUGE = PRESSURE;
${segments}
:SYSEND;`;

test('the state between two commands of a DIRECT that the wind-down waited for', async () => {
  const model = modelWith(
    ':INIT D ARM /OFF/; :INIT D INHIBIT /OFF/; :INIT D HIGH /OFF/;',
    ':BMOD; HIGH = ARM & -INHIBIT & (GAUGE .GT. 15);\n:BMOD; DIF [HIGH] TRIPPED = ON;',
  );
  const body = `MAY FAIL <GAUGE> TO 20 FOR 8 SEC; ALWAYS <TRIPPED> IS OFF; FINALLY WAIT 20 SEC;
    CONCURRENTLY DIRECT (ARM) TEXT(Arm it) TO TURN ON <ARM> AND TURN ON <INHIBIT> WITHIN 9 SEC;`;
  expect((await sweepBothWays(body, { model })).sets).toEqual(['GAUGE']);
});

test('the state between the values of MAY VARY and the first statement', async () => {
  const model = modelWith(
    ':INIT C TRIM /1/; :INIT C ZERO /0/; :INIT C RATIO /0/;',
    ':BMOD; RATIO = 1 / (GAUGE - 20 + TRIM + ZERO);',
  );
  const body = `MAY FAIL <GAUGE> TO 20 AT 0 SEC; MAY VARY <TRIM> FROM 0 THRU 1;
    APPLY 5 TO <ZERO>; ALWAYS <TRIPPED> IS OFF; WAIT 5 SEC;`;
  expect((await sweepBothWays(body, { model })).sets).toEqual(['GAUGE']);
});
