/** The words that tell a secret from an ordinary number or link. Each list is alternatives of a pattern, in which a space stands for any short gap or a hyphen. */

const anyOf = (...lists: string[]): string =>
  `(?:${lists.join('|').replaceAll(' ', String.raw`(?:[\s-]{1,3})`)})`;
const pattern = (...lists: string[]): RegExp => new RegExp(anyOf(...lists), 'i');

/** The words before and after a code that goes without the word: "Enter 482913 to sign in". */
const ENTER = {
  latin: anyOf(
    'use|enter(?:ing)?|type|typing|input|key in|geben sie|gib|verwenden?(?: sie)?|nutzen?(?: sie)?|saisis(?:sez)?|entrez|utilisez?|tapez',
    'usa|utili[zc][ae]|introdu(?:ce|zca|za)|ingres[ae]|digit[ae]|insira|inserisci|gebruik|voer|vul|ange|använd|indtast|brug|bruk',
    'wpisz|użyj|wprowadź|zadejte|masukkan|gunakan|nhập',
  ),
  other: anyOf('введи(?:те)?|используй(?:те)?|введіть|输入|輸入'),
};
const GAP = String.raw`[\s*"“:：]{0,4}`;
export const ENTER_BEFORE = new RegExp(String.raw`(?:\b${ENTER.latin}|${ENTER.other})${GAP}$`, 'i');
export const ENTER_AFTER = new RegExp(
  String.raw`^[*"”,]{0,3}\s?` +
    anyOf(
      String.raw`to (?:verify|confirm|reset|activate|sign|log|approve|authori[sz]e|authenticate|validate|unlock|(?:complete|finish|access) (?:your|the|this|sign|log|sett)|(?:continue|proceed)(?:\W{0,2}$|\.| (?:(?:with|to) (?:your |the )?)?(?:sign|log|pay|account|regist)))`,
      String.raw`(?:as|for) (?:\w{1,10} ){0,3}(?:password|authentication|verification|sign ?in|log ?in)|(?:in|on|into|at) (?:the|your) (?:\w{1,10} ){0,2}(?:app|device|screen|prompt|(?:sign ?in|log ?in|verification) page)\b|when (?:prompted|asked)`,
      String.raw`(?:ein,? |in,? )?(?:um|zur|zum|pour|para|per|om|för att|for [aå]t?|aby|pro|untuk|để|чтобы|для|щоб) (?:\S{1,20} ){0,4}(?:frei(?:zu)?g|bestätig|an(?:zu)?meld|verifi|vérifi|valid|[ck]onfirm|conferm|connect|aprob|aprov|approv|autori|acced|acess|entrar|iniciar|log|bevestig|bekräft|bekr[æe]ft|godk|zatwierd|potwierd|zalog|přihl|masuk|xác|đăng|войти|вход|увійти|подтвер|підтвер)`,
      '.{0,4}(?:登录|登入|验证|驗證)',
    ),
  'i',
);
export const SIGN_IN_WITH = pattern(
  String.raw`\b(?:sign|log) ?in (?:to [\w.]{1,20} )?with \d{3}\s?\d{3}|\b(?:sign|log) ?in by (?:enter|typ)ing \d{4}`,
);

/** A request to type what the mail shows: "Enter the digits below". */
const ENTER_THESE = {
  latin: anyOf(
    String.raw`(?:enter|type|input|key|tap|select) (?:in )?(?:(?:this|these|the following) (?:\w{1,5} ){0,2}(?:digits|numbers?|characters)|the (?:\w{1,5} )?(?:digits|numbers?|characters) (?:shown )?(?:above|below))|(?:number|digits)(?: above| below)? to (?:verify|sign|log)|paste this in(?:to)? the app`,
    String.raw`(?:gib|geben sie) (?:bitte )?(?:diese|die folgenden?|folgende) (?:\w{1,5} )?(?:ziffern|zahl|nummer)|(?:saisis|entre|tape)\w{0,3} (?:ces (?:\w{1,5} )?chiffres|ce numéro)`,
    String.raw`(?:introdu|ingres|digit|insir|inseris)\w{1,3} (?:est[eo]s?|esses?|quest[eo]) (?:\w{1,7} )?(?:d[ií]gitos|n[uú]mero|cifre)|(?:voer|vul) (?:deze|dit) (?:\w{1,5} )?(?:cijfers|nummer)|ange dessa siffror|wpisz te cyfry`,
  ),
  other: anyOf(
    'введите (?:эти|следующие) (?:. )?цифры|(?:数字|番号)を.{0,10}入力|(?:输入|輸入)(?:以下|下面的?)?.{0,2}[数數]字|숫자를.{0,10}입력',
  ),
};

