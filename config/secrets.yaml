# What is replaced by [redacted] before any text is kept. Lists of words are strings, split at white space.
# Every repeat in a pattern is bounded or possessive, so matching takes linear time.

# The prefixes and forms of keys are facts taken from the rules of gitleaks (https://github.com/gitleaks/gitleaks, MIT
# licence), with some additions. No string goes for its randomness alone: commit hashes and UUIDs must survive.
prefixes: >-  # each is followed by 16 characters or more, which are not plain words
  sk- sk_ rk_live_ rk_test_ rk_prod_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glptt- glcbt- glft-
  glffct- glimt- glagent- gloas- glsoat- GR1348941 glc_ glsa_ eyJrIjoi AIza ya29. GOCSPX- 1//0 ABSK bedrock-api-key- LTAI
  xoxa- xoxb- xoxc- xoxd- xoxe- xoxe. xoxo- xoxp- xoxr- xoxs- xapp- npm_ pypi- rubygems_ CLOJARS_ dckr_pat_ AKCp cmVmd
  hf_ api_org_ gsk_ xai- pplx- r8_ tvly- nvapi- lsv2_ pcsk_ SG. xkeysib- dop_v1_ doo_v1_ dor_v1_ shpat_ shpca_ shppa_
  shpss_ sq0atp- sq0csp- EAAA EAAC EAAM hvs. hvb. AGE-SECRET-KEY- ops_eyJ ATATT3 ATBB p8e- dp.pt. dp.st. dt0c01. duffel_
  EZAK EZTK FLWSECK fo1_ fm1a_ fm1r_ fm2_ fio-u- HRKU- lin_api_ NRAK- NRII- ntn_ sha256~ pscale_ PMAK- pnu_ tk-us- sntrys_
  sntryu_ shippo_ sgp_ squ_ sqp_ sqa_ tfp_ AQVN dnkey- sbp_ sb_secret_ tskey- nfp_ figd_
shapes:
  - 'sk-(?:ant|proj|svcacct|admin|or)-(?![\w-]{0,6}x{8})[\w-]{8}|[sr]k_(?:live|test)_\w{10}|gh[pousr]_[A-Za-z0-9]{20}'
  - '(?:A[KSB]IA|ACCA)[A-Z0-9]{16}\b'  # AWS
  - '(?:SK|dapi|key-)[0-9a-f]{32}|[0-9a-f]{32}-us\d'  # Twilio, Databricks, Mailgun, Mailchimp
  - 'eyJ[\w-]{8,200}+(?:\.[\w-]{8}|(?<=[\w-]{200}))'  # JSON web token
  - '[\w~.]{3}\dQ~[\w~.-]{31}'  # Azure
  - '[MNO][\w-]{22,27}\.(?=[\w-]{0,5}[A-Z])[\w-]{6}\.(?=[\w-]{0,26}\d)[\w-]{27}'  # Discord
  - 'AA(?=[\w-]{0,30}[a-z][A-Z0-9])[\w-][\w-]{30,32}$'  # Telegram
  - 'pat\w{14}\.[0-9a-f]{40}|\w{14}\.atlasv1\.|A3-[A-Z0-9]{6}-[A-Z0-9-]{24}'  # Airtable, Terraform, 1Password
  - 'LS0tLS1CRUdJTiB(?:SU0Eg|FQyB|PUEVOU1NI|QUklW)'  # a private key, in base64 once more

