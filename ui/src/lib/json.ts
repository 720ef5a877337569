export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The text at a path in free-form data, such as an event's `sourceData`. */
export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = path.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);
  return typeof found === 'string' ? found : undefined;
}
