// The limits that the manual states. Past one, the answer is a quick error that names the limit and the place.

export const MAX_SOURCE_BYTES = 64 * 2 ** 20;
export const MAX_STATEMENT_TOKENS = 20_000;
/** The characters of one statement, with the comments inside it, or of one row of a table. */
export const MAX_STATEMENT_LENGTH = 1_000_000;
/** The deepest nesting of parentheses, signs, actions and sequences. */
export const MAX_NESTING = 100;
/**
 * The most signs, powers or `NOT`s in a row, and the most operators in a procedure's formula. It keeps recursion within
 * the stack.
 */
export const MAX_OPERATOR_CHAIN = 1000;
/** The most rows of a databank or a list of requirements. It is as many as a spreadsheet can hold. */
export const MAX_TABLE_ROWS = 2 ** 20;
export const MAX_ERRORS_PER_FILE = 100;

export const MAX_COPY_NESTING = 32;
export const MAX_PLANT_STATEMENTS = 2_000_000;
export const MAX_STATE_BYTES = 256 * 2 ** 20;
export const MAX_ARRAY_BOUND = 1024;
export const MAX_PROP_TAPS = 5;
export const MAX_PROP_CYCLES = 100_000;
export const MAX_FLOW_NODES = 256;
export const MAX_RUNS_PER_SETTLING = 1000;

export const MAX_STATEMENTS_PER_CYCLE = 1_000_000;
export const MAX_TASKS = 1024;
/** The most `EVERY`, `WHENEVER` and `ALWAYS` statements that may be active at once. */
export const MAX_MONITORS = 10_000;
export const MAX_LOG_ENTRIES = 100_000;
/**
 * The most scheduled failures, safing actions or `FINALLY` actions. A loop could otherwise register them without end.
 */
export const MAX_REGISTERED = 100_000;

/** The most cases that the `CASES` statements of one program may make. */
export const MAX_CASES = 1000;

export const MAX_RECORDING_BYTES = 256 * 2 ** 20;
export const MAX_RECORDING_CELLS = 30_000_000;
