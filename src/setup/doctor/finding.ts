export interface Diagnosis {
  /** A `problem` stops memory from working; a `note` is worth knowing. */
  readonly level: 'ok' | 'note' | 'problem';
  readonly subject: string;
  /** Unless all is well, the cause and the fix. */
  readonly message: string;
}

export function finding(level: Diagnosis['level'], subject: string, message: string): Diagnosis {
  return { level, subject, message };
}
