// This is the entry point of an FMU's process. It answers the harness's requests, one at a time.
import { LinkFault } from '../link.ts';
import { Channel } from './channel.ts';
import type { Leg, Reply, Request, Setup } from './fmu.ts';
import { Instance } from './instance.ts';

/** An advance stops after this long, so that the harness can heed its deadline and tell a slow FMU from a hung one. */
const SLICE_MILLISECONDS = 20;
const MAX_VALUES = 2 ** 17;

/** The last advance, if it can be rewound. */
interface Saved {
  readonly from: number;
  readonly before: Float64Array;
  readonly rows: Float64Array;
}

let setup: Setup;
let instance: Instance | undefined;
let saved: Saved | undefined;

type Answer = Pick<Reply, 'values' | 'fault'>;

const NOTHING: Answer = { values: new Float64Array() };

function answer(request: Request): Answer {
  switch (request.kind) {
    case 'start':
      answer({ kind: 'free' });
      setup = request.setup ?? setup;
      instance = new Instance(setup, request.inputs);
      return { values: instance.outputs };
    case 'advance':
      return advance(instance!, request.legs, request.saves);
    case 'rewind':
      rewind(instance!, saved!, request.cycle);
      return NOTHING;
    case 'inspect':
      return { values: instance!.inspect() };
    case 'free':
      instance?.free();
      instance = saved = undefined;
      return NOTHING;
  }
}

/** The cycles before a fault are still given, since the run may turn aside before it reaches that. */
function advance(instance: Instance, legs: readonly Leg[], saves: boolean): Answer {
  const { cycle: from, outputs } = instance;
  const width = outputs.length;
  const last = Math.min(legs.at(-1)!.until, from + Math.ceil(MAX_VALUES / (width || 1)));
  const rows = new Float64Array((last - from) * width);
  const done = () => rows.slice(0, (instance.cycle - from) * width);
  const deadline = performance.now() + SLICE_MILLISECONDS;
  try {
    const before = saves ? instance.save() : undefined;
    for (const { inputs, until } of legs) {
      instance.setInputs(inputs);
      do {
        instance.advance();
        rows.set(outputs, (instance.cycle - from - 1) * width);
      } while (instance.cycle < Math.min(until, last) && performance.now() < deadline);
      if (instance.cycle < until || instance.cycle === last || performance.now() >= deadline) break;
    }
    saved = before && { from, before, rows: done() };
    return { values: saved?.rows ?? done() };
  } catch (error) {
    return { values: done(), fault: faultOf(error) };
  }
}

/**
 * Some FMUs report success and restore only a part of their state. So each restore is tested: all that the FMU publishes
 * must be as it was, and the cycles that are being undone must come out the same again.
 */
function rewind(instance: Instance, { from, before, rows }: Saved, cycle: number): void {
  const [end, after] = [instance.cycle, instance.inspect()];
  const width = instance.outputs.length;
  const expectSame = (values: Float64Array, expected: Float64Array, offset = 0) => {
    if (values.some((value, index) => !Object.is(value, expected[offset + index])))
      throw new LinkFault('did not restore its state');
  };
  const repeatTo = (until: number) => {
    expectSame(instance.restore(), before);
    while (instance.cycle < until) {
      instance.advance();
      expectSame(instance.outputs, rows, (instance.cycle - from - 1) * width);
    }
  };
  repeatTo(end);
  expectSame(instance.inspect(), after);
  repeatTo(cycle);
  saved = undefined;
}

function faultOf(error: unknown): string {
  return error instanceof LinkFault ? error.message : `could not be run: ${(error as Error).message}`;
}

function replyTo(request: Request): Reply {
  const started = performance.now();
  let result: Answer;
  try {
    result = answer(request);
  } catch (error) {
    result = { ...NOTHING, fault: faultOf(error) };
  }
  return { ...result, cycle: instance?.cycle ?? 0, milliseconds: performance.now() - started };
}

const channel = new Channel<Reply, Request>(process.cwd(), 'fmu');
// The first reply is unasked, and says that the process is ready.
for (let request: Request | undefined = { kind: 'free' }; request; request = channel.receive())
  channel.send(replyTo(request));
process.exit();
