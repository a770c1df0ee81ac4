// Wording that the diagnostics of models share.

export type ValueType = 'C' | 'D';

export const TYPE = { C: 'continuous', D: 'discrete' };
export const seconds = (time: number) => `${Number(time.toPrecision(6))} s`;
