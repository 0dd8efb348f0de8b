/** Cleaning beside html-to-text: growth with the input, speed, output size, lost words, and the public cases. */
import { readFileSync } from 'node:fs';
import { compile } from 'html-to-text';
import PostalMime from 'postal-mime';
import { cleanBody, htmlToText } from '../../extension/mail/clean/index.ts';
import { FORMS, scorePublicCases } from '../cleaning.ts';
import { corpusFiles } from '../corpus.ts';
import { hasSharedData } from '../shared-data.ts';

/** Ten times the input may take this many times as long. A quadratic step would take a hundred. */
const MAX_GROWTH = 25;
const ROUNDS = 5;

const peer = compile({ wordwrap: false });
/** Only the words that are shown, with the cells and options kept apart that the default runs together. */
const peerWords = compile({
  wordwrap: false,
  selectors: [
    { selector: 'a', options: { ignoreHref: true } },
    ...['img', 'title'].map((selector) => ({ selector, format: 'skip' })),
    ...['td', 'th', 'tr', 'option', 'center'].map((selector) => ({ selector, format: 'block' })),
  ],
});

/** Each job's best processor time in milliseconds. They take turns, so that other load falls on all alike. */
function bestTimes(...jobs: (() => unknown)[]) {
  const best = jobs.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    jobs.forEach((job, index) => {
      const start = process.cpuUsage();
      job();
      const { user, system } = process.cpuUsage(start);
      best[index] = Math.min(best[index], (user + system) / 1000);
    });
  }
  return best;
}

const rounded = (value: number) => Number(value.toPrecision(3));
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const clean = (html: string, subject: string | null = 'Re: x') => cleanBody({ html, text: null, subject });

async function load(groups?: Parameters<typeof corpusFiles>[0]) {
  const mails = [];
  for (const file of await corpusFiles(groups)) mails.push(await PostalMime.parse(readFileSync(file)));
  return mails;
}

const pages = (await load(['hard-ham-1'])).flatMap(({ html }) => (html ? [html] : []));

function growth() {
  const shapes = {
    'real mail': pages[0],
    'nested elements': '<div><b>word ',
    'nested tables': '<table><tr><td>word<td>',
    'stray end tags': '<span></p></td>word',
    'table rows': '<tr><td>word<td>42',
    'style rules': '<style>.a{display:none}</style><p class="a b">word',
    'quoted lines': '&gt; word word<br>\n',
    'answered quotes': 'On 2 Mar 2026 Ada wrote:<br>&gt; word<br>word<br>',
  };
  return Object.entries(shapes).map(([shape, unit]) => {
    const count = Math.ceil(200_000 / unit.length);
    const [small, large] = [count, count * 10].map((times) => `<table><td>${unit.repeat(times)}`);
    const [once, tenfold] = bestTimes(
      () => clean(small),
      () => clean(large),
    );
    if (tenfold / once > MAX_GROWTH) process.exitCode = 1;
    return {
      shape,
      '0.2 MB, ms': rounded(once),
      '2 MB, ms': rounded(tenfold),
      growth: rounded(tenfold / once),
    };
  });
}

function speed(name: string, mails: { html: string; subject?: string }[]) {
  const [ours, theirs] = bestTimes(
    () => mails.forEach(({ html, subject }) => clean(html, subject ?? null)),
    () => mails.forEach(({ html }) => peer(html)),
  );
  return {
    mail: name,
    messages: mails.length,
    'mean KB': rounded(sum(mails.map(({ html }) => html.length)) / mails.length / 1000),
    'ms each': rounded(ours / mails.length),
    'html-to-text, ms each': rounded(theirs / mails.length),
  };
}

function size() {
  const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const texts = pages.map((html) => htmlToText(html).text);
  const missing = pages.flatMap((html, index) => {
    const kept = new Set(wordsOf(texts[index]));
    // The peer leaves in what we mend or drop unseen, which would split its words differently.
    const shown = peerWords(html).replace(/\xad/g, '');
    return [...new Set(wordsOf(shown))].filter((word) => !kept.has(word));
  });
  const ours = sum(texts.map((text) => text.length));
  const theirs = sum(pages.map((html) => peer(html).length));
  const targets = sum(texts.flatMap((text) => text.match(/<\w+:\S+>/g) ?? []).map((target) => target.length));
  if (missing.length > 0) process.exitCode = 1;
  return {
    messages: pages.length,
    characters: ours,
    'of which link targets': targets,
    'html-to-text': theirs,
    'smaller by, %': rounded(100 * (1 - ours / theirs)),
    'words lost': missing,
  };
}

const plain = (await load()).flatMap(({ html, text, subject }) =>
  !html && text ? [{ html: FORMS['from Gmail'](text).html ?? '', subject }] : [],
);
console.table([
  speed('plain text, as Gmail serves it', plain),
  speed(
    'HTML in hard-ham-1',
    pages.map((html) => ({ html })),
  ),
]);
console.table(growth());
console.log(size());
if (hasSharedData) {
  for (const [name, form] of Object.entries(FORMS))
    console.log(`Public cases ${name}:`, scorePublicCases(form));
}
console.log(`Node ${process.version}.`);
