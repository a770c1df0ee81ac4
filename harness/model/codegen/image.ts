// Fills in the memory with which a plant starts: its state at the start of cycle 0, and its constant tables.
import { at } from '../../core/at.ts';
import { MAX_RUNS_PER_SETTLING } from '../../core/limits.ts';
import { NEVER } from '../../core/time.ts';
import type { Schedule } from '../schedule/schedule.ts';
import { type Layout, resolveOperand } from './layout.ts';
import { CLOCK, HEADER, LINE, NODE, placeOf, READER, TIMER, VARIABLE, VARIANT } from './memory.ts';

/** The bytes of a memory, which are all 0 until they are set. */
export class Image {
  readonly bytes: Uint8Array;
  readonly #view: DataView;

  constructor(size: number) {
    this.bytes = new Uint8Array(size);
    this.#view = new DataView(this.bytes.buffer);
  }

  setInteger(address: number, value: number): void {
    this.#view.setInt32(address, value, true);
  }

  setDouble(address: number, value: number): void {
    this.#view.setFloat64(address, value, true);
  }
}

function writeNodes(image: Image, layout: Layout, { instances }: Schedule): void {
  const { regions } = layout;
  instances.forEach(({ kernel, operands }, node) => {
    const frame = at(layout.frames, node);
    let everySegment = 0;
    for (const { bit, inputBit, clock } of kernel.segments) {
      everySegment |= bit | inputBit;
      if (clock === undefined) continue;
      image.setInteger(frame + clock + CLOCK.lastRun, -1);
      image.setInteger(frame + clock + CLOCK.due, NEVER);
    }
    kernel.sources.forEach((source, operand) => {
      if (!('frame' in source)) return;
      const kind = at(kernel.operands, operand);
      if (kind === 'number') image.setDouble(frame + source.frame, at(operands, operand));
      else image.setInteger(frame + source.frame, resolveOperand(layout, kind, at(operands, operand)));
    });
    const record = regions.nodes + node * NODE.size;
    image.setInteger(record + NODE.mask, everySegment);
    image.setInteger(record + NODE.code, placeOf(kernel, VARIANT.nominal));
    image.setInteger(record + NODE.nominalCode, placeOf(kernel, VARIANT.nominal));
    image.setInteger(record + NODE.frame, frame);
    const queued = regions.queue + (node >>> 3);
    image.bytes[queued] = at(image.bytes, queued) | (1 << (node & 7));
  });
}

function writeValues(image: Image, layout: Layout, { plant, readers, resources }: Schedule): void {
  const firstReader = (id: number) =>
    layout.readers + readers.starts[Math.min(id, plant.variables.length)]! * READER.size;
  const write = (id: number, discrete: boolean, initial: number) => {
    const address = layout.values[id]!;
    if (discrete) image.setInteger(address, initial);
    else image.setDouble(address, initial);
    const record = layout.regions.variables + id * VARIABLE.size;
    image.setInteger(record + VARIABLE.address, address);
    image.setInteger(record + VARIABLE.discrete, Number(discrete));
    image.setInteger(record + VARIABLE.firstReader, firstReader(id));
    image.setInteger(record + VARIABLE.readersEnd, firstReader(id + 1));
  };
  plant.variables.forEach(({ type, initial }, id) => write(id, type === 'D', initial));
  resources.timedLocals.forEach(({ discrete }, index) => write(plant.variables.length + index, discrete, 0));
  readers.nodes.forEach((node, index) => {
    image.setInteger(layout.readers + index * READER.size + READER.node, node);
    image.setInteger(layout.readers + index * READER.size + READER.bits, readers.bits[index]!);
  });
}

function writeTimers(image: Image, layout: Layout, { resources }: Schedule): void {
  resources.timers.forEach(({ variable, tap }, timer) => {
    const record = layout.regions.timers + timer * TIMER.size;
    image.setInteger(record + TIMER.due, NEVER);
    image.setInteger(record + TIMER.variable, variable);
    if (!tap) return;
    image.setInteger(record + TIMER.line, at(layout.lines, tap.line));
    image.setInteger(record + TIMER.delay, tap.delay);
    image.setInteger(record + TIMER.everyCycle, Number(tap.everyCycle));
  });
  resources.lines.forEach(({ capacity, firstTap, taps }, line) => {
    const record = at(layout.lines, line);
    image.setInteger(record + LINE.capacity, capacity);
    image.setInteger(record + LINE.firstTap, firstTap);
    image.setInteger(record + LINE.taps, taps);
  });
}

/** In the first memory, every segment is queued. */
export function buildImage(layout: Layout, schedule: Schedule): Image {
  const image = new Image(layout.imageSize);
  image.setInteger(HEADER.runLimit, MAX_RUNS_PER_SETTLING);
  image.setInteger(HEADER.watchesDue, NEVER);
  writeNodes(image, layout, schedule);
  writeValues(image, layout, schedule);
  writeTimers(image, layout, schedule);
  schedule.resources.tables.forEach((value, index) => image.setDouble(layout.tables + index * 8, value));
  return image;
}
