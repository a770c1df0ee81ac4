import { expect, test } from 'vitest';
import { goal, goalJson } from '../support/cli.ts';
import { folderOf, runGoal } from '../support/project.ts';
import { bare, clean, databank, said } from '../syntax/support.ts';

const rows = (text) => bare(clean(databank(text)).rows);
const PT = { name: 'PT_207', type: 'C', unit: 'PSIG', low: -5, high: 500 };

test.each([
  'Tag,I/O Type,Engineering Units,Range Low,Range High\nPT-207,AI,psig,-5,500',
  'Tag No.,Signal Type,Type,EU,LRV,URV\nPT 207,4-20 mA,AI,psig,-5,500',
  'Channel Name;Type (AI/AO/DI/DO);Units;Min (EU);Max (EU)\npt.207;Analog In (4-20 mA);[psig];-5;500',
  'Tag Name,Data Type,Raw Low,Raw High,Scaled Low,Scaled High,Eng Units\nPT\u2013207,Float,0,4095,-5,500,psig',
  'TYPE,NAME,DATATYPE,UOM,Lower Range Value,Upper Range Value\nTAG,PT_207,REAL,psig,-5,500',
  'Tag,IO,Range\nPT-207,AI,-5-500 psig',
  'Tag,IO,Unit,Calibrated Range\nPT-207,AI,psig,-5 psig to +500 psig',
  'Tag,Description,Units,Min,Max\nPT-207,Fuel,psig,-5,500',
  'Tag,Range\nPT-207,-5 to 500 psig',
  'Channel,Units\nTag,Type,Units,Min,Max\nPT-207,AI,psig,-5,500',
  'Name,Measurement Type,Units,Min,Max\nPT-207,Voltage,psig,-5,500',
  'PV Name,Record Type,EGU,LOPR,HOPR\nPT-207,ai,psig,-5,500',
  'Signal,Type,Range\nPT-207 (psig),analog,-5...500',
  'Tag,Type,Unit,Range,Low,High\nPT-207,AI,psig,4-20 mA,-5,500',
  'Tag,Type,Unit,Min,Max,Note\nSPARE,DI\nPT-207,AI,psig,-5,500\nSpare,AI\n,AI,,,,spare\n-,DO',
])('%j is one pressure', (text) => expect(rows(text)).toMatchObject([PT]));

test.each([
  ['AI', 'C', 'sensor'],
  ['Analogue Output', 'C', 'command'],
  ['Digital Input', 'D', 'sensor'],
  ['DO 24VDC', 'D', 'command'],
  ['Bool', 'D', undefined],
  ['UINT16', 'C', undefined],
  ['DINT', 'C', undefined],
])('the type %s is %s, with the role %s', (word, type, role) => {
  expect(rows(`Tag,Type\nX,${word}`)).toEqual([{ name: 'X', type, role }]);
});

test('what a row states overrules its type word, and a tag beside a name is its hardware', () => {
  expect(rows('Tag,Name,I/O Type,Role,0 State,1 State\nZS-1,Door Shut,DI,physical,Open,Closed')).toEqual([
    { name: 'DOOR_SHUT', type: 'D', role: 'physical', hardware: 'ZS-1', states: ['CLOSED', 'OPEN'] },
  ]);
});

test.each([
  ['10-PT-101', 'TAG_10_PT_101'],
  ['Température entrée', 'TEMPERATURE_ENTREE'],
  ['Pump (A)', 'PUMP_A'],
  ['Tank #2 / Level', 'TANK_2_LEVEL'],
  ['V1:Shut-Off', 'V1:SHUT_OFF'],
  ['A__B_', 'A__B_'],
])('%s is the variable %s', (tag, name) => expect(rows(`Tag,Type\n${tag},C`)[0].name).toBe(name));

test('a limit that does not apply is none', () => {
  expect(rows('Tag,Type,Unit,Min,Max,Lo Alarm,Hi Alarm\nA,C,none,-,-,-,9\nB,C,-,N/A,5,n/a,-')).toEqual([
    { name: 'A', type: 'C', alarmHigh: 9 },
    { name: 'B', type: 'C', high: 5 },
  ]);
});

