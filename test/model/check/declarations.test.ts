import { describe, expect, it } from 'vitest';
import { listPlants } from '../../../harness/model/check/check.ts';
import { check, diagnoses, filesOf, plantOf, sourcesOf, variableOf } from './support.ts';

const withBank = (csv: string, model = '') => ({ ...filesOf(model), 'b.csv': csv });
const system = (name: string, body = '', databank = 'B') => `DATABANK ${databank}; :SYS ${name}; ${body} :SYSEND;`;

describe('a plant', () => {
  it('is all the systems that name its databank, in one name space', () => {
    const plant = plantOf({
      'a.model': system('ONE', ':INIT C X /1/;'),
      'b.model': system('TWO', ':INIT C Y /2/; :BMOD; Y = X;'),
      'c.model': system('ONE', ':INIT D X /ON/; :BMOD; X = NONSENSE;', 'OTHER'),
    });
    expect(plant.variables.map(({ name }) => name)).toEqual(['X', 'Y']);
  });

  it('is not a databank whose files hold only templates', () => {
    const files = { 'z.model': system('S', '', 'Z'), 'l.model': system('T()', '', 'LIB'), 'a.model': system('S') };
    expect(listPlants(sourcesOf(files).models)).toEqual(['B', 'Z']);
  });

  it('has a cycle of 50 ms unless a file states one', () => {
    expect(plantOf('').cycle).toBe(0.05);
    expect(plantOf({ 'a.model': system('A'), 'b.model': system('C', '', 'B (0.005)') }).cycle).toBe(0.005);
  });

  it('gives its names even when it has errors', () => {
    const { plant, names } = check(':BMOD; X = NONSENSE;');
    expect(plant).toBeUndefined();
    expect(names.variables[names.ids.get('X')]).toMatchObject({ name: 'X', type: 'C', computed: true });
  });

  diagnoses([
    [
      'has systems whose names differ',
      { 'a.model': system('S'), 'b.model': system('S') },
      'b.model:1 duplicate-model-name',
      'a.model:1',
    ],
    [
      'has files that agree on the cycle',
      { 'a.model': system('A', '', 'B (0.1)'), 'b.model': system('C', '', 'B (0.2)') },
      'b.model:1 cycle-conflict',
    ],
    ['has a cycle of at most 1 s', { 'p.model': system('A', '', 'B (50)') }, '1 cycle-range', '0.05'],
    ['has a cycle of at least 5 ms', { 'p.model': system('A', '', 'B (0.004)') }, '1 cycle-range'],
    ['does not run with a syntax error', ':BMOD; X = ;', '1 syntax'],
    [
      'does not run beside a file that lost its DATABANK',
      { 'p.model': system('S'), 'q.model': ':SYS T; :SYSEND;' },
      'q.model:1 syntax',
    ],
    ['says nothing of a name whose declaration did not parse', ':INIT C LEVEL 5;\n:BMOD; X = LEVEL;', '1 syntax'],
    [
      'still finds an undeclared name beside a statement that did not parse',
      ':BMOD;\nX = ;\nY = LEVEL;',
      '2 syntax, 3 undeclared-name',
    ],
  ]);
});

