// Falsification: a lead car's throttle and brake are 20 steps of 5 s each, so a run has 40 numbers, and four cars follow
// by simple rules. Each "defect" is a requirement that only a small part of that space violates.
const steps = Array.from({ length: 20 }, (_, i) => i + 1);
const followers = [2, 3, 4, 5];
const inputs = (name) => steps.map((step) => `${name}${step}`);
const pick = (name) =>
  inputs(name).reduceRight((rest, input, i) => `LFS(CLOCK .LT. ${5 * (i + 1)}, ${input}, ${rest})`, '0');

export const files = {
  'convoy.model': `DATABANK CONVOY;
:SYS CONVOY;
${[...inputs('GAS'), ...inputs('BRAKE'), 'CLOCK', 'V1', 'A1', 'WEAR', 'SWAY', 'SWING'].map((name) => `:INIT C ${name} /0/;`).join('\n')}
${followers.map((car) => `:INIT C V${car} /0/; :INIT C A${car} /0/; :INIT C GAP${car} /12/;`).join('\n')}
:CMOD DRIVE(0.05);
  XXGAS = ${pick('GAS')};
  XXBRAKE = ${pick('BRAKE')};
  A1 = 1.2 * XXGAS - V1 * (0.02 + 0.35 * XXBRAKE);
${followers.map((car) => `  A${car} = CLAMP(0.12 * (GAP${car} - 12 - 0.5 * V${car}) + 0.42 * (V${car - 1} - V${car}), -2.5, 1.4);`).join('\n')}
${followers.map((car) => `  CALL INTGRL(GAP${car}, V${car - 1} - V${car});`).join('\n')}
${[1, ...followers].map((car) => `  CALL INTGRL(V${car}, A${car});`).join('\n')}
  CALL INTGRL(SWING, A1 - 0.16 * SWAY - 0.03 * SWING);
  CALL INTGRL(SWAY, SWING);
  CALL INTGRL(WEAR, LFS((V1 .GT. 9) & (V1 .LT. 12), 1, 0));
  CALL INTGRL(CLOCK, 1);
:SYSEND;`,
  'rules.goal': `BEGIN PROGRAM (RULES);
ALWAYS <V1> < 70; $ rule $
WAIT 100 SEC;
END PROGRAM;`,
  'campaign.test.goal': `BEGIN PROGRAM (NO DRIVER BREAKS THE RULES);
MAY FAIL ${[...inputs('GAS'), ...inputs('BRAKE')].map((name) => `<${name}>`).join(', ')} TO 0 THRU 1 AT 0 SEC;
TOLERATE 40 FAULTS;
AFTERMATH 0 SEC; $ The rules are for the 100 seconds of the drive. $
PERFORM PROGRAM (RULES);
END PROGRAM;`,
};

const rule = (text) => ({ from: 'ALWAYS <V1> < 70; $ rule $', to: `ALWAYS ${text};` });

export const edited = 'rules.goal';
export const defects = {
  flatOut: rule('<V1> < 51.5'),
  pileUp: rule('<GAP2> > -15'),
  resonance: rule('<SWAY> < 90'),
  heldInABand: rule('<WEAR> < 85'),
  neverCatchesUp: rule('<GAP5> IS NOT BETWEEN 17 AND 19 WITHIN 55 SEC'),
};