test.each([
  ['Tag,Type,Unit,Eng Units\nA,AI,100,psi\nB,AI,100,bar', /Both `Unit` and `Eng Units`/],
  ['Tag,Type,Range Low,Low\nA,AI,0,20', /Both `Low` and `Range Low`/],
  ['Tag,Type,Measured In\nA,AI,psi\nB,AI,counts', /`Measured In` would be ignored.*`unit`/],
  ['Tag,Type,Unit,Max (bar)\nA,AI,psi,40', /`Max \(bar\)` would be ignored/],
  ['Tag,Type,Unit,Range\nA,AI,psi,4-20 mA\nB,AI,bar,4-20 mA', /two units.*See also line 3\./],
  ['Tag,Type,Range\nA,AI,0-1 000 psi', /Write a range/],
  ['Tag,Type,Min,Max\nA,AI,-,5', /`-` cannot stand in the column `low`/],
  ['Tag,I/O Type,Data Type\nA,DI,WORD\nB,AI,BOOL', /`DI` and `WORD` disagree/],
  ['Tag,Units,Min,Max\nA,,0,1\nB,24 VDC\nC,Auto/Manual\nD,psi', /no type.*See also lines 3, 4\..*a unit or its states/],
  ['Tag,Units\nIgniter Armed,\nP,psi', /no type/],
  ['Tag,Units,Max\nP,psi,5\nTotal,,5', /no type/],
  ['Tag,Type,Units\nA,Pressure,', /`Pressure` cannot stand/],
  ['Tag,Type\nA,AI/DO', /cannot stand in the column `type`/],
  ['Tag,Type\nBus +5V,AI\nBus -5V,AI', /would both be the variable BUS_5V/],
  ['Tag,Type\n\u0420T-1,AI', /Cyrillic/],
  ['Tag;Type;Max\nA;AI;1.500\nB;AI;2.500', /ambiguous.*See also line 3/],
  [`Tag,Type\n${'A,Input\n'.repeat(300)}`, /`Input`.*See also lines 3, 4, 5, 6, 7 and 294 more\./],
])('%j gets one error', (text, expected) => {
  const file = databank(text);
  expect([file.broken, ...said(file)]).toEqual([true, expect.stringMatching(expected)]);
});

test('rows that no variable can hold get one warning', () => {
  const file = databank('Name,Data Type\nA,STRING\nB,Bool\nC,TIMER');
  expect(file).toMatchObject({ broken: false, rows: [{ name: 'B' }], diagnostics: [{ code: 'ignored-row' }] });
});

const FILES = {
  'rig.model': 'DATABANK RIG; :SYS S; :BMOD; TAG_10_PT_1 = LFS(SV_1, 3, 0); :SYSEND;',
  'rig.csv': 'Tag,Rev,I/O Type,Data Type,Empty,Cable\n10-PT-1,A,AI,REAL,,W1\nSV-1,C,DO,BOOL,,W2',
};

test('a procedure may name a variable by its tag', async () => {
  const { verdict } = await runGoal(FILES, 'TURN ON <SV-1>; VERIFY <10-PT-1> = 3 WITHIN 1 SEC;');
  expect(verdict).toBe('go');
});

test('goal check names the columns that it left out, and goal list finds a tag', async () => {
  const folder = folderOf(FILES);
  expect(await goalJson(folder, 'check', '--strict')).toEqual({
    status: 0,
    diagnostics: [],
    ignoredColumns: [{ file: 'rig.csv', columns: ['Rev', 'Cable'] }],
  });
  expect((await goal(folder, 'list', 'variables', 'sv-1')).stdout).toMatch(/SV_1 +D.*command\n\n1 variable/);
});

test('with no type column, states, a unit or a range show the type', () => {
  const text = 'Tag,Unit,States,Max\nA,,OPEN/SHUT\nB,On/Off\nC,bool\nD,counts\nE,gal/min\nF,-,,14\nG (psi)';
  expect(rows(text).map(({ type }) => type)).toEqual([...'DDDCCCC']);
  expect(rows('Tag,Rev,Class,Unit\nA,A,DO,')).toEqual([{ name: 'A', type: 'D', role: 'command' }]);
});

test('the structures of a Logix export get one warning, and its comments none', () => {
  const file = databank('TYPE,NAME,DATATYPE\nTAG,A,REAL[9]\nCOMMENT,A,\nTAG,B,PID\nALIAS,C,\nTAG,D,BOOL');
  expect(file).toMatchObject({ broken: false, rows: [{ name: 'D' }], diagnostics: [{ code: 'ignored-row' }] });
});

test.each([
  ['LOX:PT1', []],
  ['TS1:LOX:PT1', []],
  ['V1:STROKE', ['unused-copy-variable']],
  ['VALVE_ONE:POS', ['unused-copy-variable']],
])('beside a copy V1, the tag %s gets %j', async (tag, codes) => {
  const folder = folderOf({
    'rig.model': 'DATABANK RIG; :SYS S; :SUBSYS T AS V1; :BMOD; LOX:PT2 = V1:POS; :SYSEND;',
    't.model': 'DATABANK RIG; :SYS T(); :INIT C POS /0/; :BMOD; POS = 1; :SYSEND;',
    'rig.csv': `Tag,Type\nLOX:PT2,AI\n${tag},AI`,
  });
  expect((await goalJson(folder, 'check')).diagnostics.map(({ code }) => code)).toEqual(codes);
});
