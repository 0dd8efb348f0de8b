/** What is costly to learn about Gmail. It holds tokens, so it may outlast the background but never reach the disk. */
import { z } from 'zod';

export const WAYS = ['background', 'tab', 'page'] as const;
export const FRAMES = ['label', 'search', 'short'] as const;

const rung = z.object({
  way: z.enum(WAYS),
  frame: z.enum(FRAMES),
  /** When the rungs above it were last tried. */
  triedAt: z.number(),
});

const outage = z.object({ failures: z.number(), since: z.number(), triedAt: z.number().nullable() });

const known = z
  .object({
    /** Where the account was last seen. */
    slot: z.number(),
    session: z.object({
      slot: z.number(),
      ik: z.string(),
      buildNumber: z.number(),
      buildLabel: z.string(),
      token: z.string(),
    }),
    pageRoute: z.enum(['background', 'tab']),
    /** The last search of all slots, if it did not find the account, and the slots that others hold. */
    absence: z.object({ at: z.number(), taken: z.array(z.number()) }),
    /** As the last search found. Absent before the first, and after one that could not tell. */
    isSignedOut: z.boolean(),
    /** Its feed asks for a password. Each such answer can raise a dialog in the browser. */
    withoutFeed: z.boolean(),
    /** When `view=cv` last gave something other than a conversation. */
    viewFailedAt: z.number(),
    bv: rung,
    fd: rung,
    s: rung,
    listing: outage,
    threads: outage,
    /** Of the newest received message of each long thread. */
    lists: z.array(z.object({ rowId: z.string(), listId: z.string().optional(), isBulk: z.boolean() })),
  })
  .partial();
export type Known = z.output<typeof known>;

const saved = z.object({
  accounts: z.record(z.string(), known).default({}),
  /** The slot of each open Gmail tab, by the tab's id. */
  tabs: z.record(z.string(), z.number()).default({}),
  /** The headers of the page's own requests, by slot. */
  headers: z.record(z.string(), z.record(z.string(), z.string())).default({}),
});
type Saved = z.output<typeof saved>;

const SYNC_URL = /^https:\/\/mail\.google\.com\/sync\/u\/(\d+)\/i\//;
const TOKEN = 'x-framework-xsrf-token';
const COPIED = /^x-(framework|gmail|google)-/;

const isEqual = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export class Memory {
  onEdit: (all: Saved) => void = () => undefined;
  /** The tabs have something new for an account that is in trouble. */
  onHope: () => void = () => undefined;
  private all = saved.parse({});

  restore(stored: unknown): void {
    this.all = saved.safeParse(stored).data ?? this.all;
  }

  of(address: string): Readonly<Known> {
    return this.all.accounts[address] ?? {};
  }

  note(address: string, change: Known): void {
    const before = this.of(address);
    const isSame = ([name, value]: [string, unknown]): boolean => isEqual(before[name as keyof Known], value);
    if (Object.entries(change).every(isSame)) return;
    this.all = { ...this.all, accounts: { ...this.all.accounts, [address]: { ...before, ...change } } };
    this.onEdit(this.all);
  }

  get tabSlots(): number[] {
    return Object.values(this.all.tabs);
  }

  pageHeaders(slot: number): Record<string, string> | undefined {
    return this.all.headers[slot];
  }

  setTabs(tabs: Saved['tabs']): void {
    const isNew = Object.entries(tabs).some(([id, slot]) => this.all.tabs[id] !== slot);
    const slots = Object.values(tabs).map(String);
    const headers = Object.entries(this.all.headers).filter(([slot]) => slots.includes(slot));
    this.edit({ tabs, headers: Object.fromEntries(headers) });
    if (isNew) this.hope();
  }

  /** Takes in a request of Gmail's own page. Its cookies are never copied. */
  observe(url: string, sent: Record<string, string>): void {
    const slot = SYNC_URL.exec(url)?.[1];
    const named = Object.entries(sent).map(([name, value]) => [name.toLowerCase(), value] as const);
    const headers = Object.fromEntries(named.filter(([name]) => COPIED.test(name)));
    if (slot === undefined || !headers[TOKEN]) return;
    // Two tabs of one slot may take turns with two tokens, so another token is no news.
    const isNew = !this.all.headers[slot];
    this.edit({ headers: { ...this.all.headers, [slot]: headers } });
    if (isNew) this.hope();
  }

  /** Ends the waits that a tab may have made needless. */
  private hope(): void {
    const waiting = Object.entries(this.all.accounts).filter(
      ([, { absence, listing, threads }]) => absence ?? listing ?? threads,
    );
    for (const [address, { listing, threads }] of waiting) {
      this.note(address, {
        absence: undefined,
        listing: listing && { ...listing, triedAt: null },
        threads: threads && { ...threads, triedAt: null },
      });
    }
    if (waiting.length > 0) this.onHope();
  }

  private edit(change: Partial<Pick<Saved, 'tabs' | 'headers'>>): void {
    const { tabs, headers } = this.all;
    this.all = { ...this.all, ...change };
    if (!isEqual([tabs, headers], [this.all.tabs, this.all.headers])) this.onEdit(this.all);
  }
}
