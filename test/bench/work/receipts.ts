// Made-up receipts and newsletters, whose links are as long as those of the common mailing services.
import { createHash } from 'node:crypto';
import type { MailFields } from '../../webmail/index.ts';

let links = 0;
const token = (length: number) =>
  createHash('shake256', { outputLength: length })
    .update(String(links++))
    .digest('base64url')
    .slice(0, length);

/** Three forms of tracking: the target encrypted in the link, a few ids, and the real page with campaign fields. */
const TRACKERS = {
  encrypted: () => `https://click.mail.example.com/ls/click?upn=${token(420)}`,
  ids: () => `https://news.example.org/track/click?u=${token(25)}&id=${token(10)}&e=${token(10)}`,
  campaign: () =>
    `https://www.example.net/p/${token(10)}?utm_source=email&utm_medium=transactional&utm_campaign=order_${token(8)}&utm_content=${token(16)}`,
};
type Link = (words: string) => string;

const ITEMS = ['Steel kettle, 1.7 l', 'Tea towels, set of three', 'Oak chopping board', 'Enamel mug, blue'];
const STORIES = [
  [
    'The harbour bridge reopens',
    'After fourteen months of repairs, buses and bicycles cross again from Monday. Cars have to wait until the spring.',
  ],
  [
    'What to sow in February',
    'Broad beans and onion sets can go in now, as long as the soil is not waterlogged. Keep the tomatoes indoors.',
  ],
  [
    'Library hours change',
    'The central library will stay open until nine on Thursdays, and close an hour earlier on Saturdays.',
  ],
  [
    'A bakery turns one hundred',
    'Four generations have kept the same oven going. We asked the present owner what has changed, and what never will.',
  ],
  [
    'Your letters',
    'Readers answer last week’s piece on parking fees, and few of them agree with one another.',
  ],
];

const frame = (
  link: Link,
  content: string,
) => `<table width="600"><tr><td>${link('View in your browser')}</td></tr>
  <tr><td>${link('<img src="https://img.example.com/logo.png" alt="Example" width="120" height="40">')}</td></tr>
  <tr><td>${content}</td></tr>
  <tr><td><p>${['Help', 'Your account', 'Privacy'].map(link).join(' · ')}</p>
  <p>You get this mail because you have an account with us. Example Ltd, 1 Mill Lane, Exampleton. ${link('Unsubscribe')}</p></td></tr></table>`;

const receipt = (link: Link) => `<h1>Thank you for your order</h1>
  <p>We have received order ${link('204-117')}, and will write again when it is on its way. It should arrive on Thursday.</p>
  <table>${ITEMS.map((item, i) => `<tr><td>${link(item)}</td><td>1</td><td>${12 + i * 7}.50</td></tr>`).join('')}
  <tr><td>Total, with tax</td><td></td><td>92.00</td></tr></table>
  <p>It goes to 12 Station Road, Exampleton, and was paid by the card that ends in 0042.</p>
  <p>${link('Track your parcel')}</p><p>You can ${link('return any item')} within thirty days.</p>`;

const newsletter = (link: Link) =>
  STORIES.map(([title, text]) => `<h2>${link(title!)}</h2><p>${text}</p><p>${link('Read more')}</p>`).join(
    '',
  );

export const receiptsAndNewsletters = (): MailFields[] =>
  Object.entries(TRACKERS).flatMap(([form, target]) => {
    const link: Link = (words) => `<a href="${target().replaceAll('&', '&amp;')}">${words}</a>`;
    return Object.entries({ Receipt: receipt, Newsletter: newsletter }).map(([kind, content]) => ({
      subject: `${kind} with ${form} links`,
      from: 'Example <mail@example.net>',
      html: frame(link, content(link)),
    }));
  });
