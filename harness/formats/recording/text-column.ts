// Holds the cells of one column in little more memory than their text takes.

const CELLS_IN_A_BLOCK = 1024;

/** A string for each cell would take five times the memory, so they are joined in blocks. No cell has a line break. */
export class TextColumn {
  /** Some cell is not empty. */
  isFilled = false;
  readonly #blocks: string[] = [];
  #open: string[] = [];

  push(cell: string): void {
    this.isFilled ||= cell !== '';
    if (this.#open.push(cell) < CELLS_IN_A_BLOCK) return;
    this.#blocks.push(this.#open.join('\n'));
    this.#open = [];
  }

  cells(): string[] {
    // `concat` copies whole arrays, and is many times faster than `flat`.
    return ([] as string[]).concat(...this.#blocks.map((block) => block.split('\n')), this.#open);
  }
}
