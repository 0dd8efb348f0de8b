import { anyOf, wholeWords, wordsOf } from './phrases.ts';

const COLOURS = anyOf('red, blue, green, bold, caps, capitals, italics, colou?r, purple, orange, yellow');
const ANSWERS = anyOf(
  'answers?, answered, comments?, commented, responses?, responded, repl(?:y|ies|ied), notes?, feedback, thoughts, remarks, edits',
);

const A_FEW_WORDS = String.raw`(?:[^\s.!?]{1,30} ){0,4}`;

/** The writer says that there is something to read in the quoted original. */
const POINTS_BELOW = new RegExp(
  wholeWords(`(?:see|read|look|find|check) …(?:below|beneath), ${ANSWERS} …(?:below|in-?line|in line|interspersed|embedded|in ${COLOURS}),
    (?:see|below|are) in-?\\s?line, in-?line below, (?:below|marked|highlighted|see) in ${COLOURS}, below (?:are|is) my, forwarding, fyi below,
    (?:I|I['’]ve|I have) (?:forwarded|pasted|copied) …below, passing (?:this|it) (?:on|along),
    (?:answered|replied|responded) (?:to )?(?:each|your questions), between the lines, (?:after|under|next to) (?:each|your) (?:question|point)s?,
    zur (?:info|kenntnis), weitergeleitet, leite …weiter, pour info, je (?:te |vous )?transf[eè]re, reenvío, encaminho, inoltro, ter info, пересылаю,
    siehe unten, s\\. ?u\\., (?:antworten|kommentare|anmerkungen) …(?:unten|im text|in rot|in blau),
    (?:voir|réponses?|commentaires?) …(?:ci-dessous|plus bas|dans le texte|en rouge|en bleu),
    (?:ver|respuestas?|respondo|comentarios) …(?:abajo|entre líneas|en rojo|en azul),
    (?:veja|ver|respostas?|comentários) …(?:abaixo|em vermelho|em azul),
    (?:vedi|risposte|commenti) …(?:sotto|di seguito|in rosso|in blu),
    (?:zie|antwoorden|reacties?) …(?:hieronder|onder|in het rood), (?:se|svar) …(?:nedan|nedenfor|under),
    (?:katso|vastaukset) …alla, (?:patrz|odpowiedzi) …poniżej, (?:viz|odpovědi) níže, lásd lent,
    (?:см\\.|смотрите|ответы|комментарии) …(?:ниже|в тексте), (?:див\\.|відповіді) нижче, cevaplar(?:ım)? aşağıda`).replaceAll(
    '…',
    A_FEW_WORDS,
  ) +
    '|' +
    anyOf('见下文, 見下文, 回复如下, 请见下, インラインで, 下記に回答, 아래 답변'),
  'iu',
);

const GREETING = new RegExp(
  `^${wholeWords('hi, hello, hey, dear, good (?:morning|afternoon|evening), guten (?:tag|morgen|abend), hallo, liebe, lieber, bonjour, salut, hola, olá, ciao, hej, hei, hoi, cześć, привет, здравствуйте')}`,
  'iu',
);

/** How much of a reply's start is searched for such words. */
const CUE_REACH = 2000;

export const pointsBelow = (ownText: string): boolean =>
  /^fyi\b/i.test(ownText) || POINTS_BELOW.test(ownText.slice(0, CUE_REACH).replace(/\s+/g, ' '));

/** A paragraph that a gateway or a letterhead puts above the writer's words. */
const BANNER =
  /^\W{0,5}(?:external(?: e-?mail| sender)?\W*$|(?:caution|warning|attention|external).{0,60}(?:outside|external)|this (?:e-?mail|message) (?:originated|came|is|was sent) from (?:outside|an external)|you don['’]t often get e-?mail)/i;
const PICTURE_OR_LINK = /!\[[^\]\n]{0,200}\]|<https?:[^\s>]{1,2000}>/g;

/** Nothing, or only "Hi Ada,": the reply itself must be further down. */
export function saysNothingYet(ownText: string): boolean {
  if (ownText.length > CUE_REACH) return false;
  const paragraphs = ownText.replace(PICTURE_OR_LINK, '').split(/\n\s*\n/);
  const text = paragraphs
    .filter((paragraph) => !BANNER.test(paragraph))
    .join('\n')
    .trim();
  if (text.length > 40 || text.includes('\n')) return false;
  const words = wordsOf(text).length;
  if (GREETING.test(text)) return words <= (text.endsWith(',') ? 4 : 2);
  return text === '' || (words <= 4 && text.endsWith(',') && !/thank/i.test(text));
}
