"""A script that lists whatever a page cuts off, or lets run past its edge."""

CLIPPED = """[...document.querySelectorAll("body *:not(svg *), svg text")].filter((node) => {
  const [inner, outer] = [node, node.ownerSVGElement ?? document.documentElement].map((box) => box.getBoundingClientRect());
  const overflows = node instanceof HTMLElement && node.clientWidth > 0 && node.scrollWidth > node.clientWidth + 1;
  return overflows || (inner.width > 0 && (inner.right > outer.right + 1 || inner.left < outer.left - 1));
}).map((node) => node.textContent.slice(0, 80))"""
