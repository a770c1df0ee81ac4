// Names the `node:diagnostics_channel` channels on which loading reports to the program that owns the process.

/** Carries each `CompiledPlant`, before its WebAssembly is instantiated. */
export const PLANT_COMPILED = 'goal-harness:plant-compiled';
