import { at } from '../../core/at.ts';
import { MAX_RUNS_PER_SETTLING } from '../../core/limits.ts';
import { NEVER } from '../../core/time.ts';
import type { PlacedGateBlock } from './compiled.ts';
import { type Layout, resolveOperand } from './layout.ts';
import { CLOCK, HEADER, LINE, READER, TIMER, NODE, VARIABLE, VARIANT } from './memory.ts';
import type { ShapedNode } from '../schedule/families.ts';
import type { Inventory } from '../schedule/inventory.ts';
import type { Troops } from '../schedule/troops.ts';

class Image {
  readonly bytes: Uint8Array;
  readonly #view: DataView;

  constructor(size: number) {
    this.bytes = new Uint8Array(size);
    this.#view = new DataView(this.bytes.buffer);
  }

  integer(address: number, value: number): void {
    this.#view.setInt32(address, value, true);
  }

  double(address: number, value: number): void {
    this.#view.setFloat64(address, value, true);
  }
}

function writeNodes(image: Image, layout: Layout, nodes: readonly ShapedNode[]): void {
  const { regions } = layout;
  nodes.forEach(({ family, operands }, node) => {
    const frame = at(layout.frames, node);
    let everySegment = 0;
    for (const { bit, stirBit, clock } of family.shape.segments) {
      everySegment |= bit | stirBit;
      if (clock === undefined) continue;
      image.integer(frame + clock + CLOCK.lastRun, -1);
      image.integer(frame + clock + CLOCK.due, NEVER);
    }
    family.places.forEach((place, operand) => {
      if (place === undefined) return;
      const kind = at(family.shape.operands, operand);
      if (kind === 'number') image.double(frame + place, at(operands, operand));
      else image.integer(frame + place, resolveOperand(layout, kind, at(operands, operand)));
    });
    const record = regions.nodes + node * NODE.size;
    image.integer(record + NODE.mask, everySegment);
    image.integer(record + NODE.code, family.index * VARIANT.count);
    image.integer(record + NODE.nominalCode, family.index * VARIANT.count);
    image.integer(record + NODE.frame, frame);
    const queued = regions.queue + (node >>> 3);
    image.bytes[queued] = at(image.bytes, queued) | (1 << (node & 7));
  });
}

function writeValues(image: Image, layout: Layout, { plant, timedLocals, readers }: Inventory): void {
  const firstReader = (id: number) =>
    layout.readers + readers.starts[Math.min(id, plant.variables.length)]! * READER.size;
  const write = (id: number, discrete: boolean, initial: number) => {
    const address = layout.values[id]!;
    if (discrete) image.integer(address, initial);
    else image.double(address, initial);
    const record = layout.regions.variables + id * VARIABLE.size;
    image.integer(record + VARIABLE.address, address);
    image.integer(record + VARIABLE.discrete, Number(discrete));
    image.integer(record + VARIABLE.firstReader, firstReader(id));
    image.integer(record + VARIABLE.readersEnd, firstReader(id + 1));
  };
  plant.variables.forEach(({ type, initial }, id) => write(id, type === 'D', initial));
  timedLocals.forEach(({ discrete }, index) => write(plant.variables.length + index, discrete, 0));
  readers.nodes.forEach((node, index) => {
    image.integer(layout.readers + index * READER.size + READER.node, node);
    image.integer(layout.readers + index * READER.size + READER.bits, readers.bits[index]!);
  });
}

function writeTimers(image: Image, layout: Layout, inventory: Inventory): void {
  inventory.timers.forEach(({ variable, tap }, timer) => {
    const record = layout.regions.timers + timer * TIMER.size;
    image.integer(record + TIMER.due, NEVER);
    image.integer(record + TIMER.variable, variable);
    if (!tap) return;
    image.integer(record + TIMER.line, at(layout.lines, tap.line));
    image.integer(record + TIMER.delay, tap.delay);
    image.integer(record + TIMER.insistent, Number(tap.insistent));
  });
  inventory.lines.forEach(({ capacity, firstTap, taps }, line) => {
    const record = at(layout.lines, line);
    image.integer(record + LINE.capacity, capacity);
    image.integer(record + LINE.firstTap, firstTap);
    image.integer(record + LINE.taps, taps);
  });
}

function writeTroops(image: Image, layout: Layout, { masks, places }: Troops): void {
  masks.forEach((bits, index) => image.integer(layout.troopMasks + index * 4, bits));
  for (const [node, place] of places) image.integer(layout.troops + node * 4, layout.troopMasks + place * 4);
}

/** The memory at the start of cycle 0, with every segment queued. */
export function buildImage(
  layout: Layout,
  nodes: readonly ShapedNode[],
  inventory: Inventory,
  banks: readonly PlacedGateBlock[],
  troops: Troops,
): Uint8Array {
  const image = new Image(layout.imageSize);
  image.integer(HEADER.runLimit, MAX_RUNS_PER_SETTLING);
  image.integer(HEADER.watchesDue, NEVER);
  image.integer(HEADER.packFrom, NEVER);
  writeNodes(image, layout, nodes);
  for (const { first, end, code } of banks)
    for (let node = first; node < end; node++) image.integer(layout.regions.nodes + node * NODE.size + NODE.code, code);
  writeValues(image, layout, inventory);
  writeTimers(image, layout, inventory);
  writeTroops(image, layout, troops);
  inventory.tables.forEach((value, index) => image.double(layout.tables + index * 8, value));
  return image.bytes;
}
