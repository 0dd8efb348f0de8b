/**
 * A body can have millions of lines, and a string for each costs many times the body's size. So text is rewritten
 * in large blocks, inside the engine's own `replace`.
 */
const BLOCK_CHARS = 1 << 17;

/** Applies `rewrite` to one block after another, with every line end as `\n`. */
function rewriteBlocks(text: string, rewrite: (block: string) => string): string {
  let result = '';
  for (let start = 0; start < text.length;) {
    let end = start + BLOCK_CHARS;
    if (text[end - 1] === '\r' && text[end] === '\n') end++;
    result += rewrite(text.slice(start, end).replace(/\r\n?/g, '\n'));
    start = end;
  }
  return result;
}

/** Puts `> ` before every line. */
export function quoteText(text: string): string {
  return `> ${rewriteBlocks(text, (block) => block.replace(/\n/g, '\n> '))}`;
}

export function escapeHtml(text: string): string {
  return text.replace(/&/g, '&amp;').replace(/</g, '&lt;').replace(/>/g, '&gt;').replace(/"/g, '&quot;');
}

/** HTML that shows the text as it is, with its line breaks and runs of spaces. */
export function textToHtml(text: string): string {
  const lines = rewriteBlocks(text, (block) => escapeHtml(block).replace(/\n/g, '<br>'));
  return `<div style="white-space:pre-wrap">${lines}</div>`;
}
