import { TANK } from '../../support/tank.ts';

/** A campaign with findings: the fill trusts one gauge. */
export const CAMPAIGN = {
  ...TANK,
  'procedures/fill.test.goal': `BEGIN PROGRAM (FILL SURVIVES);
MAY FAIL <GAUGE> TO 0 GAL THRU 100 GAL;
MAY FAIL <VALVE> TO ANY;
TOLERATE 2 FAULTS;
  ALWAYS <LEVEL> < 58 GAL;
  PERFORM PROGRAM (FILL);
  WAIT 10 SEC;
END PROGRAM;
`,
};

export const FILE = 'procedures/fill.test.goal';
export const SETTINGS = { file: FILE, program: 'FILL SURVIVES' };

/** Its fault-free run would take days. */
export const ENDLESS = {
  ...TANK,
  [FILE]: `BEGIN PROGRAM (FILL SURVIVES);
TIME LIMIT 2000 HRS;
MAY FAIL <GAUGE> TO 0 GAL;
  TURN ON <FILL>;
  EVERY 0.05 SEC CONCURRENTLY VERIFY <LEVEL> >= 0 GAL;
  WAIT 1900 HRS;
END PROGRAM;
`,
};
