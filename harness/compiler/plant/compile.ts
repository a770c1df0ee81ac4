import type { WiredPlant } from '../../checker/plant/wired.ts';
import { at } from '../../core/at.ts';
import { ModuleBuilder } from '../wasm/module.ts';
import type { CompiledPlant } from './compiled.ts';
import { BankCode } from './emit/bank.ts';
import { defineFamily } from './emit/unit.ts';
import { buildImage } from './image.ts';
import { layOut } from './layout.ts';
import type { CompileOptions } from './options.ts';
import { Packs } from './packs/packs.ts';
import { planPacks } from './packs/plan.ts';
import { findBanks } from './plan/banks.ts';
import { findFamilies } from './plan/families.ts';
import { Inventory } from './plan/inventory.ts';
import { formSegments } from './plan/segments.ts';
import { findTroops } from './plan/troops.ts';
import { groupIntoUnits } from './plan/units.ts';
import { importHost } from './runtime/host.ts';
import { defineRuntime } from './runtime/runtime.ts';
import { tabulateLevels, tabulateSites, tabulateWriters } from './tables.ts';

export function compilePlant(plant: WiredPlant, options: CompileOptions): CompiledPlant {
  const segments = formSegments(plant, options.timebase);
  const units = groupIntoUnits(segments, options);
  const inventory = new Inventory(plant, segments, units, options);
  const banked = findBanks(units, inventory);
  for (const { gates } of banked) for (const { output } of gates) inventory.together.add(output);
  const { families, shaped } = findFamilies(units, inventory);
  const troops = findTroops(units, shaped);
  const packed = planPacks(troops, options.timebase);
  const layout = layOut(shaped, inventory, troops, packed);

  const module = new ModuleBuilder({ leastBytes: layout.regions.watches, shared: options.profiling });
  const host = importHost(module);
  const bankCode = new BankCode(module, layout, banked, inventory);
  const hook = (name: string) => module.declare(name, { params: [] });
  const hooks = packed.length > 0 ? { step: hook('stepPacks'), show: hook('showPacks') } : undefined;
  const runtime = defineRuntime(module, layout.regions, options, host, {
    fireBanks: bankCode.defineFirings(),
    packs: hooks,
  });
  const target = { module, runtime, layout, options };
  const packs = new Packs(target, packed);
  hooks?.step.define(() => packs.step);
  hooks?.show.define(() => packs.show);
  module.export('breakUpPacks', { params: ['i32'] }, (locals) => packs.breakUp(locals));
  for (const family of families) defineFamily(target, family, troops.families.has(family), packs);
  const banks = bankCode.defineSweeps();

  return {
    ...options,
    code: module.finish(),
    tableLength: module.tableLength,
    image: buildImage(layout, shaped, inventory, banks, troops),
    banks,
    regions: layout.regions,
    levelEnds: tabulateLevels(units),
    writers: tabulateWriters(units, shaped, layout, plant.variables.length),
    sites: tabulateSites(units),
    arrays: plant.arrays.map(({ name, rows, columns }, array) => ({
      name,
      rows,
      columns,
      start: layout.arrays / 8 + at(inventory.arrayStarts, array),
    })),
    flows: inventory.flows,
  };
}
