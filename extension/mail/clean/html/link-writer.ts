import { labelShowsTarget, linkTarget } from '../links.ts';
import type { LineWriter } from './writer.ts';

/** Writes `<target>` after a link's words, unless they show it already or it would only repeat. */
export class LinkWriter {
  private target: string | null = null;
  private label = '';
  private hasImage = false;
  private previous = '';
  private readonly written = new Set<string>();

  constructor(private readonly writer: LineWriter) {}

  open(href: string): void {
    this.close();
    this.target = linkTarget(href);
    this.label = '';
    this.hasImage = false;
  }

  sawText(text: string): void {
    if (this.target !== null) this.label += text;
  }

  sawImage(): void {
    this.hasImage = true;
  }

  close(): void {
    const { target } = this;
    if (target === null) return;
    this.target = null;
    const label = this.label.trim();
    if (label === '') {
      if (!this.hasImage || this.written.has(target)) return;
      this.writer.flow(` <${target}> `);
      // The words that often follow a linked picture should still get their target.
      this.previous = '';
    } else {
      if (target !== this.previous && !labelShowsTarget(label, target)) this.writer.attach(` <${target}>`);
      this.previous = target;
    }
    this.written.add(target);
  }
}