/** A warning that comes with a code, and with little else. */
const TELL_NOBODY = {
  latin: anyOf(
    String.raw`(?:not|never|don['’]t) (?:share|give|tell|disclose) (?:(?:this|it|these|them)(?:[.!]|$| (?:with|to|code|number|digits))|anyone)|never (?:\w{1,8} ){0,4}ask (?:you )?for (?:this|it)\b`,
    String.raw`(?:nummer|zahl|code|ihn) (?:niemals|nie|nicht|an niemanden) weiter|ne l[ea] (?:communiquez|partagez)|no l[oa] compartas?|não (?:o )?(?:com)?partilhe (?:est|ess|com)|non condividerl|deel (?:deze|dit) (?:\w{1,8} )?(?:nooit|niet|met niemand)|kimseyle payla|jangan (?:berikan|bagikan)`,
  ),
  other: anyOf(
    'никому (?:его )?не (?:сообщ|говор|переда)|请勿泄露|請勿洩[露漏]|(?:誰|他人|第三者)に.{0,2}教え|타인에게.{0,6}(?:알려|공유)',
  ),
};
export const KEEP_SECRET = pattern(TELL_NOBODY.latin, TELL_NOBODY.other);

/** Minutes are the life of a code, and of little else that stands on a line of its own. */
const SOON_OVER = anyOf(
  String.raw`(?:expires?|valid|good) (?:only )?(?:in|for|after) (?:the next )?(?:\d\d?|five|ten) min`,
);

/** A request that is answered with a code, whether or not the mail calls it one. */
const REQUEST = anyOf(
  '(?:verify|confirm) your (?:e-?mail|account|identity|device|log ?in|sign ?in)',
  String.raw`(?:e-?mail|account|identity) verification|reset your password|password reset|\d digit(?: number|s below)|security key`,
  "confirm (?:that )?it(?:['’]s| is) you|this key to (?:log|sign)|(?:finish|continue|complete) (?:signing|logging) in",
  ENTER_THESE.latin,
  TELL_NOBODY.latin,
  SOON_OVER,
);
export const VERIFY_YOUR = pattern(String.raw`\b${REQUEST}`, ENTER_THESE.other, TELL_NOBODY.other);

/**
 * Every cue for a code is one of these or holds a `CODE_WORD`, so other text needs no closer look. The scripts are
 * apart because a pattern that starts only where a word does is several times quicker.
 */
export const NAMELESS_CUE = {
  latin: pattern(
    String.raw`\b` +
      anyOf(
        REQUEST,
        SIGN_IN_WITH.source,
        String.raw`${ENTER.latin}${GAP}\d{3}`,
        '(?:verification|one ?time|single use) number',
      ),
  ),
  other: pattern(ENTER_THESE.other, TELL_NOBODY.other, String.raw`${ENTER.other}${GAP}\d{3}`),
};

export const CODE_WORD = pattern(
  String.raw`c[oó]d(?:e|ig|ic|ul)|\bcod\b|k[oó]{1,2}d|pass(?:word|wort|e\b)|kennwort|\b(?:otp|pin|[ms]?tan|2fa|token)\b`,
  'senha|contraseña|clave|wachtwoord|hasło|şifre|mã |код|парол|κωδικ|קוד|رمز|كود|کد|कोड|ओटीपी|รหัส',
  '码|碼|口令|コード|番号|パスワード|코드|번호',
);

