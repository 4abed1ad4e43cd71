/** The text without letter case, accents and outer spaces, so that "ótica" and "OTICA" compare equal. */
export const folded = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().trim();