# Names that introduce a secret. The surer the name, the less its value needs to look like one.
names:
  password: >-
    password passwd passphrase passcode pass pwd pw psk pin requirepass masterauth passin passout bindpw rootpw dbpw adminpw passwort kennwort contraseña
    contrasena clave senha passe mdp пароль пароля паролем 密码 密碼 口令 パスワード 暗証番号 비밀번호 비번 암호 패스워드
  key: >-
    secret token credential credentials creds bearer authorization geheimnis secreto segredo jeton zugangsdaten
    credenciales credenciais identifiants токен токена токеном секрет 密钥 秘钥 金鑰 令牌 トークン シークレット 토큰 시크릿
  vague: >-  # often about something else
    key keys tokens secrets passwords auth oauth sig signature hmac salt pepper cookie appid session sessionid jsessionid phpsessid sid
    jwt pat csrf xsrf otp totp login schlüssel clé clef chave llave ключ ключа ключом キー 鍵 키
  # These are also found inside a word, as in PGPASSWORD and apiKey.
  stems: pass pwd secret token key schlüssel
  # Before `key` and its translations, these make it sure.
  sure: >-
    api access secret private priv signing encryption encrypt master license licence auth account app application client
    subscription admin service shared preshared deploy consumer hmac jwt aes webhook role write recovery product
    activation stream session crypto functions
  # Before `key` or `token`, these make it no secret.
  harmless: >-
    public pub publishable primary foreign sort partition cache idempotency object row range hash unique lookup storage
    routing dedup gpg pgp host site page next continuation pagination cancellation design pad eos bos unk sep cls mask max
  # After a name, these make it a fact about a secret.
  about: >-
    type name id ids file path dir url uri endpoint env var header field param prefix suffix length len size count limit
    min max expiry expires expiration ttl timeout lifetime age hasher algorithm alg method mode policy pattern regex format
    label placeholder hint error message version ref arn fingerprint usage budget rate enabled required provider at
    store backend issuer encryption
  # After a name, these change nothing.
  neutral: >-
    base data value val str string b64 base64 hex raw plain text prod production live staging stage dev test old new
    confirm confirmation

# In prose, what stands between a name and its value.
links:
  after: >-
    is was are be to as now 's it's its use using with ist lautet war auf es era a por est c'est en par é e para это на
    будет 是 为 為 成 は を 는 은 를 을 : ： = — – - → > --value --body
  before: as is for als ist como es comme est é как  # where the value comes first

values:
  # Words that stand where a secret might, and are none.
  plain: >-
    none null nil true false yes undefined empty blank unset default required optional string str text bytes bool boolean
    int integer number any object varchar char unknown hidden masked redacted removed omitted encrypted hashed changeme
    changeit placeholder example dummy test todo tbd value bearer basic include omit same-origin inherit enabled disabled
    read write await async function lambda self this invalid missing expired incorrect wrong correct valid unchanged same
    prompt input auto always never denied failed passed user username foobar here above below current-password
    new-password password passwd pass pwd secret token flag option argument parameter
  # What people say about a password, as in "the password is weak", beside words that end as participles and adjectives do.
  remarks: >-
    secure insecure strong stronger weaker short shorter longer simple complex unique random public private plaintext
    cleartext unknown written hidden forgotten broken given known shown stolen taken chosen present absent different
    important sufficient elsewhere somewhere nowhere there everywhere unsafe stale right ready something nothing anything
    enough inside outside again already either alphanumeric dynamic static lowercase uppercase bcrypt scrypt correct
  # Technical terms with a digit in them.
  terms: >-
    sha\d{1,3} md5 aes\d{0,3} rsa\d{0,4} bcrypt\d{0,2} user\d{1,3} [ehrp]s\d{3} ed25519 x25519 x509 pkcs\d{1,2} pbkdf2 argon2(?:id|i|d)? chacha20
    base\d\d(?:url)? b64 utf\d{0,2} oauth\d auth0 fido2 k[38]s s3 ec2 i18n e2e ipv[46] v\d{1,3} u?int\d{1,2} uuid\d wpa[23] tls\d{0,2}
    http\d python3 sqlite3 boto3 1password gpt\d? iso\d{0,5} rfc\d{0,5} \d{1,4}(?:ms|s|m|h|d|k|x|th|fa|[kmg]b|min|minutes|hours|days|bits?|chars|req|rps)