/** Names of a one-time code that mean nothing else. */
export const CODE_NAME = pattern(
  String.raw`(?:verification|verify|security|authentication|authenticator|auth|authori[sz]ation|log ?in|logon|sign ?(?:in|on|up)|one ?time|single use|temporary|two (?:factor|step)|2 step|2fa|mfa|reset|recovery|backup|activation|validation|guard|launch|approval|pairing|\d digit|(?:four|six|eight) digit) (?:pass ?)?(?:code|pin\b)`,
  String.raw`(?:one ?time|single use|temporary) (?:password|token)|(?:one ?time|single use) number|(?:[2m]fa|reset|log ?in) token|verification (?:number|token)|\botp\b|\b[ms]tan\b`,
  '(?:bestätigungs|verifizierungs|verifikations|sicherheits|anmelde|einmal|authentifizierungs|aktivierungs|freischalt|freigabe|prüf)-?code|einmal-?(?:passwort|kennwort)|\\b(?:die|ihre|deine) tan\\b',
  "code (?:de |d['’])(?:vérification|sécurité|connexion|validation|authentification|activation|réinitialisation)|(?:code|passe) à usage unique",
  'c[oó]digo de (?:verifica|seguridad|segurança|acces|acesso|inicio|autentica|valida|a[c]?tiva|recupera|un solo uso|uso único)|(?:clave|contraseña|senha) (?:tempor|de un solo uso|de uso único|dinámica)',
  'codice (?:di (?:verifica|sicurezza|accesso|autenticazione|attivazione)|monouso|temporaneo)|usa e getta|cod(?:ul)? (?:tău |dvs\\.? )?de (?:verificare|securitate)',
  '(?:verificatie|beveiligings|inlog|aanmeld|bevestigings)code|eenmalige? (?:code|wachtwoord)',
  '(?:verifierings|verifikations|bekræftelses|bekreftelses|säkerhets|sikkerheds|sikkerhets|engångs|engangs|inloggnings)kod|(?:vahvistus|turva|kirjautumis)koodi',
  'kod(?:u|em)? (?:weryfikac|jednorazow|bezpieczeństwa|logowania|autoryzac|potwierdz)|jednorazow[ye] (?:kod|hasło)|(?:ověřovací|overovací|přihlašovací|ellenőrző|megerősítő|belépési) kód',
  '(?:doğrulama|güvenlik|onay|giriş) kodu|tek kullanımlık|kode (?:verifikasi|keamanan|masuk)|kod (?:pengesahan|keselamatan)|mã (?:xác (?:minh|thực|nhận)|bảo mật|đăng nhập)',
  'код (?:для )?(?:подтвержд|провер|безопасн|вход|авториз|підтвердж|перевір|восстановл)|(?:проверочный|одноразов(?:ый|ий)) (?:код|пароль)',
  'κωδικός (?:επαλήθευσης|επιβεβαίωσης|ασφαλείας)|קוד ה?אימות|(?:رمز|كود) (?:التحقق|التأكيد|الأمان|الدخول)|کد ت[أا]یید|सत्यापन कोड|ओटीपी|รหัส(?:ยืนยัน|ผ่านครั้งเดียว)',
  '(?:验证|校验|动态|安全|登录|确认)(?:代|密)?码|(?:驗證|認證|動態|安全|登入|確認)(?:代|密)?碼|一次性(?:密|代)[码碼]|动态口令',
  '(?:認証|確認|検証|セキュリティ|ログイン|ワンタイム) ?(?:パス)?コード|認証番号|ワンタイム ?パスワード|(?:인증|보안|확인|로그인) ?(?:번호|코드)|일회용 ?비밀번호',
);

export const TEMPORARY_PASSWORD = pattern(
  '(?:temporary|one time|initial) password|(?:vorläufiges|temporäres) (?:passwort|kennwort)|passe (?:provisoire|temporaire)',
  'contraseña (?:temporal|provisional)|senha (?:temporária|provisória)|password (?:temporanea|provvisoria)|tijdelijke? wachtwoord',
  'временный пароль|仮パスワード|临时密码|임시 비밀번호',
);

/** "Code" on its own, which can be any kind of code. */
export const PLAIN_CODE = pattern(
  String.raw`(?<!redacted\s)\b(?:(?:pass|zugangs)?codes?|c[oó]digo|codice|kod(?:e|en|u|unuz)?|kód|koodi|pin|tan)\b`,
  'код|κωδικός|קוד|رمز|कोड|รหัส|代码|代碼|コード|코드',
);

