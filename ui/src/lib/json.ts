export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The text at a path in free-form data, such as an event's `sourceData`. */
export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = path.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);
  return typeof found === 'string' ? found : undefined;
}

/** An integer too long for a JavaScript number keeps its digits when it is written out again. */
export function parseExactly(text: string): unknown {
  const { rawJSON } = JSON as { rawJSON?: (text: string) => unknown };
  return JSON.parse(text, (_, value: unknown, context?: { source?: string }) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) && rawJSON && context?.source
      ? rawJSON(context.source)
      : value,
  );
}
