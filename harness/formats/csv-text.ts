// Writes text as a field of a CSV file.

/** A spreadsheet runs a cell that starts like a formula, so such text gets a leading apostrophe. */
export function csvText(text: string): string {
  const inert = /^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
