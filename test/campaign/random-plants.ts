// Small random plants and procedures, short enough to try every failure in every cycle.
import fc from 'fast-check';

export const CYCLE = 0.5;
export const DISCRETES = ['MAIN', 'BLOCK', 'DRAIN', 'SHUT', 'HIGH', 'ARMED'];

const seconds = (most) => fc.integer({ min: 1, max: most / CYCLE }).map((cycles) => cycles * CYCLE);
const text = (parts, ...values) =>
  fc.tuple(...values).map((drawn) => parts.reduce((all, part, index) => all + drawn[index - 1] + part));
const maybe = (arbitrary) => fc.oneof(fc.constant(''), arbitrary);
const gauge = fc.constantFrom('<LA>', '<LB>', '<VOTED>');

/** A tank with two valves in series, a drain, three gauges with a voter, a level switch and a latch. */
const model = text`DATABANK RIG;
:SYS RIG;
:INIT D MAINCMD /OFF/; :INIT D BLOCKCMD /OFF/; :INIT D DRAINCMD /OFF/; :INIT C LEVEL /0/; :INIT C HOURS /0/;
:INIT D MAIN /OFF/; :INIT D BLOCK /OFF/; :INIT D DRAIN /OFF/; :INIT D SHUT /ON/; :INIT D HIGH /OFF/; :INIT D ARMED /OFF/;
:INIT C LA /0/; :INIT C LB /0/; :INIT C LC /0/; :INIT C VOTED /0/;
:DMOD VALVES;
  MAIN(${seconds(2)}, ${seconds(2)}) = MAINCMD;
  BLOCK(${seconds(1)}, ${seconds(2)}) = BLOCKCMD ${maybe(fc.constant('& -HIGH'))};
  DRAIN = DRAINCMD;
  SHUT(${seconds(1)}, 0) = -MAIN;
  ARMED = MAINCMD ${maybe(fc.constant('+ (ARMED & -DRAINCMD)'))};
:CMOD FILL(0.5);
  CALL INTGRL(LEVEL, LFS(MAIN & BLOCK, 1, 0) - LFS(DRAIN, 2, 0), LOW=0);
  CALL INTGRL(HOURS, LFS(MAIN, 1, 0));
:BMOD GAUGES;
  LA = LEVEL; LB = LEVEL; LC = LEVEL;
:BMOD VOTER;
  VOTED = MAX(MIN(LA, LB), MIN(MAX(LA, LB), LC));
:BMOD SWITCH;
  HIGH = ${fc.constantFrom('LEVEL', 'LEVEL', 'LC', 'VOTED')} .GT. ${fc.integer({ min: 7, max: 10 })};
:SYSEND;`;

const shutOff = fc.constantFrom('<MAINCMD>, <BLOCKCMD>', '<MAINCMD>, <BLOCKCMD>', '<MAINCMD>', '<BLOCKCMD>');

const procedure = text`DECLARE NUMBER (START) = 0; DECLARE STATE (WAS SHUT) = OFF;
ALWAYS <LEVEL> < ${fc.integer({ min: 11, max: 15 })};
${maybe(text`ALWAYS <LEVEL> < 1 OR <DRAINCMD> IS ON OR <MAINCMD> IS ON WITHIN ${fc.integer({ min: 12, max: 20 })} SEC;`)}
ON SCRUB BEGIN SEQUENCE; TURN OFF ${shutOff}; ${maybe(fc.constant('TURN ON <DRAINCMD>;'))} END SEQUENCE;
WAIT ${seconds(3)} SEC;
READ <SHUT>, ${gauge} AND SAVE AS (WAS SHUT), (START);
${maybe(fc.constant('VERIFY <SHUT> IS ON WITHIN 2 SEC ELSE SCRUB TEXT(Open);'))}
${maybe(text`WHENEVER ${fc.oneof(text`${gauge} > 9`, fc.constant('<HIGH> IS ON'))} FOR ${seconds(2)} SEC, SCRUB TEXT(High);`)}
${maybe(text`EVERY ${seconds(3)} SEC CONCURRENTLY IF <LA> - <LB> > 3, SCRUB TEXT(Split);`)}
WAIT ${seconds(2)} SEC;
TURN ON <MAINCMD>, <BLOCKCMD>;
${maybe(text`VERIFY <ARMED> IS ON WITHIN 1 SEC ELSE ${fc.constantFrom('SCRUB TEXT(Dead)', 'WAIT 9 SEC', 'WAIT 2 SEC')};`)}
VERIFY ${fc.oneof(text`${gauge} - (START) >= 5`, fc.constant('<HIGH> IS ON'))} WITHIN ${fc.integer({ min: 11, max: 17 })} SEC ELSE SCRUB TEXT(Slow);
IF (WAS SHUT) IS OFF, WAIT ${fc.integer({ min: 3, max: 12 })} SEC;
TURN OFF ${shutOff};
${maybe(text`VERIFY <SHUT> IS ON WITHIN 4 SEC ELSE SCRUB TEXT(Leak);`)}
WAIT ${seconds(3)} SEC;
TURN ON <DRAINCMD>;
WAIT ${seconds(3)} SEC;`;

/** Several polls that scrub at one time, and a safing that takes a while and reads some of the gauges. */
const slowSafing = text`ON SCRUB BEGIN SEQUENCE; WAIT ${seconds(2)} SEC; TURN ON <DRAINCMD>;
  VERIFY ${fc.oneof(text`${gauge} < 0.5`, fc.constant('<HIGH> IS OFF'))} WITHIN ${seconds(8)} SEC
    ELSE ${fc.constantFrom('PRINT TEXT(Wet)', 'TURN ON <MAINCMD>', 'SCRUB TEXT(Wet)')};
  ${maybe(fc.constant('IF <SHUT> IS OFF, TURN OFF <DRAINCMD> AND WAIT 3 SEC;'))} WAIT 1 SEC; END SEQUENCE;
${maybe(text`FINALLY VERIFY ${fc.constantFrom('<LEVEL>', '<LC>')} < 9 WITHIN 2 SEC;`)}
CONCURRENTLY BEGIN SEQUENCE; WAIT ${fc.integer({ min: 6, max: 9 })} SEC;
  VERIFY <LA> < 15 ELSE SCRUB TEXT(A); VERIFY <LB> < 15 ELSE SCRUB TEXT(B); VERIFY <LC> < 15 ELSE SCRUB TEXT(C);
END SEQUENCE;`;

/** Draws the files of `count` projects. Each has the campaign `CASE`, with this header. */
export function randomPlants(header, count, seed, { safesSlowly = false } = {}) {
  const withSafing = fc.tuple(procedure, slowSafing).map(([body, safing]) => body.replace('ON SCRUB', `${safing}\n$&`));
  const arbitrary = fc.record({ model, procedure: safesSlowly ? withSafing : procedure });
  return fc.sample(fc.noBias(arbitrary), { seed, numRuns: count }).map(({ model, procedure }) => ({
    'rig.model': model,
    'case.test.goal': `BEGIN PROGRAM (CASE); CYCLE ${CYCLE} SEC; AFTERMATH 1 MIN; RUNS 1;\n${header}\n${procedure}\nEND PROGRAM;`,
  }));
}
