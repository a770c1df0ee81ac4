// Describes one system or copy of a plant: its path, and what its parameters stand for.
import type { Diagnostic } from '../../core/diagnostic.ts';
import { argumentUnfit } from '../../core/diagnostics/models.ts';
import { describeLocation, type Location } from '../../core/location.ts';
import type { Copy, Name } from '../syntax/tree.ts';
import type { Blueprint } from './blueprint.ts';
import type { Report } from './report.ts';

/** The value of a constant. */
export type Constant =
  { readonly kind: 'number'; readonly value: number } | { readonly kind: 'state'; readonly on: boolean };

/** Stands for a value that is in error, or that only a copy of the template could tell. No use of it is reported. */
export const UNKNOWN = { kind: 'unknown' } as const;
/** The type of `UNKNOWN`. */
export type Unknown = typeof UNKNOWN;

/** What a parameter stands for, and the argument that first said so. A variable has its full name. */
export interface Binding {
  readonly value: Constant | Unknown | { readonly kind: 'name'; readonly name: string };
  readonly at: Location;
  /** The system or copy whose `:SUBSYS` has that argument. */
  readonly giver?: Instance;
}

/** A system of the plant, or one copy of a system. */
export class Instance {
  readonly blueprint: Blueprint;
  /** `NAME`, or `OUTER:INNER` for a copy in a copy. */
  readonly path: string;
  /** What stands before the names that it declares: nothing, unless it is a copy. */
  readonly prefix: string;
  readonly copy: Copy | undefined;
  /** The system or copy that makes this copy. */
  readonly outer: Instance | undefined;
  readonly bindings: readonly Binding[];
  readonly report: Report;

  constructor(blueprint: Blueprint, report: Report, bindings: readonly Binding[] = [], copy?: Copy, outer?: Instance) {
    this.blueprint = blueprint;
    this.path = copy ? (outer?.prefix ?? '') + copy.copy.name : blueprint.system.name;
    this.prefix = copy ? `${this.path}:` : '';
    this.copy = copy;
    this.outer = outer;
    this.bindings = bindings;
    this.report = report;
  }

  binding(name: string): Binding | undefined {
    return this.bindings.length
      ? this.bindings[this.blueprint.parameters.get(name) ?? this.bindings.length]
      : undefined;
  }

  /** The plant's name for a variable that is not a parameter. */
  fullName(name: string): string {
    if (!this.copy) return name;
    const { blueprint } = this;
    blueprint.declared ??= new Set(blueprint.system.inits.map(({ name }) => name));
    const colon = name.indexOf(':');
    const isOwn = blueprint.declared.has(name) || (colon > 0 && blueprint.copies.has(name.slice(0, colon)));
    return isOwn ? this.prefix + name : name;
  }

  complain(diagnostic: Diagnostic): void {
    if (!this.copy) return this.report.add(diagnostic);
    const hint = `${diagnostic.hint} (In the copy ${this.path}, made at ${describeLocation(this.copy.at)}.)`;
    this.report.add({ ...diagnostic, hint });
  }

  /** If `use` is a parameter, this reports its argument, which the template's user can change, and returns true. */
  blameArgument(use: Name, needed: string, given: string): boolean {
    const binding = this.binding(use.name);
    if (!binding?.giver) return false;
    const { value, at, giver } = binding;
    const text = value.kind === 'name' ? value.name : value.kind === 'unknown' ? use.name : showConstant(value);
    giver.complain(argumentUnfit(at, this.blueprint.system.name, use.name, needed, `${text} is ${given}`, use.at));
    return true;
  }
}

function showConstant(constant: Constant): string {
  return constant.kind === 'number' ? String(constant.value) : constant.on ? 'ON' : 'OFF';
}
