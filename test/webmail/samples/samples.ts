import { Mailbox } from '../model/mailbox.ts';
import { makeMail } from '../model/make-mail.ts';
import type { Address } from '../model/types.ts';
import type { Sample } from './parts.ts';
import { PERSONAL, PERSONAL_MAIL } from './personal.ts';
import { WORK, WORK_MAIL } from './work.ts';

async function filled({ address, name }: Address, samples: Sample[]): Promise<Mailbox> {
  const mailbox = new Mailbox(address, name);
  for (const sample of samples) await mailbox.add(makeMail(sample));
  return mailbox;
}

/** The demo's mail: one person's own and work mailboxes. Everything in them is made up. */
export async function sampleMailboxes(): Promise<{ gmail: Mailbox; outlook: Mailbox }> {
  return { gmail: await filled(PERSONAL, PERSONAL_MAIL), outlook: await filled(WORK, WORK_MAIL) };
}
