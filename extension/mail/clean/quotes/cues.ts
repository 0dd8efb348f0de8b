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
  `^${wholeWords('hi, hello, hey, dear, hallo, liebe, lieber, bonjour, salut, hola, olá, ciao, hej, hei, hoi, cześć, привет, здравствуйте')}`,
  'iu',
);

/** How much of a reply's start is searched for such words. */
const CUE_REACH = 2000;

export const pointsBelow = (ownText: string): boolean =>
  POINTS_BELOW.test(ownText.slice(0, CUE_REACH).replace(/\s+/g, ' '));

/** Nothing, or only "Hi Ada,": the reply itself must be further down. */
export function saysNothingYet(ownText: string): boolean {
  const text = ownText.trim();
  if (text.length > 40 || text.includes('\n')) return false;
  const words = wordsOf(text).length;
  if (GREETING.test(text)) return words <= (text.endsWith(',') ? 4 : 2);
  return text === '' || (words === 1 && text.endsWith(',') && !/^thank/i.test(text));
}
