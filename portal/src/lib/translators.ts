/**
 * A browser's translator replaces text nodes with <font> elements. React still holds the old nodes, so it would throw
 * on removing one, and its updates to one would not show. This puts the original back whenever React touches it.
 */
export function surviveTranslators(root: Node): void {
  const standIns = new WeakMap<Node, Element>();
  const isFont = (node: Node | null | undefined): node is Element => node?.nodeName === 'FONT';

  function restore(node: Node): void {
    const standIn = standIns.get(node);
    standIns.delete(node);
    standIn?.replaceWith(node);
  }

  const edits = new MutationObserver((records) => {
    for (const { target } of records) if (!target.isConnected) restore(target);
  });

  function note(records: MutationRecord[]): void {
    const added = new Set(records.flatMap(({ addedNodes }) => [...addedNodes]));
    for (const { target, removedNodes, addedNodes, previousSibling, nextSibling } of records) {
      const [text] = removedNodes;
      const standIn = [addedNodes[0], previousSibling, nextSibling].find((node) => isFont(node) && added.has(node));
      if (!(text instanceof Text) || text.parentNode === target || !isFont(standIn)) continue;
      standIns.set(text, standIn);
      edits.observe(text, { characterData: true });
    }
  }
  const replacements = new MutationObserver(note);
  replacements.observe(root, { childList: true, subtree: true });

  function reclaim(parent: Node, child: Node | null): boolean {
    if (!child || child.parentNode === parent) return true;
    note(replacements.takeRecords());
    restore(child);
    return child.parentNode === parent;
  }

  const { removeChild, insertBefore } = Node.prototype;
  Node.prototype.removeChild = function <T extends Node>(this: Node, child: T): T {
    if (reclaim(this, child)) removeChild.call(this, child);
    return child;
  };
  Node.prototype.insertBefore = function <T extends Node>(this: Node, node: T, before: Node | null): T {
    insertBefore.call(this, node, reclaim(this, before) ? before : null);
    return node;
  };
}
