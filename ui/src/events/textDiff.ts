import { diffWordsWithSpace } from 'diff';

/** Text that stayed, and what was then replaced. Any of the three may be empty. */
interface Passage {
  kept: string;
  removed: string;
  added: string;
}

/** Up to this length, what two edits have between them is chance rather than something kept. */
const CHANCE_LENGTH = 5;

/** A diff by words in which neighbouring edits are joined, so that a rewritten sentence reads whole. */
export function textDiff(from: string, to: string): Passage[] {
  // Two long texts with little in common would take seconds, and read better whole anyway.
  const parts = diffWordsWithSpace(from, to, { maxEditLength: 1000 });
  if (!parts) return [{ kept: '', removed: from, added: to }];

  let passage = { kept: '', removed: '', added: '' };
  const passages = [passage];
  parts.forEach(({ value, added, removed }, index) => {
    const isChance = index < parts.length - 1 && value.trim().length <= CHANCE_LENGTH;
    if (index === 0 && !added && !removed) {
      passage.kept = value;
    } else if (added || removed || isChance) {
      if (!added) passage.removed += value;
      if (!removed) passage.added += value;
    } else {
      passage = { kept: value, removed: '', added: '' };
      passages.push(passage);
    }
  });
  return passages;
}
