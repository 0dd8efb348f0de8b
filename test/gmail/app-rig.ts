import { createGmailProvider } from '../../extension/providers/gmail/index.ts';
import { Memory } from '../../extension/providers/gmail/transport/memory.ts';
import { Rig } from '../app/rig.ts';
import type { Mailbox } from '../webmail/index.ts';

/** The whole background with Gmail alone, whose tabs it watches, and whose memory outlasts it as in a browser. */
export class GmailAppRig extends Rig {
  /** Stands for `storage.session`. Clear it for a new start of the browser. */
  sessionStorage = '{}';
  private memory?: Memory;

  /** One account, signed in and added. */
  static async added(mailbox: Mailbox, policy = {}, prepare: (rig: GmailAppRig) => unknown = () => {}) {
    const rig = new GmailAppRig();
    rig.signIn('gmail', mailbox);
    prepare(rig);
    await rig.start();
    await rig.add(mailbox.address, policy);
    return rig;
  }

  /** The kinds of the requests that `work` makes, with their bytes. */
  async during(work: () => Promise<unknown>) {
    const before = this.requests.length;
    await work();
    const requests = this.requests.slice(before);
    const bytes = requests.reduce((sum, request) => sum + request.bytes, 0);
    return { requests, kinds: requests.map(({ kind }) => kind), bytes };
  }

  protected override providers() {
    const memory = (this.memory = new Memory());
    memory.restore(JSON.parse(this.sessionStorage));
    memory.onEdit = (all) => memory === this.memory && (this.sessionStorage = JSON.stringify(all));
    memory.onHope = () => this.app.sessionChanged('gmail');
    return [createGmailProvider(memory)];
  }

  protected override showPages() {
    const shown = this.tabsOpen ? this.webmail.gmail.filter((each) => each.signedIn && each.hasGmail) : [];
    this.memory?.setTabs(Object.fromEntries(shown.map(({ slot }) => [slot, slot])));
    for (const { url, headers } of shown.map((account) => account.pageRequest()))
      this.memory?.observe(url, headers);
  }
}