describe('a variable', () => {
  it.each([
    ['takes a unit', ':INIT C V /-2.5E-1/ gal/min;', { type: 'C', initial: -0.25, initialized: true, unit: 'GAL/MIN' }],
    ['takes states, the ON word first', ':INIT D V /open/ open/closed;', { initial: 1, states: ['OPEN', 'CLOSED'] }],
    ['takes 1 for ON', ':INIT D V /1/;', { type: 'D', initial: 1 }],
    ['may be declared twice alike', ':INIT D V /ON/; :INIT D V /1/;', { initial: 1 }],
    ['takes a state word from a later declaration', ':INIT D V /UP/; :INIT D V /ON/ UP/DOWN;', { initial: 1 }],
    ['is 0 by default', withBank('name,type\nV,C'), { initial: 0, initialized: false }],
    [
      'is declared by the databank file and :INIT together',
      withBank(
        'type,name,unit,low,high,alarm low,alarm high,role,console\nC,v,V,0,40,29,31,sensor,C3',
        ':INIT C V /30/ VOLTS;',
      ),
      {
        initial: 30,
        unit: 'V',
        low: 0,
        high: 40,
        alarmLow: 29,
        alarmHigh: 31,
        role: 'sensor',
        console: 'C3',
        declaredAt: { file: 'b.csv', line: 2 },
      },
    ],
    ['may have the name of a function', ':INIT C V /0/; :INIT C MAX /1/; :BMOD; V = MAX(MAX, 2);', { computed: true }],
    [
      'is not computed if nothing assigns it',
      ':INIT C V /0/; :BMOD; X = V;',
      { computed: false, integrated: false, selfReading: false },
    ],
    ['is computed by a PROP tap', ':INIT C V /0/; :BMOD; PROP(X, 1, V, 1);', { computed: true, integrated: false }],
    ['is integrated by INTGRL', ':INIT C V /0/; :CMOD; INTGRL(V, 1);', { computed: true, integrated: true }],
    ['is integrated by UPDATE', ':INIT C V /0/; :CMOD; UPDATE(V, X, 0);', { computed: true, integrated: true }],
    ['reads itself', ':INIT C V /0/; :BMOD; DIF [A] V = V + 1;', { selfReading: true }],
    ['reads itself through a local', ':INIT C V /0/; :BMOD; XXA = V; XXB = XXA; V = XXB + 1;', { selfReading: true }],
    [
      'reads itself through a local of the last run',
      ':INIT C V /0/; :CMOD; V = XXA + 1; XXA = V;',
      { selfReading: true },
    ],
    [
      'reads itself through a local that may be kept',
      ':INIT C V /0/; :CMOD; XXA = V; DIF [A] XXA = 0; V = XXA;',
      { selfReading: true },
    ],
    [
      'does not read itself through a local used anew',
      ':INIT C V /0/; :BMOD; XXA = V; Y = XXA; XXA = X; V = XXA;',
      { selfReading: false },
    ],
    [
      'does not read itself when another statement reads it',
      ':INIT C V /0/; :BMOD; V = X; Y = V;',
      { selfReading: false },
    ],
  ])('%s', (_, model, expected) => expect(variableOf(model, 'V')).toMatchObject(expected));

  diagnoses([
    [
      'must be declared, and the nearest is suggested',
      ':INIT C LEVEL /0/; :BMOD;\nX = LEVL;',
      '2 undeclared-name',
      'LEVL',
      'Did you mean LEVEL?',
    ],
    [
      'is missed once in a segment, with nothing to follow',
      ':BMOD; GONE = 1;\nA = GONE & B;\nX = GONE * LOST;',
      '1 undeclared-name, 3 undeclared-name',
    ],
    ['has one type', ':INIT D X /OFF/;\n:BMOD; X = A; Y = X;', '1 type-conflict'],
    ['has the type of the databank file', withBank('name,type\nA,C'), '1 type-conflict', 'b.csv:2'],
    ['has one initial value', '\n:INIT C X /1/;', '2 declaration-conflict', 'initial value 1 here, but 0 at p.model:1'],
    [
      'has the initial value of the databank file',
      withBank('name,type,initial\nA,D,ON'),
      '1 declaration-conflict',
      'OFF here, but ON at b.csv:2',
    ],
    ['has one unit', withBank('name,type,unit\nV,C,PSIA', ':INIT C V /0/ PSIG;'), '1 declaration-conflict'],
    ['has one pair of states', ':INIT D V /0/ OPEN/CLOSED; :INIT D V /0/ CLOSED/OPEN;', '1 declaration-conflict'],
    ['has rows that agree', withBank('name,type,high\nV,C,1\nV,C,2'), 'b.csv:3 declaration-conflict'],
    ['starts as a number if continuous', ':INIT C V /ON/;', '1 initial-value'],
    ['starts as a state if discrete', ':INIT D V /2/;', '1 initial-value'],
    ['does not start as -1 if discrete', ':INIT D V /-1/;', '1 initial-value'],
    ['does not start as another variable', ':INIT C V /X/;', '1 initial-value'],
    ['has two states, not a unit', ':INIT D V /0/ PSIA;', '1 model-states'],
    ['is not TRUE', ':DMOD; A = TRUE;', '1 undeclared-name', 'Did you mean ON?'],
    ['is not called ON', ':INIT D ON /0/;', '1 reserved-model-name'],
    ['does not start with XX', ':INIT C XXA /0/;', '1 reserved-model-name'],
    ['is warned of if no model could use it', withBank('name,type\nXXL,C'), 'b.csv:2 hidden-databank-name'],
  ]);
});

describe('an array', () => {
  it('has one or two bounds', () => {
    expect(plantOf(':DIM .B(1024, 2); :DIM .A(1);').arrays).toEqual([
      { name: '.A', rows: 1, columns: 1 },
      { name: '.B', rows: 1024, columns: 2 },
    ]);
  });

  diagnoses([
    ['has bounds from 1', ':DIM .A(0); :BMOD; X = .A(5);', '1 constant-range'],
    ['has bounds to 1024', ':DIM .A(2, 1025);', '1 constant-range', '1024'],
    ['has whole bounds', ':DIM .A(2.5);', '1 constant-range'],
    ['has constant bounds', ':DIM .A(X);', '1 not-constant'],
    ['is declared once', ':DIM .A(2);\n:DIM .A(2);', '2 duplicate-model-name'],
    ['is local to its system', ':DIM .A(2); --- :SYS T; :BMOD;\nX = .A(1); :SYSEND;', '2 undeclared-array'],
    ['has an index for each bound', ':DIM .A(2, 2); :BMOD; X = .A(1);', '1 index-count'],
    ['has indices that are truncated', ':DIM .A(3); :BMOD; .A(3.9) = .A(X + 9);', ''],
    ['has indices from 1', ':DIM .A(3); :BMOD; X = .A(0.9);', '1 index-bounds'],
    ['has indices up to its bound', ':DIM .A(3, 2); :BMOD; .A(3, 1 + 2) = 1;', '1 index-bounds', 'from 1 to 2'],
    ['has continuous indices', ':DIM .A(3); :BMOD; X = .A(A);', '1 mixed-types'],
    ['holds doubles', ':DIM .A(3); :BMOD; .A(1) = A;', '1 mixed-types'],
    ['is suggested when its dot is missing', ':DIM .V(3); :BMOD; X = V(1);', '1 unknown-function', 'Did you mean .V?'],
  ]);
});