/** "Your code", as services that send one begin. */
export const YOUR_CODE = pattern(
  String.raw`\b(?:your|deine?|ihre?|votre|ton|tu|su|seu|tuo|je|uw|din|twój) (?:[\w.]{1,20} ){0,2}(?:(?:pass|zugangs)?code|c[oó]digo|codice|kode?|pin|tan)\b`,
  'ваш код|váš kód|kodunuz|koden din|kode? anda|パスコード',
);

/** "The code", with no word to say which kind. */
export const THE_CODE = pattern(
  String.raw`(?:^|\n[>\x20]{0,16}|\b(?:the|this|following|den|der|diesen|folgenden|le|ce|el|este|siguiente|o|il|questo|seguente|de|deze|volgende|ten|poniższy|denna|denne) )\**(?:(?:pass|access |zugangs)?code|c[oó]digo|codice|kode?|код)`,
);

export const CONFIRMATION_CODE = pattern(
  'confirmation code|code de confirmation|c[oó]digo de confirma|codice di conferma',
);

/** Names that a booking's or a payment's reference shares with one-time codes. */
export const REFERENCE_NAME = pattern(
  CONFIRMATION_CODE.source,
  '(?:authori[sz]ation|auth|approval) code|bestätigungs-?code|bevestigingscode|bekr[æe]ftelseskode|kod potwierdz|onay kodu',
  'код подтвержд|确认[码代]|確認[碼代コ]|확인 ?(?:번호|코드)',
);

/** Business that is done, and so waits for no code. */
export const SETTLED = pattern(
  String.raw`\b(?:table|booking|reservation|appointment|order|stay|rental|trip|flight|seats?|tickets?|visit|registration|payment|donation|purchase) (?:(?:at|for|with|on|to) [^\n.]{1,40} )?(?:(?:is|are|was|has been|have been) (?:now )?)?(?:confirmed|booked|reserved|received|approved|scheduled|successful)`,
  String.raw`thanks? (?:you )?for (?:your (?:order|booking|reservation|donation|payment|purchase)|booking)|you(?:['’]re| are) (?:all )?booked|received your (?:payment|order|donation)|your receipt|\b(?:table for|party of) (?:\d|two|three|four)|has been (?:logged|submitted|processed|cancell?ed)`,
  String.raw`(?:reservierung|buchung|termin|bestellung|tisch) (?:ist|wurde) (?:bestätigt|gebucht|reserviert)|dank für (?:ihre|deine) (?:buchung|reservierung|bestellung)`,
  String.raw`(?:table|réservation|rendez vous|commande) (?:est|a été) (?:bien )?(?:confirmé|réservé)|(?:reserva|cita|mesa|pedido|consulta|prenotazione|appuntamento|ordine) (?:está|ha sido|foi|è|è stat[ao]) conf[ie]rma[dt]`,
  '(?:merci pour votre|gracias por (?:tu|su)|obrigad[oa] pela sua|grazie per la tua|bedankt voor (?:je|uw)) (?:r[eé]serv|prenotazione|commande|compra|bestelling|boeking)',
  '(?:reservering|boeking|afspraak|bestelling) is bevestigd|rezerwacja (?:została|jest) potwierdzona|(?:бронирование|бронь|запись|заказ) подтвержд[её]н',
  '予約[がをは]?(?:確定|完了|承り)|(?:预订|预约|預訂|預約)(?:已确认|已確認|成功)|예약이? ?(?:완료|확정)',
);

export const ENTER_CODE = pattern(
  String.raw`\b(?:enter|type|input)\b|eingeben|geben sie|saisi|introdu[cz]|ingres|digite|inseris|invoer|\bvoer\b|wpisz|введи|入力|输入|輸入|입력`,
);

/** The number is to be typed, and yet is no secret. */
export const OTHER_USE = pattern(String.raw`\btrack|reference|\bquote\b|refer to`);

