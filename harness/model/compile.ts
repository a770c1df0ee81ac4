import type { WiredPlant } from './check/wired.ts';
import { at } from '../core/at.ts';
import { ModuleBuilder } from './codegen/wasm/module.ts';
import type { CompiledPlant } from './codegen/compiled.ts';
import { BankCode } from './codegen/emit/bank.ts';
import { defineFamily } from './codegen/emit/node.ts';
import { buildImage } from './codegen/image.ts';
import { layOut } from './codegen/layout.ts';
import type { CompileOptions } from './codegen/options.ts';
import { Packs } from './optimize/packs/packs.ts';
import { planPacks } from './optimize/packs/plan.ts';
import { findBanks } from './schedule/banks.ts';
import { findFamilies } from './schedule/families.ts';
import { Inventory } from './schedule/inventory.ts';
import { formSegments } from './schedule/segments.ts';
import { findTroops } from './schedule/troops.ts';
import { groupIntoNodes } from './schedule/nodes.ts';
import { importHost } from './codegen/runtime/host.ts';
import { defineRuntime } from './codegen/runtime/runtime.ts';
import { tabulateLevels, tabulateSharedArrays, tabulateSites, tabulateWriters } from './codegen/tables.ts';

export function compilePlant(plant: WiredPlant, options: CompileOptions): CompiledPlant {
  const segments = formSegments(plant, options.timebase);
  const nodes = groupIntoNodes(segments, options);
  const inventory = new Inventory(plant, segments, nodes, options);
  const banked = findBanks(nodes, inventory);
  for (const { gates } of banked) for (const { output } of gates) inventory.together.add(output);
  const { families, shaped } = findFamilies(nodes, inventory);
  const troops = findTroops(nodes, shaped);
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
    gateBlocks: banks,
    sharedArrays: tabulateSharedArrays(nodes),
    regions: layout.regions,
    levelEnds: tabulateLevels(nodes),
    writers: tabulateWriters(nodes, shaped, layout, plant.variables.length),
    sites: tabulateSites(nodes),
    arrays: plant.arrays.map(({ name, rows, columns }, array) => ({
      name,
      rows,
      columns,
      start: layout.arrays / 8 + at(inventory.arrayStarts, array),
    })),
    flows: inventory.flows,
  };
}
