"""A script that lists the text that a page cuts short, hides or lays over other text."""

CLIPPED_TEXT = """async () => {
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  const faults = [], seen = [];
  const root = document.querySelector('.dialog') || document.querySelector('#app');
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let text; (text = walker.nextNode());) {
    const own = text.parentElement;
    // The panel's display has 16 columns, as the real one does.
    if (!text.data.trim() || !own.checkVisibility() || own.closest('.unseen, svg, .display, option')) continue;
    const range = new Range();
    range.selectNode(text);
    // A line's box is taller than its letters.
    const inset = 0.25 * parseFloat(getComputedStyle(own).fontSize);
    const lines = [...range.getClientRects()].map(({ left, right, top, bottom }) =>
      ({ left: left + 1, right: right - 1, top: top + inset, bottom: bottom - inset }));
    let shown = true;
    for (let node = own; node && shown; node = node.parentElement) {
      const style = getComputedStyle(node), box = node.getBoundingClientRect();
      if (style.clip !== 'auto' || style.overflowY === 'auto') shown = false;  // put away on purpose, or scrolls
      else if ((style.overflowX === 'hidden' || node.matches('.card, .standing, button')) && lines.some((line) =>
        line.left < box.left || line.right > box.right || line.top < box.top || line.bottom > box.bottom)) {
        faults.push(`"${text.data}" runs out of ${node.className || node.tagName}`);
        break;
      }
    }
    if (shown && !own.closest('.actions, .notices, .toasts, .moment, footer'))
      seen.push(...lines.map((line) => ({ line, text })));
  }
  seen.forEach((a, at) => seen.slice(at + 1).filter((b) => a.text !== b.text
    && a.line.left < b.line.right && b.line.left < a.line.right
    && a.line.top < b.line.bottom && b.line.top < a.line.bottom)
    .forEach((b) => faults.push(`"${a.text.data}" lies over "${b.text.data}"`)));
  for (const input of root.querySelectorAll('input[type=text]')) {
    if (input.scrollWidth > input.clientWidth + 1) faults.push(`"${input.value}" runs out of its field`);
  }
  return faults;
}"""
