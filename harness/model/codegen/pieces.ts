// An engine takes time with the square of a function's size, and refuses one past a limit. So a long segment is
// compiled as several functions, its pieces, which share its values through scratch memory.
import type { SegmentIR } from '../lower/ir.ts';

/** The statements of one piece. It may have more, since no piece ends between a jump and its label. */
export const PIECE_SIZE = 200;

/** Says whether a segment is compiled in pieces. */
export const isLong = ({ ir }: { readonly ir: SegmentIR }): boolean => ir.statements.length > PIECE_SIZE;

/** The bytes of scratch memory that a segment needs: a double for each cell, and one for the run itself. */
export const scratchSizeOf = (segment: { readonly ir: SegmentIR }): number =>
  isLong(segment) ? (segment.ir.cells.length + 1) * 8 : 0;
