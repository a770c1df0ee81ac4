import { expect, test } from 'vitest';
import { codeFrame } from '../../harness/report/terminal/code-frame.ts';
import { formatColumns } from '../../harness/report/terminal/columns.ts';

test('columns line up under wide characters and accents', () => {
  const rows = [
    ['name', 'unit', 'n'],
    ['液氧液位', '°C', '1'],
    ['de\u0301bit', '升', '2'],
  ];
  expect(formatColumns(rows, [1])).toEqual(['name      unit  n', '液氧液位    °C  1', 'de\u0301bit       升  2']);
});

test('a place is underlined where the terminal shows it', () => {
  const frame = codeFrame('$液氧$ (液位)', { file: 'a.goal', line: 1, column: 6, length: 4 });
  expect(frame).toBe('  1 | $液氧$ (液位)\n    |        ^^^^^^');
});
