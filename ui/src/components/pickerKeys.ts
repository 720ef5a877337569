/**
 * Makes Enter in any picker choose, and never submit the form around it. Mantine handles the key
 * only when an option is highlighted, so this listens on the document, after it.
 */
export function keepEnterInPickers(): void {
  document.addEventListener('keydown', (event) => {
    const picker = event.target;
    if (event.key !== 'Enter' || event.defaultPrevented || event.isComposing) return;
    if (!(picker instanceof HTMLInputElement) || picker.ariaHasPopup !== 'listbox') return;
    event.preventDefault();
    if (!picker.readOnly) chooseWhatWasTyped(picker);
  });
}

/** The option of that very name, or else the first that the search has left. */
function chooseWhatWasTyped(picker: HTMLInputElement): void {
  const typed = picker.value.trim().toLowerCase();
  const list = document.getElementById(picker.getAttribute('aria-controls') ?? '');
  if (typed === '' || !list) return;
  const options = [...list.querySelectorAll<HTMLElement>('[role="option"]')];
  const option =
    options.find(({ textContent }) => textContent.toLowerCase() === typed) ?? options[0];
  // A click on the chosen one could take it away again.
  if (option?.ariaSelected !== 'true') option?.click();
}
