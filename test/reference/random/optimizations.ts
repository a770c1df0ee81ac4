import fc from 'fast-check';
import { OPTIMIZATIONS, type Optimization } from '../../../harness/model/optimize/optimizations.ts';

/** The optimisations to switch off: none in half of the trials, and otherwise any selection. */
export const switchedOff: fc.Arbitrary<Optimization[]> = fc.noBias(
  fc.oneof(fc.constant([]), fc.subarray([...OPTIMIZATIONS], { minLength: 1 })),
);
