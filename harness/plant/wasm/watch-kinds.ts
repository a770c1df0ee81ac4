import type { Condition } from '../../goal/check/condition.ts';
import type { CompiledPlant } from '../../model/codegen/compiled.ts';
import { compileWatch } from './watch/compile.ts';
import { shapeCondition, type Tracking, type WatchOperands, type WatchShape } from './watch/shape.ts';
import type { Values } from './values.ts';

export interface WatchKind {
  readonly index: number;
  readonly shape: WatchShape;
  readonly module: WebAssembly.Module;
}

export interface PreparedWatch extends WatchOperands {
  readonly kind: WatchKind;
}

/** The shapes of condition that have been watched on one plant, each compiled when it was first needed. */
export class WatchKinds {
  readonly all: WatchKind[] = [];
  readonly #compiled: CompiledPlant;
  readonly #byShape = new Map<string, WatchKind>();
  readonly #prepared = {
    none: new WeakMap<Condition, PreparedWatch>(),
    least: new WeakMap<Condition, PreparedWatch>(),
    greatest: new WeakMap<Condition, PreparedWatch>(),
  };

  constructor(compiled: CompiledPlant) {
    this.#compiled = compiled;
  }

  prepare(condition: Condition, track: Tracking, values: Values): PreparedWatch {
    const known = this.#prepared[track ?? 'none'];
    let prepared = known.get(condition);
    if (!prepared) {
      const { shape, numbers, variables } = shapeCondition(condition, track, (variable) => values.isDiscrete(variable));
      known.set(condition, (prepared = { kind: this.#kindOf(shape), numbers, variables }));
    }
    return prepared;
  }

  #kindOf(shape: WatchShape): WatchKind {
    const key = JSON.stringify(shape);
    let kind = this.#byShape.get(key);
    if (!kind) {
      kind = {
        index: this.all.length,
        shape,
        module: new WebAssembly.Module(compileWatch(shape, this.#compiled)),
      };
      this.#byShape.set(key, kind);
      this.all.push(kind);
    }
    return kind;
  }
}
