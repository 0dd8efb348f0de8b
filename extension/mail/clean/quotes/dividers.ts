import { anyOf } from './phrases.ts';

const FORWARDED =
  anyOf(`forwarded (?:message|e?-?mail|by), begin forwarded, start of forwarded, message forwarded,
  weitergeleitete? (?:nachricht|von), anfang der weitergeleiteten, message (?:transféré|transmis|réexpédié),
  début du message (?:transféré|réexpédié), mail transféré, mensaje reenviado, inicio del mensaje reenviado,
  missatge reenviat, messaggio inoltrato, inizio (?:del )?messaggio inoltrato, mensagem (?:re)?encaminhada,
  início da mensagem (?:re)?encaminhada, doorgestuurd bericht, begin doorgestuurd, vidarebefordrat,
  videresendt (?:melding|meddelelse|besked), start på videresendt, välitetty viesti, edelleenlähetetty viesti,
  välitetty alkuperäinen, edastatud (?:kiri|sõnum), (?:treść |początek )?przekaz(?:yw)?anej wiadomości,
  przekazana wiadomość, wiadomość przekazana, přeposlaná zpráva, začátek přeposílané, preposlaná správa,
  začiatok preposlanej, továbbított (?:üzenet|levél), mesaj redirec[țţ]ionat, începe mesajul redirec,
  proslijeđena poruka, započni proslijeđenu, posredovano sporočilo, [iİ]letilen (?:[iİ]leti|mesaj),
  yönlendirilen (?:[iİ]leti|mesaj), [iİ]leti başlangıcı, пересылаемое сообщение, пересланное сообщение,
  перенаправленное сообщение, начало переадресованного, переслане повідомлення, перенаправлене повідомлення,
  початок листа, препратено (?:съобщение|писмо), προωθημένο μήνυμα, έναρξη προωθημένου, הודעה שהועברה,
  رسالة معاد توجيهها, الرسالة المعاد توجيهها, pesan terusan, pesan yang diteruskan, thư đã chuyển tiếp,
  ข้อความที่ส่งต่อ, 转发的?邮件, 已转发邮件, 下面是被转发的邮件, 轉寄的?郵件, 開始轉寄郵件, 転送されたメッセージ, 転送メッセージ,
  전달된 메시지, 전달된 메일`);

const ORIGINAL =
  anyOf(`original(?: message| e?-?mail| appointment| text)?(?: follows)?, reply message, antwort-?\\s?nachricht, previous message,
  ursprüngliche (?:nachricht|mitteilung|e?-?mail), original-?\\s?nachricht, message d['’]origine,
  message (?:original|initial), (?:e-)?mail (?:original|d['’]origine), mensaje original, missatge original,
  messaggio originale, mensagem (?:original|de origem), oorspronkelijk bericht, origineel bericht,
  ursprungligt meddelande, originalmeddelande, oprindelig (?:meddelelse|besked), opprinnelig melding,
  original (?:melding|besked), alkuperäinen viesti, algne (?:kiri|sõnum), oryginalna wiadomość,
  wiadomość oryginalna, původní (?:zpráva|e-mail), pôvodná správa, eredeti üzenet, mesaj(?:ul)? original,
  izvorna poruka, originalna poruka, izvirno sporočilo, ori?jinal mesaj, özgün [iİ]leti, исходное сообщение,
  оригінальне повідомлення, вихідне повідомлення, оригинално (?:съобщение|писмо), αρχικό μήνυμα, הודעה מקורית,
  الرسالة الأصلية, pesan asli, thư gốc, tin nhắn gốc, ข้อความต้นฉบับ, 原始邮件, 邮件原件, 回复的原邮件, 原始郵件, 原始訊息,
  元のメッセージ, オリジナルメッセージ, 원본 메시지, 원본 메일`);

const DRAWN = String.raw`[-_=*—–‐#]`;
const FORWARD_DIVIDER = new RegExp(`^[-_=*—–‐# ]{0,80}${FORWARDED}`, 'i');
const ORIGINAL_DIVIDER = new RegExp(
  String.raw`^(?:${DRAWN}{2,80} {0,2}${ORIGINAL} {0,2}${DRAWN}{2}|${ORIGINAL}:?$)`,
  'i',
);
/** What help desks put above their own text. */
const REPLY_ABOVE =
  /^[-_=*#/^ ]{2,80}(?:please )?(?:type your |write )?(?:reply|write|respond) above this line/i;

/** Tobit David draws no line. */
const DAVID = /^Original Message processed by david/;

export const isForwardDivider = (line: string): boolean => FORWARD_DIVIDER.test(line);

/** `drawn` is enough to start a quoted original; `bare` words need a header block below them. */
export function originalDivider(line: string): 'drawn' | 'bare' | null {
  if (ORIGINAL_DIVIDER.test(line)) {
    // A draft and its revision can also stand under "--- Original ---".
    return /^[-_=—–‐]/.test(line) && !/^\W+original(?: text)?\W+$/i.test(line) ? 'drawn' : 'bare';
  }
  return REPLY_ABOVE.test(line) || DAVID.test(line) ? 'drawn' : null;
}
