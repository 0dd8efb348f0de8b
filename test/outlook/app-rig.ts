import { Rig } from '../app/rig.ts';
import type { Mailbox, OutlookAccount } from '../webmail/index.ts';

/** The whole background with one Outlook account, whose page calls the service only as it loads. */
export class QuietRig extends Rig {
  account!: OutlookAccount;
  private saved: unknown;

  static async added(mailbox: Mailbox, { harsh = false, host = 'outlook.office.com' } = {}) {
    const rig = new QuietRig();
    rig.webmail.harsh = harsh;
    rig.account = rig.webmail.addOutlook(mailbox, { host });
    await rig.start();
    rig.loadPage();
    await rig.add(mailbox.address);
    return rig;
  }

  loadPage() {
    const { url, headers } = this.account.pageRequest();
    this.sessions.observe(url, headers, { tabId: 1 });
  }

  refresh() {
    return this.call('list_folders', { refresh: true });
  }

  /** As in the browser, the tokens outlive the background. */
  override async start() {
    this.saved = structuredClone(this.sessions.all());
    await super.start();
  }

  /** So without `tabsOpen` the tab is asleep: it carries no request, and its token is kept. */
  protected override showPages() {}

  protected override providers() {
    this.sessions.restore(this.saved);
    return super.providers();
  }
}
