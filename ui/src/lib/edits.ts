const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** The fields of a form whose values in `edited` are not those in `base`. */
export function editedFields<Values extends object>(base: Values, edited: Values) {
  const fields = Object.keys(edited) as (keyof Values)[];
  return fields.filter((field) => !isSame(base[field], edited[field]));
}

/** Two edits of `base` as one. Where both changed a field, mine wins. */
export function combineEdits<Values extends object>(base: Values, mine: Values, theirs: Values) {
  const combined = { ...theirs };
  for (const field of editedFields(base, mine)) combined[field] = mine[field];
  return combined;
}