/** Whatever can mark a code where the passage is not plainly about signing in. */
export const WEAK_CUE = pattern(
  YOUR_CODE.source,
  CONFIRMATION_CODE.source,
  SIGN_IN_WITH.source,
  THE_CODE.source,
);

export const BOOKING = pattern(
  'booking|r[eé]serv|flight|hotel|check ?in|itinerary|trip|order|ticket|meeting|webinar|conference|dial',
);
export const OFFER = pattern(String.raw`\d ?%|checkout|discount|free shipping|rabatt|réduction|descuento`);

/** Words of a mail that is about getting into an account. */
export const SIGNING_IN = pattern(
  String.raw`verif|vérif|authenticat|\b(?:sign|log)(?:ing|ging|ed|ged)? ?(?:in|on)(?:to)?\b|two (?:factor|step)|\b2fa\b|(?:reset|change) (?:your |the )?password|password reset`,
  "confirm (?:your|this|that|it['’]s) (?:e-?mail|account|identity|address|you)|(?:not|never|n['’]t) share (?:this|it|the|your)",
  String.raw`enter (?:this|the following|the) (?:confirmation )?code`,
  'anmeld|einlogg|bestätig|connexion|connecter|iniciar sesión|inicio de sesión|acceder|acessar|iniciar sessão|fazer login|inloggen|logga in|zalog|giriş',
  'вход|войти|подтвер|ログイン|認証|登录|登入|验证|驗證|로그인|인증',
);

/** Codes that open no account. */
export const OTHER_CODE = pattern(
  String.raw`\b(?:promo(?:tion(?:al)?)?|discount|coupon|voucher|gift(?: card)?|pick ?up|collection|locker|delivery|offer|referral|invite|zip|postal|post|area|country|dial(?:l?ing)?|error|status|exit|return|response|result|fault|source|sample|product|item|tracking|booking|reservation|sort|swift|bank|branch|tax|billing|colou?r|qr|bar|dress|course|door|gate|meeting|conference|participant|priority|wi ?fi|employee|staff|project|cost|class|supplier|vendor|store|commodity|tariff|membership|parking|room) ?code|code review|code (?:for|to) (?:the|your|our) (?:\w{1,10} )?(?:door|gate|locker|lock ?box|garage|building|wi ?fi)`,
  "c[oó]d(?:e|igo|ice) (?:de |di |d['’])?(?:promo|postal|suivi|seguimiento|rastre|tracciamento|prenotazione|pedido|commande|réduction|erreur|error|erro|descuento|desconto|sconto|source|réservation|reserva|fiscale|client)",
  'промо ?код|код (?:ошибки|товара|заказа)|kod (?:pocztowy|rabatowy|błędu)|(?:エラー|クーポン|ソース|商品)コード|(?:错误|优惠|源)代码|(?:오류|할인|쿠폰) ?코드',
);

/** Words that name the number right after them as something else. */
export const OTHER_NUMBER = new RegExp(
  anyOf(
    String.raw`\b(?:order|invoice|ticket|bug|issue|case|ref(?:erence)?|booking|tracking|customer|member|(?<!your\s)account|card|ending(?: in| with)?|(?<!apple\s)id|no|nr|tel|telephone|(?<!your\s)phone|phone number|call(?: us)?(?: at| on)?|text|fax|ext|suite|box|room|flight|port|version|revision|commit|change|line|build|rfc|error|zip|total|amount|usd|eur|gbp|inr|rs|chf|copyright)`,
    'bestell(?:ung|nummer)|rechnung|kundennummer|commande|facture|pedido|factura|ordine|заказа?|订单号?|訂單|注文番号|주문 ?번호|尾号|电话|電話',
  ) + String.raw`(?: number)?(?: is)?[\s.,;:：#*|]{0,5}$`,
  'i',
);

