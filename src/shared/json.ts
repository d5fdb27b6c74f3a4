export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function nonEmptyString(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() !== '' ? value : undefined;
}

/** The object on one line of a JSON Lines file, or in plain words why there is none. Never quotes the line. */
export function parseJsonLine(text: string): { record: JsonObject } | { problem: string } {
  // Trimming also removes the byte order mark that joining two files leaves in the middle.
  const trimmed = text.trim();
  try {
    const value: unknown = JSON.parse(trimmed);
    return isJsonObject(value) ? { record: value } : { problem: 'the line is JSON but not a record' };
  } catch {
    const cutOff = trimmed.startsWith('{') && !trimmed.endsWith('}');
    return { problem: cutOff ? 'the record is cut off' : 'the line is not valid JSON' };
  }
}

export function objectOf(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}

/** The value in a JSON text, or nothing if it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
