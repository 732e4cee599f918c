# What is replaced by [redacted] before any text is kept.
#
# `hints` are lower-case substrings: a pattern is tried only where one of them starts. Where a pattern has a group
# named `secret`, only that group is replaced. Every repeat is bounded or possessive, so matching takes linear time.
# There is no test of entropy: commit hashes and UUIDs must survive.

- name: private key, whole or cut off
  hints: ["-----begin"]
  pattern: '-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:(?:\s|\\n)*+(?:[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/=]{1,15}+(?=(?:\s|\\n){0,4}-----END)|(?:Proc-Type|DEK-Info):[^\n]{0,80}+))*+(?:(?:\s|\\n)*+-----END [A-Z0-9 ]{0,50}-----)?'
- name: Anthropic, OpenAI and Stripe keys
  hints: ["sk-", "sk_", "rk_", "whsec_"]
  pattern: '(?<![A-Za-z0-9])(?:sk-(?:ant|proj|svcacct|admin|or)-[\w-]{8,}+|sk-[A-Za-z0-9]{20,}+[\w-]*+|[sr]k_(?:live|test)_\w{10,}+|whsec_[\w+/=]{16,}+)'
- name: GitHub and GitLab tokens
  hints: ["gh", "github_pat_", "glpat-"]
  pattern: '(?:gh[pousr]_[A-Za-z0-9]{20,}+|github_pat_\w{20,}+|glpat-[\w-]{16,}+)'
- name: AWS and Google keys
  hints: ["akia", "asia", "aiza", "ya29.", "gocspx-"]
  pattern: '(?:A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{30,}+|ya29\.[\w.-]{20,}+|GOCSPX-[\w-]{20,}+)'
- name: Slack tokens, Slack and Discord webhooks
  hints: ["xox", "xapp-", "hooks"]
  pattern: '(?:xox[a-z]-|xapp-)[\w-]{10,}+|hooks(?:\.slack\.com/services/|/\d{10,25}/)[\w/-]{20,}+'
- name: package registries, model hubs and other services
  hints: ["npm_", "pypi-", "hf_", "sg.", "dop_v1_", "shpat_", "gsk_", "xai-", "hvs.", "age-secret-key-"]
  pattern: '\b(?:(?:npm|hf|gsk|dop_v1|shpat)_[A-Za-z0-9]{30,}+|xai-[A-Za-z0-9]{40,}+|pypi-[\w-]{50,}+|SG\.[\w-]{16,40}\.[\w-]{16,}+|hvs\.[\w-]{20,}+|AGE-SECRET-KEY-\w{40,}+)'
- name: JSON web token
  hints: ["eyj"]
  pattern: '(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+'
- name: password in a URL
  hints: ["://"]
  pattern: '://[^\s:/@]{0,100}+:(?P<secret>(?!\d{1,5}/)[^\s/$][^\s]{0,200})@'
- name: authorization header
  hints: ["bearer ", "authorization"]
  pattern: '(?i:bearer|authorization["'']?: ["'']?basic) {1,3}(?P<secret>(?=[\w.~+/=-]{0,200}[0-9=])[\w.~+/=-]{12,}+)'
- name: password given to a command
  hints: ["curl ", "sshpass", "mysql"]
  pattern: '(?:curl [^\n]{0,200}?(?:-u|--user) ["'']?[^\s:]{1,80}+:|sshpass -p ?["'']?|mysql\w{0,8} [^\n]{0,200}?(?<= )-p["'']?)(?P<secret>[^\s"''$][^\s"'']{3,}+)'
- name: a password that is assigned, in quotes or to an upper-case variable
  hints: ["pass", "secret"]
  pattern: '(?:(?i:passw(?:or)?d|passphrase|secret)["'']?[ \t]{0,3}[:=][ \t]{0,3}["'']|(?:PASSW(?:OR)?D|SECRET|(?<=--)password)=)(?P<secret>(?<=["''])[^"''\n$<{\[][^"''\n]{3,200}+(?=["''])|[^\s"''$<{\[][^\s"'']{3,}+)'
- name: any value of an upper-case variable whose name says that it is secret
  hints: ["pass", "secret", "token", "_key"]
  pattern: '(?:(?<![A-Z])PASS(?:WORD|WD|PHRASE)?|SECRET|TOKEN|_KEY)(?![A-Z])[A-Z0-9_]{0,30}+(?<!_FILE|_PATH|_NAME)(?<!_URL|_ENV|_DIR) ?= ?["'']?(?P<secret>(?!(?<!["''])[\w.]{1,60}[(\[]|\d{1,12}\b|(?i:true|false|none)\b)[^\s"''$<{\[][^\s"'']{5,}+)'
- name: a password that stands alone after its name
  hints: ["passw"]
  pattern: '(?i:passw(?:or)?d)(?:\*\*)?(?:=|:(?:\*\*)? )(?P<secret>(?![\w.]{1,60}[(\[]|(?i:none|null|true|false|string|required|optional|passw\w{0,4})\b)[^\s"''$<{\[*][^\s"'',;)]{5,200}+)(?=[ \t]{0,9}(?:\n|$))'
- name: a value with a digit, after a word that names a secret
  hints: ["pass", "pwd", "secret", "token", "key", "credential"]
  pattern: '(?i:passw(?:or)?[dt]|passphrase|pwd|secret|token|(?:(?<=api)|(?<=api[ _-])|(?<=auth[ _-])|(?<=(?:access|secret)[ _-])|(?<=access|secret)|(?<=private|account)|(?<=(?:private|account|signing|license)[ _-])|(?<=encryption[ _-]))key|credentials?)["'']?\*{0,2}(?:[ \t]{0,3}[:=]\*{0,2}[ \t]{0,3}| is:? | )["''`]?(?P<secret>(?=[^\s"''`]{0,80}\d)(?=[^\s"''`]{0,80}[A-Za-z])(?![\w./-]{1,200}(?:\.[a-z]{1,4}\b|[(\[]))[\w+/!@#%^&*~-][\w+/=!@#$%^&*~.-]{6,}[\w+/=!@#$%^&*~-])'
