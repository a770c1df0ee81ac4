// Gives the code of a kernel access to one of its instances: the frame, the operands, and the present cycle.
import { at } from '../../../core/at.ts';
import type { FrameOffset, Kernel, NodeOperand, Storage } from '../../schedule/kernel.ts';
import { resolveOperand } from '../layout.ts';
import { isLong, PIECE_SIZE } from '../pieces.ts';
import { NODE_SIGNATURE } from '../runtime/queue.ts';
import type { Target } from '../target.ts';
import { type Code, trap, type WasmType } from '../wasm/code.ts';
import { f64, i32, memoryOf, plus, type Slot } from '../wasm/instructions.ts';
import type { Local, Locals } from '../wasm/locals.ts';

/** Code for the values that, by default, are the parameters of a function with the `NODE_SIGNATURE`. */
export interface NodeArguments {
  readonly frame?: Code;
  readonly node?: Code;
  readonly now?: Code;
}

/** What the code for one instance of a kernel can refer to. */
export class NodeScope {
  readonly target: Target;
  readonly kernel: Kernel;
  /** The locals of the function that is being written. Within `inPieces`, that is a piece. */
  locals: Locals;
  readonly frame: Code;
  readonly mask: Local;
  readonly now: Code;
  readonly node: Code;
  readonly #isLong: boolean;
  #scratchUsed = 0;

  constructor(target: Target, kernel: Kernel, locals: Locals, { frame, node, now }: NodeArguments = {}) {
    this.target = target;
    this.kernel = kernel;
    this.#isLong = kernel.segments.some(isLong);
    this.locals = locals;
    this.frame = frame ?? locals.parameter(0).get;
    this.mask = locals.parameter(1);
    this.now = now ?? locals.parameter(2).get;
    this.node = node ?? locals.parameter(3).get;
  }

  /** Makes a place for a value that lasts for one run. All the pieces of a long segment can reach it. */
  temporary(type: WasmType): Local {
    if (!this.#isLong) return this.locals.add(type);
    const { get, set } = memoryOf[type]({ address: this.target.layout.regions.scratch + 8 * this.#scratchUsed++ });
    return { get, set, tee: (value) => [set(value), get] };
  }

  /** The code for the items. For a long segment it goes into pieces, each of which ends after an item that `canEnd`. */
  inPieces<Item>(
    items: readonly Item[],
    emit: (piece: readonly Item[], start: number) => Code,
    canEnd: (item: Item) => boolean = () => true,
  ): Code {
    if (!this.#isLong) return emit(items, 0);
    const [outer, calls] = [this.locals, [] as Code[]];
    let start = 0;
    items.forEach((item, index) => {
      if (!(canEnd(item) && index - start >= PIECE_SIZE) && index < items.length - 1) return;
      const piece = this.target.module.define(
        `kernel${this.kernel.index}Piece`,
        { params: NODE_SIGNATURE.params },
        (locals) => {
          this.locals = locals;
          return emit(items.slice(start, index + 1), start);
        },
      );
      calls.push(piece(this.frame, this.mask.get, this.now, this.node));
      start = index + 1;
    });
    this.locals = outer;
    return calls;
  }

  inFrame(type: WasmType, offset: FrameOffset): Slot {
    return memoryOf[type](this.frame, offset);
  }

  operand(operand: NodeOperand): Code {
    const [kind, source] = [at(this.kernel.operands, operand), at(this.kernel.sources, operand)];
    if ('frame' in source) return this.inFrame(kind === 'number' ? 'f64' : 'i32', source.frame).get;
    const value = resolveOperand(this.target.layout, kind, source.constant);
    return kind === 'number' ? f64.of(value) : i32.of(value);
  }

  addressOf(storage: Storage): Code {
    return 'frame' in storage ? plus(this.frame, storage.frame) : this.operand(storage.address);
  }

  stored(type: WasmType, storage: Storage): Slot {
    return 'frame' in storage ? this.inFrame(type, storage.frame) : memoryOf[type](this.operand(storage.address));
  }

  /** Ends the simulation, and blames the statement of the node that has this number. `kind` is a `TRAP`. */
  trap(site: number, kind: number, value: Code = f64.of(0), detail: Code = i32.of(0)): Code {
    return [this.target.runtime.noteTrap(i32.of(kind), this.node, i32.of(site), detail, value), trap];
  }
}
