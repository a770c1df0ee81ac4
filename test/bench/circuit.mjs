// An ISCAS-85 circuit as a DMOD, timed beside Icarus Verilog or Verilator (Debian's iverilog, verilator) on the same inputs. The outputs must agree.
//   node test/bench/circuit.mjs --circuit FILE.bench [--vectors 5000] [--seed 1] [--verilator] [--write DIR]
// A shift register with feedback supplies one input vector per cycle, and a checksum folds in every output of every cycle.
import { execSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { findGoal, goal, withProject } from './support/goal.mjs';
import { random } from './support/random.mjs';

const option = (value) => ({ type: 'string', default: value });
const { values: args } = parseArgs({
  options: {
    circuit: { type: 'string' },
    vectors: option('5000'),
    seed: option('1'),
    verilator: { type: 'boolean' },
    write: { type: 'string' },
  },
});
const text = readFileSync(args.circuit, 'utf8');
const ports = (kind) => [...text.matchAll(new RegExp(`^${kind}\\((\\w+)\\)`, 'gm'))].map((m) => m[1]);
const inputs = ports('INPUT'),
  outputs = ports('OUTPUT');
const gates = [...text.matchAll(/^(\w+) = (\w+)\((.*)\)/gm)].map((m) => ({
  out: m[1],
  kind: m[2].toUpperCase(),
  ins: m[3].split(/, */),
}));
const next = random(+args.seed);
const start = inputs.map(() => next() < 0.5);
const taps = [inputs.at(-1), inputs[21], inputs[1], inputs[0]];
const shifted = inputs.map((_, k) => (k ? inputs[k - 1] : 'FEED'));
const logic = ({ kind, ins }, or, not) => `${/^N/.test(kind) ? not : ''}(${ins.join(/OR$/.test(kind) ? or : ' & ')})`;

const files = {
  'circuit.model': `DATABANK CIRCUIT; :SYS CIRCUIT; :INIT C SUM /0/; :INIT D FEED /OFF/;
${inputs.map((n, k) => `:INIT D ${n} /${+start[k]}/;`).join('\n')}
${gates.map((g) => `:INIT D ${g.out} /OFF/;`).join('\n')}
:DMOD CLOCKED;
FEED = ((${taps[0]} .NE. ${taps[1]}) .NE. (${taps[2]} .NE. ${taps[3]}));
${inputs.map((n, k) => `${n}(0.05, 0.05) = ${shifted[k]};`).join('\n')}
:DMOD GATES;
${gates.map((g) => `${g.out} = ${logic(g, ' + ', '-')};`).join('\n')}
:CMOD CHECK(0.05);
SUM = MOD(SUM * 31 + ${outputs.map((n, k) => `LFS(${n}, ${k + 1}, 0)`).join(' + ')}, 1000003);
:SYSEND;`,
  'case.goal': `WAIT ${(args.vectors - 1) * 50} MSEC;`,
  'circuit.v': `module circuit; reg ${inputs}; wire ${gates.map((g) => g.out)}; integer sum = 0;
wire FEED = ${taps.join(' ^ ')};
${gates.map((g) => `assign ${g.out} = ${logic(g, ' | ', '~')};`).join('\n')}
initial begin
  ${inputs.map((n, k) => `${n} = ${+start[k]};`).join(' ')}
  repeat (${args.vectors}) begin
    #1 sum = (sum * 31 + ${outputs.map((n, k) => `${n} * ${k + 1}`).join(' + ')}) % 1000003;
    {${inputs}} = {${shifted}};
  end
  $display("%0d", sum); $finish;
end endmodule`,
};

await withProject(files, async (dir) => {
  if (args.write) return cpSync(dir, args.write, { recursive: true });
  const cli = findGoal();
  const [peer, build, simulate] = args.verilator
    ? ['verilator', '--binary -O3 -Wno-fatal -MAKEFLAGS OPT_FAST=-O2 circuit.v', 'obj_dir/Vcircuit']
    : ['iverilog', 'circuit.v -o circuit.vvp', 'vvp -n circuit.vvp'];
  const timed = (command) => {
    const before = performance.now();
    return [String(execSync(command, { cwd: dir, stdio: 'pipe' })), (performance.now() - before) / 1000];
  };
  const [, peerLoad] = timed(`${peer} ${build}`);
  const [sum, peerRun] = timed(simulate);
  const { json } = await goal(cli, dir, ['run', 'case.goal'], 600);
  const round = (x) => +Number(x).toPrecision(3);
  console.log(
    JSON.stringify({
      correct: json.values?.SUM === parseInt(sum),
      verdict: json.verdict,
      gates: gates.length,
      load: round(json.wall?.load),
      run: round(json.wall?.run),
      peer,
      peerLoad: round(peerLoad),
      peerRun: round(peerRun),
      fasterThanPeer: round(peerRun / json.wall?.run),
    }),
  );
});
