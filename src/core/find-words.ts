/** A node of the trie of all words: one of their beginnings. */
interface Node {
  /** Most nodes have one child, so the children are a list, and not a map. */
  child: Node | undefined;
  sibling: Node | undefined;
  code: number;
  /** The longest other beginning that this one ends with. */
  fallback: Node | undefined;
  /** The length of the longest word that this one ends with. */
  wordLength: number;
}

function childOf(node: Node, code: number): Node | undefined {
  let { child } = node;
  while (child && child.code !== code) child = child.sibling;
  return child;
}

function follow(from: Node | undefined, code: number): Node | undefined {
  for (let node = from; node; node = node.fallback) {
    const child = childOf(node, code);
    if (child) return child;
  }
  return undefined;
}

/** It grows one level at a time, since a node's fallback lies on an earlier one. */
function trieOf(words: string[]): Node {
  const root: Node = { child: undefined, sibling: undefined, code: 0, fallback: undefined, wordLength: 0 };
  const paths = words.map((word) => ({ word, node: root })).sort((a, b) => b.word.length - a.word.length);
  for (let depth = 0; depth < (paths[0]?.word.length ?? 0); depth++) {
    for (const path of paths) {
      const { word, node } = path;
      if (depth >= word.length) break;
      const code = word.charCodeAt(depth);
      let child = childOf(node, code);
      if (!child) {
        const fallback = follow(node.fallback, code) ?? root;
        child = node.child = { child: undefined, sibling: node.child, code, fallback, wordLength: fallback.wordLength };
      }
      if (depth + 1 === word.length) child.wordLength = word.length;
      path.node = child;
    }
  }
  return root;
}

/**
 * The stretches of a text that any of the words cover, in order, with overlapping ones joined. This is Aho and
 * Corasick's search, which reads the text once. A search for each word takes a tenth of a second for 16 KiB, if one
 * party chooses both the words and the text.
 */
export function findWords(text: string, words: string[]): { start: number; end: number }[] {
  const found: { start: number; end: number }[] = [];
  const root = trieOf(words.filter((word) => word.length <= text.length));
  for (let node = root, end = 1; root.child && end <= text.length; end++) {
    node = follow(node, text.charCodeAt(end - 1)) ?? root;
    if (node.wordLength === 0) continue;
    let start = end - node.wordLength;
    while ((found.at(-1)?.end ?? 0) > start) start = Math.min(start, found.pop()?.start ?? start);
    found.push({ start, end });
  }
  return found;
}
