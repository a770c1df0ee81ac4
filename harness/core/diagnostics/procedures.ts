// Gathers the diagnostics of GOAL procedures.

export * from './procedures/names.ts';
export * from './procedures/values.ts';
export * from './procedures/failures.ts';
export * from './procedures/headers.ts';
export * from './procedures/selections.ts';
export * from './procedures/operator.ts';
export * from './procedures/cases.ts';
