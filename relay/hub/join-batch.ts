import type { SyncTrust } from '../../shared/account.ts';
import { errorBody, ToolError } from '../../shared/errors.ts';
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
type Entry = { requested_id: string; same_thread_as?: string; thread?: unknown; error?: unknown };
type Batch = { sync_trust: SyncTrust[]; thread_chars?: number[] } & Partial<Record<ListName, Entry[]>>;

interface Part {
  trust: SyncTrust[];
  images: ImageBlock[];
  entries: { target: Target; entry: Entry; chars: number | undefined }[];
}

/** Splits a batch of ids among their browsers, and joins the answers as one browser would have given them. */
export async function joinBatch(name: ListName, targets: Target[], ask: Ask): Promise<ToolResult> {
  const [first] = targets;
  if (first && targets.every(({ browser, id, requested }) => browser === first.browser && id === requested)) {
    return ask(first.browser, idsOf(targets));
  }
  const parts = await Promise.all(split(name, targets).map((group) => askPart(name, group, ask)));
  const entries = parts
    .flatMap((part) => part.entries)
    .sort((a, b) => targets.indexOf(a.target) - targets.indexOf(b.target));
  const trust = new Map(parts.flatMap((part) => part.trust).map((row) => [row.account, row]));
  const hasChars = entries.some(({ chars }) => chars !== undefined);
  return jsonResult(
    {
      ...(hasChars && { thread_chars: entries.map(({ chars }) => chars ?? 0) }),
      sync_trust: [...trust.values()],
      [name]: entries.map(({ entry }) => entry),
    },
    parts.flatMap((part) => part.images),
  );
}

const idsOf = (targets: Target[]): string[] => [...new Set(targets.map(({ id }) => id))];

type Group = [Target, ...Target[]];

/**
 * A browser gets all of its threads at once, to see which are the same. Attachments go in unbroken runs,
 * which keeps the image blocks in the order of their entries.
 */
function split(name: ListName, targets: Target[]): Group[] {
  const groups: Group[] = [];
  for (const target of targets) {
    const open = name === 'threads' ? groups : groups.slice(-1);
    const group = open.find(([{ browser }]) => browser === target.browser);
    if (group) group.push(target);
    else groups.push([target]);
  }
  return groups;
}

async function askPart(name: ListName, group: Group, ask: Ask): Promise<Part> {
  const ids = idsOf(group);
  const firstWith = (id: string): Target => group.find((target) => target.id === id) ?? group[0];
  try {
    const result = await ask(group[0].browser, ids);
    const [, ...images] = result.content;
    const batch = valueOf<Batch>(result);
    const entries = group.map((target) => {
      const index = ids.indexOf(target.id);
      const entry = { ...batch[name]?.[index], requested_id: target.requested };
      const twin = firstWith(entry.same_thread_as ?? target.id);
      return twin === target || entry.error
        ? { target, entry, chars: batch.thread_chars?.[index] }
        : {
            target,
            entry: { requested_id: target.requested, same_thread_as: twin.requested },
            chars: undefined,
          };
    });
    return { trust: batch.sync_trust, images, entries };
  } catch (error) {
    // One browser's failure never spoils the entries of another.
    if (!(error instanceof ToolError)) throw error;
    const entries = group.map((target) => ({
      target,
      entry: { requested_id: target.requested, error: errorBody(error) },
      chars: undefined,
    }));
    return { trust: [], images: [], entries };
  }
}
