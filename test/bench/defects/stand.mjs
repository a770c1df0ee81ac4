// An engine test stand that tolerates any two of its failures, and small edits that each break it.
const taps = Array.from({ length: 34 }, (_, i) => `TAP${i + 1}`);
const list = (names) => names.map((name) => `<${name}>`).join(', ');
const init = (type, names, value) => names.map((name) => `:INIT ${type} ${name} /${value}/;`).join('\n');

export const files = {
  'stand.csv': 'name,type,role\nFIRING,D,physical\n',
  'stand.model': `DATABANK STAND;
:SYS STAND;
${init('D', 'PRESSCMD ISOCMD REGCMD PRESS ISO REG PRESSSW PURGECMD SPUN KICK PURGING PURGED FIRECMD FIRING'.split(' '), 'OFF')}
${init('C', 'RATE TANK PA PB PC COUNTS'.split(' '), 0)}
${init('C', taps, 15)}
:INIT D AIR /ON/;
:INIT C OILTEMP /31/;
:DMOD VALVES;
  PRESS(1, 1) = PRESSCMD;
  ISO(1.5, 1.5) = ISOCMD;
  REG(0.5, 0.5) = REGCMD;
  PRESSSW = PRESS;
  SPUN(17.35, 0) = PURGECMD;
  KICK(0.15, 0) = SPUN;
  PURGING = SPUN & -KICK & AIR + PURGING;
  PURGED(30, 0) = PURGING;
  FIRING(0.2, 0.2) = FIRECMD;
:CMOD GAS(0.1);
  RATE = LFS(PRESS & ISO & REG, 2, 0);
  CALL INTGRL(TANK, RATE);
:BMOD GAUGES;
  PA = TANK; PB = TANK; PC = TANK;
  COUNTS = 40 * SQRT(OILTEMP + 50);
:SYSEND;`,
  'fire.goal': `BEGIN PROGRAM (FIRE);
ON SCRUB TURN OFF <PRESSCMD>, <ISOCMD>, <REGCMD>, <FIRECMD>;
${taps.map((name) => `WHENEVER <${name}> IS NOT BETWEEN 5 AND 60 FOR 0.5 SEC, SCRUB TEXT(${name});`).join('\n')}
WAIT 96.3 SEC;
TURN ON <PRESSCMD>, <ISOCMD>, <REGCMD>;
VERIFY <PRESSSW> IS ON WITHIN 3 SEC ELSE SCRUB TEXT(NO PRESSURANT);
VERIFY AT LEAST 1 OF (<PA> >= 400, <PB> >= 400, <PC> >= 400) WITHIN 6 MIN ELSE SCRUB TEXT(SLOW);
TURN OFF <PRESSCMD>, <ISOCMD>, <REGCMD>; $ lockup $
WAIT 41 SEC;
PERFORM PROGRAM (READY) WITH 310;
WAIT 20 SEC;
TURN ON <FIRECMD> FOR 5 SEC;
WAIT 30 SEC;
END PROGRAM;
BEGIN SUBROUTINE (READY) WITH (COLD);
IF <COUNTS> < (COLD), SCRUB TEXT(COLD OIL);
IF <COUNTS> >= (COLD), PERFORM PROGRAM (PURGE);
END SUBROUTINE;
BEGIN SUBROUTINE (PURGE);
TURN ON <PURGECMD>;
WAIT 50 SEC;
VERIFY <PURGING> IS ON ELSE SCRUB TEXT(NO PURGE);
END SUBROUTINE;`,
  'campaign.test.goal': `BEGIN PROGRAM (FIRE SURVIVES TWO FAULTS);
MAY FAIL ${list(taps)} TO 0 THRU 100;
MAY FAIL <PA>, <PB>, <PC> TO 0 THRU 600;
MAY FAIL <PA>, <PB>, <PC> BY -60 THRU 60;
MAY FAIL <OILTEMP> TO -40 THRU 120;
MAY FAIL <PRESS>, <ISO>, <REG>, <PRESSSW> TO ANY;
MAY FAIL <AIR> TO OFF FOR 0.05 SEC THRU 0.3 SEC;
MAY FAIL <FIRING> TO OFF;
MAY FAIL <SPUN> TO OFF AT 0 SEC THRU 60 SEC FOR 1 SEC THRU 9 SEC;
TOLERATE 2 FAULTS;
ALWAYS <TANK> < 440;
ALWAYS <FIRING> IS OFF OR <PURGED> IS ON;
FINALLY VERIFY <RATE> = 0 WITHIN 5 SEC;
PERFORM PROGRAM (FIRE);
END PROGRAM;`,
};

export const edited = 'fire.goal';
export const defects = {
  oneSensor: { faults: 1, from: 'AT LEAST 1 OF (<PA> >= 400, <PB> >= 400, <PC> >= 400)', to: '<PB> >= 400' },
  commonCause: { faults: 2, from: 'AT LEAST 1 OF', to: 'AT LEAST 2 OF' },
  // The window opens by the plant's own timer, when the procedure does nothing.
  narrowWindow: { faults: 1, from: 'VERIFY <PURGING> IS ON ELSE SCRUB TEXT(NO PURGE);', to: '' },
  // The band is in the counts of a converter, not in the failed variable's unit.
  narrowBand: { faults: 1, from: '>= (COLD),', to: '>= (COLD) + 1,' },
  maskedFailure: {
    faults: 2,
    from: ', <ISOCMD>, <REGCMD>; $ lockup $',
    to: '; VERIFY <PRESSSW> IS OFF WITHIN 3 SEC ELSE SCRUB TEXT(STUCK);',
  },
  weakSafing: {
    faults: 2,
    from: 'ON SCRUB TURN OFF <PRESSCMD>, <ISOCMD>, <REGCMD>,',
    to: 'ON SCRUB TURN OFF <ISOCMD>,',
  },
};
