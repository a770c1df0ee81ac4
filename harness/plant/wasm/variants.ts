// Picks the fastest function that is right for each node: its gate block's, its own nominal one, or its faulted one.
import type { PlacedGateBlock } from '../../model/compiled.ts';
import { NODE, VARIANT } from '../../model/codegen/memory.ts';
import type { Instance } from './instance.ts';

export class Variants {
  readonly #instance: Instance;

  constructor(instance: Instance) {
    this.#instance = instance;
  }

  /**
   * `changed` are the nodes of a variable whose failure has begun or ended, and `failed` are all that have a failed
   * output.
   */
  adapt(changed: readonly number[], failed: readonly number[]): void {
    const blocksInUse = this.#instance.memory.integer(this.#instance.compiled.gateOverridden) === 0;
    for (const node of changed) {
      const block = blocksInUse ? this.#blockOf(node) : undefined;
      if (block) for (let gate = block.first; gate < block.end; gate++) this.#use(gate, block.code);
      else this.#use(node, this.#nominalCode(node));
    }
    for (const node of failed) this.#splitUp(this.#blockOf(node));
    for (const node of failed) this.#use(node, this.#nominalCode(node) + VARIANT.faulted);
  }

  /**
   * Notes that a command has replaced one of the node's outputs. A gate block runs all its gates together and would
   * overwrite that value, so if the node is in one, all blocks are split up.
   */
  noteOverride(node: number): void {
    if (!this.#blockOf(node)) return;
    this.#instance.memory.setInteger(this.#instance.compiled.gateOverridden, 1);
    for (const block of this.#instance.compiled.gateBlocks) this.#splitUp(block);
  }

  #splitUp(block: PlacedGateBlock | undefined): void {
    if (!block || this.#instance.memory.integer(this.#record(block.first) + NODE.code) !== block.code) return;
    for (let gate = block.first; gate < block.end; gate++) this.#use(gate, this.#nominalCode(gate));
  }

  #blockOf(node: number): PlacedGateBlock | undefined {
    return this.#instance.compiled.gateBlocks.find(({ first, end }) => first <= node && node < end);
  }

  #record(node: number): number {
    return this.#instance.compiled.regions.nodes + node * NODE.size;
  }

  #nominalCode(node: number): number {
    return this.#instance.memory.integer(this.#record(node) + NODE.nominalCode);
  }

  #use(node: number, code: number): void {
    this.#instance.memory.setInteger(this.#record(node) + NODE.code, code);
  }
}
