/** The text without letter case, accents and outer spaces, so that "ótica" and "OTICA" compare equal. */
export function folded(text: string): string {
  // Most ids are ASCII, which has no accents to take off.
  const plain = /[^ -~]/.test(text) ? text.normalize('NFKD').replace(/\p{M}/gu, '') : text;
  return plain.toLowerCase().trim();
}
