// Gathers the diagnostics of models and databanks.

export * from './models/systems.ts';
export * from './models/names.ts';
export * from './models/expressions.ts';
export * from './models/statements.ts';
export * from './models/failures.ts';
export * from './models/wires.ts';
