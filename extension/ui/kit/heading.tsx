import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** Heads a view. When the view changes it takes the focus, so that the keyboard and a screen reader follow. */
export function Heading({ title, children }: { title: string; children: ComponentChildren }): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  const shown = useRef(title);
  useLayoutEffect(() => {
    if (shown.current === title) return;
    shown.current = title;
    heading.current?.focus({ preventScroll: true });
    window.scrollTo(0, 0);
  }, [title]);
  return (
    <div class="stack tight">
      <h1 ref={heading} tabIndex={-1}>
        {title}
      </h1>
      <p class="lead">{children}</p>
    </div>
  );
}