# Places that hold a secret whatever it is named. A pattern is tried where one of its `hints` starts a word, and its
# group `value` goes if it looks at least like `least`: a word (the default), mixed or random.
# ARGS stands for the arguments of one command, continued lines included, and VALUE for one argument.
places:
  - name: password in a URL
    hints: "://"
    pattern: '://[^\s:/@?#]{0,100}+:(?!\d{1,5}(?:[/?#,;)"'']|\s))(?P<value>[^\s/"<>][^\s"<>]{0,200})@(?=[\w\[/${])'
  - name: token as the user of a URL
    hints: "://"
    pattern: '://(?P<value>[\w.%-]{16,200}+)(?::[\w-]{0,20}+)?@'
    least: random
  - name: webhook
    hints: hooks webhooks webhookb2
    pattern: '(?:hooks\.slack\.com/\w{1,12}|hooks\.zapier\.com/hooks/catch|webhooks/\d{10,25}|webhookb2)/(?P<value>\w[\w/@-]{12,300}+)'
  - name: user and password as one argument
    hints: curl http xh wget smbclient lftp
    pattern: '\w++(?= )ARGS (?:-[a-zA-Z]{0,4}[uU]|-a|--user|--proxy-user|--auth)[ =]?["'']?[^\s:%,]{0,80}+[:%,](?P<value>[^\s"'']{1,200}+)'
  - name: key as the user
    hints: curl
    pattern: 'curlARGS (?:-u|--user) ["'']?(?P<value>[\w-]{16,200}+):'
    least: random
  - name: password joined to -p
    hints: mysql mysqldump mysqladmin mariadb 7z 7za rar unrar
    pattern: '\w++ARGS -p(?!\d{1,5}:\d|rotocol|ort\b|assword\b)VALUE'
  - name: password after -p
    hints: mongo mongosh mongodump mongorestore cqlsh cypher keytool
    pattern: '[\w-]++ARGS -p (?!\d{1,5}\b)VALUE'
  - name: password after the -p of a login
    hints: sshpass login
    pattern: '(?:sshpass|loginARGS) -p ?VALUE'
  - name: password beside a user's flag
    hints: u
    pattern: '(?<= -)u [\w.@"''$-]{1,60}+ -[pP] (?![\d.:]{1,30}+(?:\s|/|$))VALUE'
    least: mixed
  - name: password of a network device
    hints: community enable username
    pattern: '(?:(?<=snmp-server )community|(?:enable|username [^\n]{1,40}?) (?:secret|password) \d) VALUE'
  - name: password given to AUTH
    hints: auth
    pattern: 'AUTH(?:=| (?:default )?)VALUE'
    least: mixed
  - name: third argument of a connection
    hints: connect pdo
    pattern: '(?:connect|PDO)\((?:["''][^\n"'']{1,120}+["'']|\$\w{1,30}+), ?["''][\w.@-]{1,40}+["''], ?(?=["''])VALUE'
    least: mixed
  - name: password after -P
    hints: sqlcmd bcp zip unzip mosquitto ipmitool
    pattern: '\w++ARGS -P ?VALUE'
  - name: password after -a
    hints: redis valkey
    pattern: '\w++-cli(?:ARGS -a|ARGS (?:AUTH|auth)) VALUE'
  - name: password after -w or -k
    hints: ldapsearch ldapadd ldapmodify ldapwhoami security openssl
    pattern: '(?:ldap\w++ARGS -w|security add-ARGS -w|openssl (?:enc|aes)ARGS -[kK]) VALUE'
  - name: password as a last argument
    hints: htpasswd rabbitmqctl
    pattern: '(?:htpasswd -\w{0,4}b\w{0,4}(?: \S{0,80}[./]\S{1,80}+)?|rabbitmqctl (?:add_user|change_password)) \S{1,80}+ VALUE'
  - name: password piped to a command
    hints: echo printf
    pattern: '\w++ (?:-n )?(?:["'']?\w{1,30}:(?=[^|\n]{1,200}\| ?(?:sudo )?chpasswd))?VALUE["'']? ?\|[^\n|]{0,150}?(?:-stdin|sudo -S|chpasswd|--with-token|secret (?:set|put|create))'
  - name: SQL
    hints: identified
    pattern: '(?:IDENTIFIED (?:WITH \w{1,40} )?BY (?!PASSWORD|RANDOM)|identified (?:with \w{1,40} )?by (?=\S{1,80};|''))VALUE'
  - name: Oracle
    hints: sqlplus
    pattern: 'sqlplus (?:-\w )?\w{1,40}/(?P<value>[^\s@]{1,100}+)'
  - name: second argument of a login
    hints: login auth basicauth httpbasicauth setbasicauth authenticate networkcredential getconnection
    pattern: '\w++ ?[=:]? ?[(\[](?:[^\n(),]{1,120}+, ?){1,2}(?=["''][^\n"'']{1,100}+["''][)\]])VALUE'
  - name: netrc
    hints: machine
    pattern: 'machine\s{1,9}\S{1,80}+\s{1,9}login\s{1,9}\S{1,80}+\s{1,9}password\s{1,9}VALUE'
  - name: pgpass
    hints: "5432 5433 6432"
    pattern: '(?<=:)\d{4}:[\w*-]{1,60}+:[\w*.-]{1,60}+:(?P<value>[^\s"'']{1,200}+)'
  - name: passphrase of a new key
    hints: keygen
    pattern: 'keygenARGS -[NP] VALUE'
  - name: password of a Windows account
    hints: net
    pattern: 'net user [\w.-]{1,40}+ (?!/)VALUE'
    least: mixed
  - name: token given to a login
    hints: login
    pattern: 'login VALUE'
    least: random
  - name: key that signs a token
    hints: jwt
    pattern: 'jwt\.(?:sign|verify|encode|decode)\((?:\{[^\n}]{0,150}+\}|[\w.]{1,40}+), ?(?=["''])VALUE'
  - name: row with a password column
    hints: insert
    pattern: '(?i:insert into [^(\n]{1,60}+\((?=[^)]{0,200}?(?:passw|secret|token|api_key))[^)]{1,200}+\)\s{0,9}values ?\()[^)\n]{0,200}?''(?P<value>(?=[^''\s]{0,60}?[\d!#])(?![\w.+-]{1,60}@\w{1,40}\.|\d{4}-)[^''\s,]{8,200}+)'''
    least: mixed
  - name: one-time code
    hints: verification recovery backup 2fa mfa otp
    pattern: '\w++ codes?(?: is|:| is:) (?P<value>(?=[\w-]{0,9}\d)[A-Za-z0-9-]{6,30}+)'
  - name: hash of a password
    hints: 2a 2b 2y apr1 argon2id
    pattern: '(?<=\$)\w++\$(?P<value>[\w$=,./+]{24,300}+)'
    least: random
  - name: Telegram bot
    hints: "://"
    pattern: '://api\.telegram\.org/bot\d{5,16}:(?P<value>[\w-]{20,100}+)'
  - name: PowerShell
    hints: convertto
    pattern: '(?i:convertto-securestring (?:-string )?)(?=["''])VALUE'
  - name: words that recover a wallet
    hints: mnemonic seed recovery
    pattern: '(?i:mnemonic|(?:seed|recovery)[ _-]?(?:phrase|words))[^\n:=]{0,20}?(?:[:=]| is:?)\s{0,3}["'']?(?!(?:[a-z]{3,8} ){0,11}(?:the|and) )(?P<value>[a-z]{3,8}(?: [a-z]{3,8}){11,23})\b'
  - name: code that a login gives out
    hints: "://"
    pattern: '://\S{1,200}?[?&]code=(?P<value>[\w/%.=-]{16,2000}+)'
    least: random
  - name: a user and a password
    hints: log sign logged login credentials creds
    pattern: '(?i:(?:log|sign|logged) ?in|cred\w{1,8})\b[^\n]{0,50}?[ `][\w.@-]{2,60}+`?(?: / | and |[:/])`?(?P<value>[^\s`/,]{5,60}?)[.,`]{0,2}(?!\S)'
    least: mixed
