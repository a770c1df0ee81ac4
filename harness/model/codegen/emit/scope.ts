import { at } from '../../../core/at.ts';
import { type Code, trap, type WasmType } from '../wasm/code.ts';
import { f64, i32, memoryOf, plus, type Slot } from '../wasm/instructions.ts';
import type { Local, Locals } from '../wasm/locals.ts';
import type { ModuleBuilder } from '../wasm/module.ts';
import { type Layout, resolveOperand } from '../layout.ts';
import type { CompileOptions } from '../options.ts';
import type { Family } from '../../schedule/families.ts';
import type { Cell, Operand } from '../../schedule/shape.ts';
import { isLong, MAX_PIECE } from '../../schedule/nodes.ts';
import { NODE_SIGNATURE } from '../runtime/queue.ts';
import type { Runtime } from '../runtime/runtime.ts';

export interface Target {
  readonly module: ModuleBuilder;
  readonly runtime: Runtime;
  readonly layout: Layout;
  readonly options: CompileOptions;
}

export interface Variant {
  /** The code allows for failed outputs. */
  readonly faulted?: boolean;
  /** By default, those that the function was called with. */
  readonly frame?: Code;
  readonly node?: Code;
  readonly now?: Code;
}

/** What the code of one family's function can refer to. */
export class NodeScope {
  readonly target: Target;
  /** Of the function being emitted, which is a piece's within `inPieces`. */
  locals: Locals;
  readonly faulted: boolean;
  readonly frame: Code;
  readonly mask: Local;
  readonly now: Code;
  readonly node: Code;
  readonly #family: Family;
  readonly #long: boolean;
  #scratchUsed = 0;

  constructor(target: Target, family: Family, locals: Locals, { faulted = false, frame, node, now }: Variant = {}) {
    this.target = target;
    this.#family = family;
    this.#long = family.shape.segments.some(isLong);
    this.locals = locals;
    this.faulted = faulted;
    this.frame = frame ?? locals.parameter(0).get;
    this.mask = locals.parameter(1);
    this.now = now ?? locals.parameter(2).get;
    this.node = node ?? locals.parameter(3).get;
  }

  /** Holds a value for the length of a run. */
  variable(type: WasmType): Local {
    if (!this.#long) return this.locals.add(type);
    const { get, set } = memoryOf[type]({ address: this.target.layout.regions.scratch + 8 * this.#scratchUsed++ });
    return { get, set, tee: (value) => [set(value), get] };
  }

  /** The code for each item. For a long segment it goes into functions of their own, each of which ends after an item that `canEnd`. */
  inPieces<Item>(
    items: readonly Item[],
    emit: (piece: readonly Item[], start: number) => Code,
    canEnd: (item: Item) => boolean = () => true,
  ): Code {
    if (!this.#long) return emit(items, 0);
    const [outer, calls] = [this.locals, [] as Code[]];
    let start = 0;
    items.forEach((item, index) => {
      if (!(canEnd(item) && index - start >= MAX_PIECE) && index < items.length - 1) return;
      const piece = this.target.module.define(
        `shape${this.#family.index}Piece`,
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

  state(type: WasmType, offset: number): Slot {
    return memoryOf[type](this.frame, offset);
  }

  operand(operand: Operand): Code {
    const { shape, sample, places } = this.#family;
    const kind = at(shape.operands, operand);
    const place = places[operand];
    if (place !== undefined) return this.state(kind === 'number' ? 'f64' : 'i32', place).get;
    const value = resolveOperand(this.target.layout, kind, at(sample, operand));
    return kind === 'number' ? f64.of(value) : i32.of(value);
  }

  addressOf(home: NonNullable<Cell['home']>): Code {
    return 'frame' in home ? plus(this.frame, home.frame) : this.operand(home.address);
  }

  stored(type: WasmType, home: NonNullable<Cell['home']>): Slot {
    return 'frame' in home ? this.state(type, home.frame) : memoryOf[type](this.operand(home.address));
  }

  /** Ends the run at that statement of the node. */
  fault(site: number, kind: number, value: Code = f64.of(0), detail: Code = i32.of(0)): Code {
    return [this.target.runtime.noteTrap(i32.of(kind), this.node, i32.of(site), detail, value), trap];
  }
}