/** What a link's text or sentence says when the link gets someone into an account. */
export const LINK_PURPOSE = pattern(
  String.raw`(?:reset|change|set|choose|create|recover|update|forgot) (?:up )?(?:[\w'’]{1,20} ){0,3}password|password (?:reset|recovery)|reset (?:it|link)|(?:magic|verification|activation|confirmation|one time) link`,
  String.raw`\b(?:sign|log) ?(?:me )?(?:in|on)(?:to)?\b|(?:verify|confirm|activate|validate|recover|unlock) (?:[\w'’]{1,20} ){0,3}(?:e-?mail|account|address|identity|device|registration|sign ?up)|\bverify\b(?: now| me|\W{0,3}$)|back into your account|approve (?:this |the |your )?(?:sign|log)|(?:complete|finish) (?:your )?(?:registration|sign(?:ing)? ?up)`,
  String.raw`(?:passwort|kennwort) (?:\S{1,20} ){0,3}(?:vergessen|zurück|ändern|festlegen)|neues passwort|zurücksetzen|anmelden|anmeldelink|einloggen|(?:mail|adresse|konto) (?:zu )?(?:bestätigen|verifizieren|aktivieren)|bestätigen? (?:sie )?(?:ihre?|deine?) (?:e-mail|konto)`,
  String.raw`réinitialis|passe oublié|nouveau mot de passe|(?:se|me|vous) connecter|connectez vous|lien (?:de connexion|magique)|(?:confirme|vérifie|active)[rz] (?:\S{1,10} )?(?:adresse|compte|e-?mail)`,
  String.raw`restablec|(?:cambi|recuper|alter|cri|cre)(?:ar|a|e) (?:\S{1,10} ){0,2}(?:contraseña|senha)|recuper(?:ar|a|e) (?:\S{1,3} )?(?:cuenta|conta)|inici(?:ar|a|e) sesi|(?:enlace|link) (?:mágico|de acc?ess?o|para entrar)|(?:verific|confirm|activ|ativ)(?:ar|a|e) (?:\S{1,10} ){0,2}(?:correo|cuenta|conta|e-?mail|account|indirizzo)|redefini|iniciar sessão|fazer login|reimposta|\baccedi\b`,
  String.raw`wachtwoord (?:opnieuw|herstel|reset|wijzig)|inloggen|(?:mailadres|account) (?:te )?(?:bevestigen|activeren)|återställ|logga in|nulstil|tilbakestill|z?resetuj|(?:reset|zmian[ay]) hasła|(?:nowe|zmień) hasło|zaloguj|potwierdź (?:adres|konto|e-?mail)|sıfırla|giriş yap|atur ulang|đặt lại mật khẩu|đăng nhập`,
  String.raw`(?:сброс|восстанов|смен|измен)\S{0,8} парол|войти|для входа|подтверди\S{0,3} (?:\S{1,10} )?(?:адрес|почт|e-?mail|аккаунт)|скинути пароль|увійти|إعادة تعيين|تسجيل الدخول|איפוס`,
  '重[置设設].{0,4}密[码碼]|密[码碼]重[置设設]|登录|登入|(?:验证|驗證|激活).{0,4}(?:邮|郵|账|帳|帐)|パスワード.{0,3}(?:再設定|リセット|変更)|ログイン|サインイン|メールアドレス.{0,2}(?:確認|認証)|비밀번호.{0,2}(?:재설정|변경)|로그인|이메일.{0,5}인증',
);

/** A subject that names a password is nearly always about setting one, whatever its other words. */
export const PASSWORD = pattern(
  String.raw`passwor[dt]|kennwort|mot de passe|contraseña|\bsenha|wachtwoord|lösenord|adgangskode|passord|salasan|hasł[oa]|\bhesl[oa]|jelsz[óa]|şifre`,
  'парол|kata sandi|mật khẩu|סיסמ|كلمة (?:المرور|السر)|पासवर्ड|รหัสผ่าน|密[码碼]|パスワード|비밀번호',
);

/** Said of a link that is a key. */
export const SHORT_LIVED = pattern(
  String.raw`link (?:\w{1,10} ){0,4}(?:once|(?:expires?|valid) (?:in|for|after) \d\d? (?:min|hour))`,
);

/** Links that stand beside the secret one in the same mail. */
export const OTHER_LINK = pattern(
  'unsubscribe|opt ?out|preferences|privacy|terms|help|support|learn more|contact|view (?:in|online)|app store|google play|facebook|twitter|instagram|linkedin|youtube|abmelden|abbestellen|désabonn|désinscri|配信停止|退订',
);
