// The error for a wrong option or argument, as opposed to a fault in the user's files.

/** A command line that cannot be carried out. It ends the command with status 2. */
export class UsageError extends Error {
  readonly hint: string;

  constructor(message: string, hint: string) {
    super(message);
    this.hint = hint;
  }
}
