import type { SyncTrust } from '../../shared/account.ts';
import { countCodePoints } from '../../shared/code-points.ts';
import { errorBody, ToolError } from '../../shared/errors.ts';
import { fitInOneResult } from '../../shared/images.ts';
import { type ImageBlock, jsonResult, type ToolResult } from '../../shared/result.ts';
import { valueOf } from '../results.ts';
import type { Browser } from './browser.ts';

export interface Target {
  /** As the agent wrote it. */
  requested: string;
  /** The same, with an RFC Message-ID resolved. */
  id: string;
  browser: Browser;
}

type ListName = 'threads' | 'attachments';
type Ask = (browser: Browser, ids: string[]) => Promise<ToolResult>;
type Entry = { requested_id: string; same_thread_as?: string; image_block?: number; error?: unknown };
type Batch = { sync_trust: SyncTrust[]; thread_chars?: number[] } & Partial<Record<ListName, Entry[]>>;

interface Answer {
  target: Target;
  entry: Entry;
  /** Of the whole part that it came in. */
  batch?: Batch;
  image?: ImageBlock;
}

/** Splits a batch of ids among their browsers, and joins the answers as one browser would have given them. */
export async function joinBatch(name: ListName, targets: Target[], ask: Ask): Promise<ToolResult> {
  const browsers = [...new Set(targets.map(({ browser }) => browser))];
  const [first, second] = browsers;
  if (first && !second && targets.every(({ id, requested }) => id === requested)) {
    return ask(first, idsOf(targets));
  }
  const parts = await Promise.all(
    browsers.map((browser) => {
      const own = targets.filter((target) => target.browser === browser);
      return answersFor(name, own, ask(browser, idsOf(own)));
    }),
  );
  const answers = parts.flat().sort((a, b) => targets.indexOf(a.target) - targets.indexOf(b.target));
  const images: ImageBlock[] = [];
  const entries = answers.map((answer) => placeImage(answer, images));
  const trust = new Set(answers.flatMap(({ batch }) => batch?.sync_trust ?? []));
  const hasSizes = answers.some(({ batch }) => batch?.thread_chars);
  const sizes = hasSizes && { thread_chars: entries.map((entry) => countCodePoints(JSON.stringify(entry))) };
  return jsonResult({ ...sizes, sync_trust: [...trust], [name]: entries }, images);
}

const idsOf = (targets: Target[]): string[] => [...new Set(targets.map(({ id }) => id))];
const failure = ({ requested }: Target, error: ToolError): Entry => ({
  requested_id: requested,
  error: errorBody(error),
});

async function answersFor(name: ListName, targets: Target[], asked: Promise<ToolResult>): Promise<Answer[]> {
  try {
    const result = await asked;
    const [, ...images] = result.content;
    const batch = valueOf<Batch>(result);
    return targets.map((target) => {
      const given = batch[name]?.find((entry) => entry.requested_id === target.id);
      const twin = targets.find(({ id }) => id === (given?.same_thread_as ?? target.id)) ?? target;
      const entry: Entry =
        twin === target || given?.error
          ? { ...given, requested_id: target.requested }
          : { requested_id: target.requested, same_thread_as: twin.requested };
      return { target, entry, batch, image: images[(entry.image_block ?? 0) - 1] };
    });
  } catch (error) {
    // One browser's failure never spoils the entries of another.
    if (!(error instanceof ToolError)) throw error;
    return targets.map((target) => ({ target, entry: failure(target, error) }));
  }
}

/** Adds the entry's picture to `images`, and gives the entry with the number of its new block. */
function placeImage({ target, entry, image }: Answer, images: ImageBlock[]): Entry {
  if (!image) return entry;
  // Each browser keeps its own pictures within the limit, but their sum may be over.
  if (fitInOneResult([...images, image])) return { ...entry, image_block: images.push(image) };
  const message = 'With the pictures before it, this one would take the result over 1 MB.';
  return failure(target, new ToolError('too_large', message, 'Ask for it in a call of its own.'));
}
