// Walks a syntax tree of either language.

/** Calls `visit` for each node of a syntax tree that has a `kind`, parents first. */
export function walk<Node extends { readonly kind: string }>(tree: unknown, visit: (node: Node) => void): void {
  // A long sum is as deep as it is long, so this keeps a stack of its own.
  const stack = [tree];
  while (stack.length > 0) {
    const node = stack.pop();
    if (typeof node !== 'object' || node === null || 'column' in node) continue;
    if ('kind' in node) visit(node as Node);
    for (const child of Object.values(node).reverse()) stack.push(child);
  }
}
