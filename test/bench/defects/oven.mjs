// A curing oven that tolerates any two of its failures, and small edits that each break it.
const cells = Array.from({ length: 24 }, (_, i) => `SMOKE${i + 1}`);
const spares = Array.from({ length: 22 }, (_, i) => `LOGGER${i + 1}`);
const list = (names) => names.map((name) => `<${name}>`).join(', ');
const init = (type, names, value) => names.map((name) => `:INIT ${type} ${name} /${value}/;`).join('\n');

export const files = {
  'oven.model': `DATABANK OVEN;
:SYS OVEN;
${init('D', [...cells, ...'K1CMD K2CMD K3CMD K1 K2 K3 LIVE AMPS LOCKCMD LOCKED FANCMD FAN'.split(' ')], 'OFF')}
${init('C', [...spares, 'TEMP', 'T1', 'T2', 'T3'], 20)}
${init('C', ['HEAT', 'FUMES', 'GASSING'], 0)}
:INIT D CTRLPWR /ON/;
:INIT C LOAD /120/;
:INIT C SCALE /120/;
:DMOD CONTACTORS;
  K1(0.1, 0.1) = K1CMD;
  K2(0.1, 0.1) = K2CMD;
  K3(0.1, 0.1) = K3CMD;
  LIVE = K1 & K2 & K3;
  AMPS = LIVE;
  LOCKED = LOCKCMD & CTRLPWR + LOCKED;
  FAN(3, 3) = FANCMD;
:CMOD CHAMBER(0.25);
  HEAT = LFS(LIVE, 0.5, 0);
  CALL INTGRL(TEMP, HEAT);
:BMOD PROBES;
  T1 = TEMP; T2 = TEMP; T3 = TEMP;
  SCALE = LOAD;
:SYSEND;`,
  'cure.goal': `BEGIN PROGRAM (CURE);
DECLARE NUMBER (WEIGHT);
ON SCRUB BEGIN SEQUENCE;
  TURN OFF <K1CMD>;
  WAIT 1 SEC;
  TURN OFF <K2CMD>, <K3CMD>; $ backup $
END SEQUENCE;
${cells.map((name) => `WHENEVER <${name}> IS ON FOR 2 SEC, SCRUB TEXT(${name});`).join('\n')}
WAIT 58.7 SEC;
READ <SCALE> AND SAVE AS (WEIGHT);
IF (WEIGHT) > 480, SCRUB TEXT(OVERLOAD);
IF (WEIGHT) <= 215, TURN ON <FANCMD>;
IF (WEIGHT) > 215, TURN ON <FANCMD> AND WAIT 30 SEC;
WAIT 33.35 SEC;
TURN ON <LOCKCMD> FOR 0.1 SEC;
VERIFY <LOCKED> IS ON WITHIN 1 SEC ELSE SCRUB TEXT(DOOR);
WAIT 12 SEC;
TURN ON <K1CMD>, <K2CMD>, <K3CMD>;
WAIT 8 MIN OR UNTIL <T1> >= 180 OR <T2> >= 180 OR <T3> >= 180;
TURN OFF <K1CMD>, <K2CMD>, <K3CMD>; $ soak $
WAIT 4 MIN;
END PROGRAM;`,
  'campaign.test.goal': `BEGIN PROGRAM (CURE SURVIVES TWO FAULTS);
MAY FAIL <T1>, <T2>, <T3> DRIFTING -0.2 THRU 0.2;
MAY FAIL <T1>, <T2>, <T3>;
MAY FAIL <SCALE> BY -120 THRU 500;
MAY FAIL <K1>, <K2>, <K3>, <AMPS> TO ANY;
MAY FAIL <CTRLPWR> TO OFF FOR 0.05 SEC THRU 0.15 SEC;
MAY FAIL ${list(cells)} TO ON FOR 1 SEC THRU 10 SEC;
MAY FAIL ${list(spares)} TO -50 THRU 400;
MAY FAIL <LOAD> TO 0 THRU 200;
MAY FAIL <LOCKED> TO ON;
TOLERATE 2 FAULTS;
ALWAYS <TEMP> < 195;
ALWAYS <LIVE> IS OFF OR SEEN <LOCKED> IS ON;
ALWAYS <LIVE> IS OFF OR <FAN> IS ON;
FINALLY VERIFY <LIVE> IS OFF WITHIN 2 SEC;
PERFORM PROGRAM (CURE);
END PROGRAM;`,
};

export const edited = 'cure.goal';
export const defects = {
  oneSensor: { faults: 1, from: ' OR <T2> >= 180 OR <T3> >= 180', to: '' },
  commonCause: { faults: 2, from: ' OR <T3> >= 180', to: '' },
  narrowWindow: { faults: 1, from: 'VERIFY <LOCKED> IS ON WITHIN 1 SEC ELSE SCRUB TEXT(DOOR);', to: '' },
  narrowBand: { faults: 1, from: '<= 215,', to: '<= 214,' },
  maskedFailure: {
    faults: 2,
    from: ', <K2CMD>, <K3CMD>; $ soak $',
    to: '; WAIT 1 SEC; IF <AMPS> IS ON, SCRUB TEXT(WELDED);',
  },
  weakSafing: { faults: 2, from: 'TURN OFF <K2CMD>, <K3CMD>; $ backup $', to: '' },
};
