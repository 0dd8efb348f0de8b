import { hash53 } from '../../shared/ids.ts';
import type { Folder } from '../mail/model.ts';
import { Flag, type AccountFacts, type ColumnsView } from './source.ts';

/**
 * A mask has a 1 or a 0 for each key of an account. Each filter has a loop of its own, since a shared one that
 * called back would be several times slower.
 */
export type Mask = Uint8Array;

/** Padded, so that masks can be combined four keys at a time. The padding is never a visible message. */
export const emptyMask = (count: number): Mask => new Uint8Array(Math.ceil(count / 4) * 4);
const wordsOf = (mask: Mask): Int32Array => new Int32Array(mask.buffer);
const ONES = 0x01010101;

export function intersect(mask: Mask, other: Mask): void {
  const [words, others] = [wordsOf(mask), wordsOf(other)];
  for (let i = 0; i < words.length; i++) words[i] = (words[i] ?? 0) & (others[i] ?? 0);
}

export function unite(mask: Mask, other: Mask): void {
  const [words, others] = [wordsOf(mask), wordsOf(other)];
  for (let i = 0; i < words.length; i++) words[i] = (words[i] ?? 0) | (others[i] ?? 0);
}

export function invert(mask: Mask): Mask {
  const words = wordsOf(mask);
  for (let i = 0; i < words.length; i++) words[i] = (words[i] ?? 0) ^ ONES;
  return mask;
}

export function countOf(mask: Mask): number {
  const words = wordsOf(mask);
  let count = 0;
  // The product has the sum of the four bytes in its highest.
  for (let i = 0; i < words.length; i++) count += Math.imul(words[i] ?? 0, ONES) >>> 24;
  return count;
}

export function keysOf(mask: Mask): Uint32Array {
  const keys = new Uint32Array(countOf(mask));
  for (let key = 0, found = 0; found < keys.length; key++) {
    keys[found] = key;
    found += mask[key] ?? 0;
  }
  return keys;
}

export function withImpact(impacts: Uint32Array): Mask {
  const mask = emptyMask(impacts.length);
  for (let key = 0; key < impacts.length; key++) if (impacts[key] !== 0) mask[key] = 1;
  return mask;
}

export function withFlag({ count, flags }: ColumnsView, flag: number, set: boolean): Mask {
  const mask = emptyMask(count);
  const wanted = set ? flag : 0;
  for (let key = 0; key < count; key++) if (((flags[key] ?? 0) & flag) === wanted) mask[key] = 1;
  return mask;
}

export function receivedSince({ count, receivedAt }: ColumnsView, time: number): Mask {
  const mask = emptyMask(count);
  for (let key = 0; key < count; key++) if ((receivedAt[key] ?? 0) >= time) mask[key] = 1;
  return mask;
}

export function inFolders({ count, folderSet, folderSets }: ColumnsView, folders: Folder[]): Mask {
  const mask = emptyMask(count);
  if (folders.length === 0) return mask;
  const ids = new Set(folders.map(({ id }) => id));
  const inSet = Uint8Array.from(folderSets, (set) => (set.some((id) => ids.has(id)) ? 1 : 0));
  for (let key = 0; key < count; key++) mask[key] = inSet[folderSet[key] ?? 0] ?? 0;
  return mask;
}

export function withHashOf(count: number, hashes: Float64Array, texts: string[]): Mask {
  const mask = emptyMask(count);
  for (const hash of texts.map(hash53)) {
    for (let key = 0; key < count; key++) if (hashes[key] === hash) mask[key] = 1;
  }
  return mask;
}

/** Both ends are left out. The content's size stands in for one that is not known, if it may be used. */
export function sizedBetween(columns: ColumnsView, low: number, high: number, content: boolean): Mask {
  const { count, size, contentSize } = columns;
  const mask = emptyMask(count);
  for (let key = 0; key < count; key++) {
    const given = size[key] ?? -1;
    const bytes = given < 0 && content ? (contentSize[key] ?? -1) : given;
    if (bytes > low && bytes < high) mask[key] = 1;
  }
  return mask;
}

export async function fromMe(account: AccountFacts): Promise<Mask> {
  const { count, senderHash } = account.columns;
  return withHashOf(count, senderHash, await account.ownAddresses());
}

/** Every message of the threads whose newest, drafts aside, is the person's. */
export async function lastFromMe(account: AccountFacts): Promise<Mask> {
  const { count, flags, thread, receivedAt } = account.columns;
  const mine = await fromMe(account);
  const newest = new Int32Array(count).fill(-1);
  for (let key = 0; key < count; key++) {
    if (((flags[key] ?? 0) & (Flag.visible | Flag.draft)) !== Flag.visible) continue;
    const rival = newest[thread[key] ?? 0] ?? -1;
    if (rival < 0 || (receivedAt[key] ?? 0) >= (receivedAt[rival] ?? 0)) newest[thread[key] ?? 0] = key;
  }
  const mask = emptyMask(count);
  for (let key = 0; key < count; key++) {
    const last = newest[thread[key] ?? 0] ?? -1;
    if (last >= 0) mask[key] = mine[last] ?? 0;
  }
  return mask;
}
