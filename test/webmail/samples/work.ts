import { at, newsletter, pdf, thread, type Sample } from './parts.ts';

export const WORK = { name: 'Alex Marsh', address: 'a.marsh@example.org' };

const ME = `${WORK.name} <${WORK.address}>`;
const DANA = 'Dana Whitfield <d.whitfield@example.org>';
const KENJI = 'Kenji Sato <k.sato@example.org>';
const SUPPLIER = 'Ingrid Holm <ingrid@racking.example.com>';

const INVITATION = [
  'BEGIN:VCALENDAR',
  'VERSION:2.0',
  'PRODID:-//Example//Calendar//EN',
  'METHOD:REQUEST',
  'BEGIN:VEVENT',
  'UID:planning-2027@example.org',
  'DTSTAMP:20261216T100000Z',
  'DTSTART:20270107T100000Z',
  'DTEND:20270107T113000Z',
  'SUMMARY:Planning for 2027',
  'LOCATION:Room 2',
  'ORGANIZER;CN=Dana Whitfield:mailto:d.whitfield@example.org',
  'END:VEVENT',
  'END:VCALENDAR',
  '',
].join('\r\n');

export const WORK_MAIL: Sample[] = [
  ...thread(
    'outlook',
    {
      from: DANA,
      cc: KENJI,
      subject: 'Budget for the first quarter',
      date: at('12-08 09:02'),
      labels: ['Inbox', 'Important'],
      text: 'Alex,\n\nThe draft budget is attached. Can you check the warehouse lines by Friday?\n\nDana',
      attachments: [
        {
          name: 'budget-q1.csv',
          type: 'text/csv',
          content: 'line,owner,amount\nRacking,Alex,18400\nScanners,Kenji,6200\nTraining,Dana,3500\n',
        },
      ],
    },
    {
      from: ME,
      cc: KENJI,
      date: at('12-09 15:26'),
      labels: ['Sent'],
      text: 'Racking is too low: the quote came to 21,750 with fitting. The other lines look right.\n\nAlex',
    },
    {
      from: KENJI,
      to: [ME, DANA],
      date: at('12-10 08:47'),
      labels: ['Inbox'],
      text: 'I can put off half of the scanners until April, which frees 3,100.\n\nKenji Sato\nIT Operations',
    },
    {
      from: DANA,
      to: [ME, KENJI],
      date: at('12-17 16:10'),
      labels: ['Inbox', 'Unread', 'Starred'],
      text: 'Approved at 21,750. Alex, please place the order before 23 December so that we keep this year’s price.',
    },
  ),
  ...thread(
    'outlook',
    {
      from: SUPPLIER,
      subject: 'Quote Q-7731: pallet racking',
      date: at('12-04 13:15'),
      labels: ['Projects/Warehouse move'],
      text: 'Dear Alex,\n\nPlease find our quote attached. Delivery takes four weeks from the order.\n\nKind regards\nIngrid Holm',
      attachments: [
        {
          name: 'quote-Q-7731.pdf',
          type: 'application/pdf',
          content: pdf([
            'Quote Q-7731',
            '42 bays of pallet racking: 18,900.00',
            'Fitting: 2,850.00',
            'Total: GBP 21,750.00',
            'Valid until 23 December 2026',
          ]),
        },
      ],
    },
    {
      from: ME,
      date: at('12-04 14:40'),
      labels: ['Sent'],
      text: 'Thank you, Ingrid. Does the fitting include the load inspection?',
    },
    {
      from: SUPPLIER,
      date: at('12-07 08:30'),
      labels: ['Projects/Warehouse move'],
      text: 'It does, and you get the certificate on the same day.',
    },
  ),
  ...thread(
    'outlook',
    {
      from: KENJI,
      subject: 'Label printers down in bay 3',
      date: at('12-14 07:41'),
      labels: ['Inbox'],
      text: 'Both printers lost the network at 07:10. Please use bay 1 until I have had a look.',
    },
    {
      from: KENJI,
      to: ME,
      date: at('12-14 09:05'),
      labels: ['Inbox'],
      text: 'Fixed: a switch had failed. 37 labels need printing again.',
    },
  ),
  {
    from: DANA,
    cc: KENJI,
    subject: 'Planning for 2027',
    date: at('12-16 10:00'),
    labels: ['Inbox', 'Unread'],
    text: 'Please bring your three priorities for the year.',
    attachments: [{ name: 'invite.ics', type: 'text/calendar', content: INVITATION }],
  },
  {
    from: 'People Team <people@example.org>',
    subject: 'Opening hours over the holidays',
    date: at('12-02 11:00'),
    labels: ['Inbox'],
    text: 'The site closes at noon on 24 December and opens again on 4 January. Up to five days of leave carry over.',
  },
  {
    from: 'People Team <people@example.org>',
    subject: 'Your salary review',
    date: at('11-25 15:00'),
    labels: ['Personal'],
    text: 'Dear Alex,\n\nFrom 1 January your salary rises by 3.5%. This letter is confidential.',
  },
  {
    from: 'Expenses <expenses@example.org>',
    subject: 'Claim 3318 approved',
    date: at('11-20 12:12'),
    labels: ['Archived'],
    text: 'Your claim of £84.60 for the train to Leeds will be paid with your November salary.',
  },
  {
    from: 'Logistics Weekly <weekly@news.example.org>',
    subject: 'Port delays ease, diesel rises',
    date: at('12-18 06:30'),
    labels: ['Inbox', 'Unread'],
    text: 'View this mail in your browser.',
    html: newsletter('Logistics Weekly', 'The week in three minutes', {
      'Port delays ease': 'Containers now wait two days on average, down from five in October.',
      'Diesel rises': 'Hauliers expect to add a 2% surcharge from February.',
    }),
  },
  {
    from: 'Accounts <accounts@carrier.example.com>',
    subject: 'Overdue: invoice 88412',
    date: at('12-15 09:30'),
    labels: ['Inbox', 'Starred'],
    text: 'Invoice 88412 for £1,240.00 was due on 10 December. Please tell us when we can expect payment.',
  },
  {
    from: ME,
    to: SUPPLIER,
    subject: 'Order for quote Q-7731',
    date: at('12-18 17:20'),
    labels: ['Drafts'],
    text: 'Dear Ingrid,\n\nWe would like to go ahead. Our order number is',
  },
  {
    from: 'Mailbox Support <support@alerts.example.com>',
    subject: 'Your mailbox is full',
    date: at('12-13 02:44'),
    labels: ['Spam', 'Unread'],
    text: 'Sign in within 24 hours to keep your mail.',
  },
  {
    from: 'Canteen <canteen@example.org>',
    subject: 'Menu for this week',
    date: at('12-07 08:00'),
    labels: ['Trash'],
    text: 'Monday: leek soup. Friday: fish pie.',
  },
].map((mail) => ({ to: ME, ...mail }));
