// Reads from a compiled plant's tables how its variables depend on each other, and from its timing wheels what is due.
import { memoize, remember } from '../../core/remember.ts';
import { NEVER } from '../../core/time.ts';
import type { VariableId } from '../../model/check/variable.ts';
import { type CompiledPlant, WRITER } from '../../model/compiled.ts';
import { READER, SPOKES, TIMER, VARIABLE } from '../../model/codegen/memory.ts';
import type { Agenda, Structure } from '../plant.ts';
import type { Instance } from './instance.ts';

/** Isolating costs a second run if the first finds a violation, so it must save at least this share of the work. */
const MIN_SHARE_SAVED = 0.25;

/** The dependencies of one compiled plant, each worked out when first asked for. */
class Dependencies {
  readonly #compiled: CompiledPlant;
  /** The compiled plant lists the readers of each variable. This is the inverse of that table. */
  readonly #inputsOfNodes = new Map<number, VariableId[]>();
  readonly #nodes = new Map<VariableId, readonly number[]>();
  readonly #inputs = new Map<VariableId, readonly VariableId[]>();

  constructor(compiled: CompiledPlant) {
    this.#compiled = compiled;
    const { image, regions, writers } = compiled;
    const words = new DataView(image.buffer, image.byteOffset);
    for (let variable = 0; variable < writers.starts.length - 1; variable++) {
      const record = regions.variables + variable * VARIABLE.size;
      const end = words.getInt32(record + VARIABLE.readersEnd, true);
      for (let reader = words.getInt32(record + VARIABLE.firstReader, true); reader < end; reader += READER.size)
        remember(this.#inputsOfNodes, words.getInt32(reader + READER.node, true), () => []).push(variable);
    }
  }

  /** Lists the nodes that assign the variable, and those that fill the arrays which they read. */
  nodesOf(variable: VariableId): readonly number[] {
    return remember(this.#nodes, variable, () => {
      const { writers, sharedArrays } = this.#compiled;
      const nodes = new Set<number>();
      for (let row = writers.starts[variable]!; row < writers.starts[variable + 1]!; row++)
        nodes.add(writers.rows[row * WRITER.size + WRITER.node]!);
      for (const node of nodes)
        for (const array of sharedArrays)
          if (array.readers.includes(node)) for (const writer of array.writers) nodes.add(writer);
      return [...nodes];
    });
  }

  inputsOf(variable: VariableId): readonly VariableId[] {
    return remember(this.#inputs, variable, () =>
      this.nodesOf(variable).flatMap((node) => this.#inputsOfNodes.get(node) ?? []),
    );
  }
}

const dependenciesOf = memoize((compiled: CompiledPlant) => new Dependencies(compiled));

/** The structure of one running plant. */
export class WasmStructure implements Structure {
  readonly #instance: Instance;

  constructor(instance: Instance) {
    this.#instance = instance;
  }

  inputsOf(variable: VariableId): readonly VariableId[] {
    return dependenciesOf(this.#instance.compiled).inputsOf(variable);
  }

  agenda(): Agenda {
    const { compiled, memory } = this.#instance;
    const dueNodes = this.#dueNodes();
    const timers = new Map<VariableId, number>();
    for (const record of this.#timerRecords()) {
      const [variable, due] = [memory.integer(record + TIMER.variable), memory.integer(record + TIMER.due)];
      if (due < NEVER) timers.set(variable, Math.max(due, timers.get(variable) ?? 0));
    }
    const isDue = (variable: VariableId) =>
      timers.has(variable) ||
      dependenciesOf(compiled)
        .nodesOf(variable)
        .some((node) => dueNodes.has(node));
    return { isDue, timers };
  }

  isolate(variables: ReadonlySet<VariableId>): boolean {
    const { compiled, memory } = this.#instance;
    const { nodeWheel, nodeWords } = compiled.regions;
    const needed = new Set([...variables].flatMap((variable) => dependenciesOf(compiled).nodesOf(variable)));
    const due = this.#dueNodes();
    const needless = [...due].filter((node) => !needed.has(node));
    if (needless.length === 0 || needless.length < MIN_SHARE_SAVED * due.size) return false;
    for (const node of needless)
      for (let spoke = 0; spoke < SPOKES; spoke++)
        memory.bytes[nodeWheel + spoke * nodeWords * 8 + (node >>> 3)]! &= ~(1 << (node & 7));
    return true;
  }

  #dueNodes(): Set<number> {
    const { nodeWheel, nodeWords } = this.#instance.compiled.regions;
    return this.#membersOf(nodeWheel, nodeWords);
  }

  #timerRecords(): number[] {
    const { timerWheel, timerWords, timers } = this.#instance.compiled.regions;
    return Array.from(this.#membersOf(timerWheel, timerWords), (timer) => timers + timer * TIMER.size);
  }

  /** Lists the nodes or timers that are in any slot of a timing wheel. */
  #membersOf(wheel: number, words: number): Set<number> {
    const length = words * 2;
    const spokes = new Int32Array(this.#instance.memory.bytes.buffer, wheel, SPOKES * length);
    const members = new Set<number>();
    for (let word = 0; word < length; word++) {
      let bits = 0;
      for (let spoke = 0; spoke < SPOKES; spoke++) bits |= spokes[spoke * length + word]!;
      for (; bits !== 0; bits &= bits - 1) members.add(word * 32 + 31 - Math.clz32(bits & -bits));
    }
    return members;
  }
}
