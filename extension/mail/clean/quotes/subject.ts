import { phrases } from './phrases.ts';

const REPLY = new Set(
  phrases(`re, aw, antw, antwort, sv, svar, r, rif, res, resp, ref, réf, rép, odp, odpověď, ynt, yan, vá, válasz,
  ats, atb, vast, odg, bls, trả lời, απ, σχετ, отв, ответ, на, відп, відповідь, отг, השב, תשובה, رد, پاسخ, ตอบ,
  ตอบกลับ, उत्तर, 回复, 回覆, 答复, 答覆, 返信, 회신, 답장`),
);

const FORWARD = new Set(
  phrases(`fw, fwd, forward, wg, wtr, tr, rv, reenv, enc, i, inoltro, vb, vl, vs, videresend, doorst, pd, fs, ilt,
  i̇lt, továbbítás, pers, redir, trs, chuyển tiếp, πρθ, προωθ, пересл, переслано, пер, הועבר, إعادة توجيه, ส่งต่อ, 转发,
  轉寄, 轉發, 転送, 전달`),
);

/** The first prefix, after the tags that lists and gateways put in front: `[team] EXTERNAL: Re[2]:`. */
const PREFIX =
  /^(?:\s*(?:\[[^\]:]{0,60}\]|\*{1,3}\w{1,12}\*{1,3}|ext(?:ernal)?:)){0,4}\s*\[?([\p{L}\p{M} ]{1,16})\.?(?:[[(^]?\d{1,3}[\])]?)?\s?[:：]/iu;

type SubjectKind = 'reply' | 'forward' | 'neither';

export function subjectKind(subject: string, body: string): SubjectKind {
  const prefix = PREFIX.exec(subject.slice(0, 300))?.[1]?.trim().toLowerCase() ?? '';
  // VS: marks a reply in Finnish and a forward in Danish and Norwegian.
  if (prefix === 'vs' && /Lähettäjä:|kirjoitti/.test(body)) return 'reply';
  if (REPLY.has(prefix)) return 'reply';
  return FORWARD.has(prefix) || /\(fwd\)$/i.test(subject.trimEnd()) ? 'forward' : 'neither';
}
