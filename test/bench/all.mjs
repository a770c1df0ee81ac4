// The speed benchmarks in one table, beside the peers that are installed: gcc, Icarus Verilog, Verilator and FMPy.
//   npm run bench -- [--only TEXT] [--circuits DIR]
// DIR holds the ISCAS-85 files c6288.bench and c7552.bench, which this repository does not carry. Without it, the
// circuits are skipped.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { formatColumns } from '../../dist/report/terminal/columns.js';
import { PYTHON } from '../fmpy/peer.mjs';
import { withProject } from './support/goal.mjs';

const { values: args } = parseArgs({
  options: { only: { type: 'string', default: '' }, circuits: { type: 'string' } },
});

function script(name, ...words) {
  const path = fileURLToPath(new URL(`${name}.mjs`, import.meta.url));
  const output = execFileSync(process.execPath, [path, ...words], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const figures = output && JSON.parse(output);
  if (figures.correct === false) throw new Error(`${name} got a wrong answer: ${output}`);
  return figures;
}

const installed = (program) => !spawnSync(program, ['--version']).error;

function circuit(name, peer) {
  const file = args.circuits && join(args.circuits, `${name}.bench`);
  return {
    name: `${name} ${peer}`,
    missing: file && existsSync(file) ? !installed(peer) && peer : `${name}.bench in --circuits`,
    *rows() {
      const { fasterThanPeer } = script('circuit', '--circuit', file, ...(peer === 'verilator' ? ['--verilator'] : []));
      yield peer === 'verilator'
        ? [`${name}: times slower than Verilator`, 1 / fasterThanPeer]
        : [`${name}: times faster than Icarus Verilog`, fasterThanPeer];
    },
  };
}

const benchmarks = (large, medium, small) => [
  {
    name: 'countdown',
    *rows() {
      const { first, warm } = script('countdown');
      yield ['countdown, first run: times real time', first];
      yield ['countdown, later runs: times real time', warm];
    },
  },
  {
    name: 'workers',
    *rows() {
      yield ["countdown's campaign: two workers against one", script('workers').twoOverOne];
    },
  },
  {
    name: 'tanks',
    missing: !installed('gcc') && 'gcc',
    *rows() {
      const { slowerThanLimit, fasterThanScan } = script('tanks');
      yield ['tanks, 5% active: times slower than C that does only the needed arithmetic', slowerThanLimit];
      yield ['tanks, 5% active: times faster than a fixed-step simulator in C', fasterThanScan];
      yield ['tanks, all active: times faster than that simulator', script('tanks', '--active', '1').fasterThanScan];
    },
  },
  ...['iverilog', 'verilator'].flatMap((peer) => ['c6288', 'c7552'].map((name) => circuit(name, peer))),
  {
    name: 'FMUs',
    missing: !installed(PYTHON) && 'FMPy',
    *rows() {
      for (const { fmu, fasterThanPeer } of script('fmu').cases)
        yield [`${fmu}: times faster than FMPy`, fasterThanPeer];
    },
  },
  {
    name: 'optimisations',
    *rows() {
      const gainsOn = (...words) => Object.entries(script('optimizations', ...words).gains);
      const onTanks = (folder, ...names) => gainsOn(folder, 'procedures/hold.test.goal', ...names);
      const busy = join(large, '..', 'busy');
      script('tanks', '--models', '200', '--active', '1', '--write', busy);
      // Without the first three, the large plant takes minutes.
      const gains = [
        ...onTanks(medium, 'sleep', 'fusedLoops', 'sharedKernels'),
        ...onTanks(large, 'constantOperands', 'speculation', 'simdBatches'),
        ...onTanks(busy, 'soaLoops'),
      ];
      for (const [name, gain] of gains) yield [`tanks: the gain of ${name}`, gain];
      for (const [name, gain] of gainsOn('.', 'procedures/countdown.test.goal'))
        yield [`countdown: the gain of ${name}`, gain];
      if (!args.circuits) return;
      const folder = join(large, '..', 'c7552');
      script('circuit', '--circuit', join(args.circuits, 'c7552.bench'), '--write', folder);
      for (const [name, gain] of gainsOn(folder, 'case.goal', 'gateBlocks')) yield [`c7552: the gain of ${name}`, gain];
    },
  },
  {
    name: 'load',
    *rows() {
      const { cold, warmOverCold, editedOverCold } = script('load', large, 'procedures/hold.test.goal');
      yield ['800 models: cold load, in seconds', cold];
      yield ['800 models: warm load against cold', warmOverCold];
      yield ['800 models: load after editing one against cold', editedOverCold];
    },
  },
  {
    name: 'growth',
    *rows() {
      const { peakMegabytes, ...grown } = script('growth', large, small);
      yield ['800 models: peak memory, in MB', peakMegabytes];
      yield ['10 times the models: cold load', grown.models.load];
      for (const [key, what] of Object.entries({ models: 'models', time: 'simulated time', tasks: 'tasks' })) {
        yield [`10 times the ${what}: run`, grown[key].run];
        yield [`10 times the ${what}: memory`, grown[key].memory];
      }
    },
  },
  {
    name: 'recording',
    *rows() {
      const { slowerThanPeer, megabytes, growth } = script('recording');
      yield ['10 million cells: times slower than csv-parse alone', slowerThanPeer];
      yield ['10 million cells: peak memory, in MB', megabytes];
      yield ['10 times the cells: time', growth.time];
      yield ['10 times the cells: memory', growth.memory];
    },
  },
  {
    name: 'wires',
    *rows() {
      const { paceOverAlone, answerOverAlone, answerOverReading } = script('wires');
      yield ["8 clients that never read: the plant's pace against none", paceOverAlone];
      yield ["8 clients that never read: another client's wait against none", answerOverAlone];
      yield ['8 clients that never read: that wait against 8 that do', answerOverReading];
    },
  },
  {
    name: 'tests',
    *rows() {
      for (const files of [1, 20, 1000]) {
        const { ratio } = script('many-tests', large, 'RUN0', `${files}`);
        yield [`1,000 tests in ${files === 1 ? 'one file' : `${files} files`} on 800 models against one`, ratio];
      }
    },
  },
];

await withProject({}, (folder) => {
  const [large, medium, small] = [800, 200, 80].map((models) => {
    script('tanks', '--models', `${models}`, '--write', join(folder, `${models}`));
    return join(folder, `${models}`);
  });
  const table = [['benchmark', 'measured', '']];
  const chosen = benchmarks(large, medium, small).filter(({ name }) => name.includes(args.only));
  for (const { name, missing, rows } of chosen) {
    if (missing) table.push([name, '', `skipped: no ${missing}`]);
    else {
      console.error(`measuring ${name}`);
      for (const [what, value] of rows()) {
        const figure = (+value.toPrecision(3)).toLocaleString('en-US', { maximumFractionDigits: 4 });
        table.push([what, figure, '']);
      }
    }
  }
  console.log(
    `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}\n\n${formatColumns(table, [1]).join('\n')}`,
  );
});
