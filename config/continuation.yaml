# How a prompt is matched with earlier work. See docs/continuation.md.

# Words for the course of any work, beside the everyday ones in words.yaml. They name no task.
routine:
  en: >-
    address advise afternoon amend anyhow awesome bump carry catch changelog cheers ci cleanup comment compile cool coverage
    crash day debug decide decision deploy diff discuss documentation document docs docstring earlier evening execute faster feedback finding
    forget format fresh fuck green hang happy hello idk left lgtm lint linter lunch master merge morning night
    outstanding pending pick please pls proceed pull ran rebase rebuild recap recommend recommendation recompile red refactor
    release remember remind rerun restart resume retry revert save ship skip squash stage stash status suggestion suite
    summarise summarize sync thx tidy typecheck undo unit validate went weekend wrap yesterday broken broke conflict remote
    origin image pasted text mean feel stuck tonight phase bullet double edge 6 7 8 9
  es: >-
    adelante anterior ayer bien buenas buenos continúa continuar continuemos dale días dónde ejecuta estábamos falta gracias
    hola íbamos paso pendiente quedamos sigamos sigue siguiente tarea trabajo vale vuelve volvamos corre cambios resto resumen
    cambia crea elimina implementa
  pt: >-
    abre anterior bom continua continuar dia estávamos falta faz mudanças obrigado olá onde ontem paramos passo próximo roda
    segue tarefa trabalho volta voltar alterações resto
  fr: >-
    bonjour continuer étape étions hier lance merci où prochaine reprenons reprends reste revenons salut suite suivante tâche
    travail modifications résumé
  de: >-
    änderungen arbeit aufgabe danke geblieben geht gestern guten hallo lass mach mal morgen nächste nächsten nächster nochmal
    schritt stehen uns waren weiter wo zurück
  ru: вернись вернёмся вчера где дальше доброе задача запусти изменения остановились привет продолжай продолжим следующий спасибо утро шаг

# Words that order a piece of work, beside the `request` cue. They also tell the language, so none may be Italian too.
orders: >-
  add apply build create design disable enable fix generate implement improve integrate introduce investigate make migrate
  optimize optimise port refactor remove rename replace rewrite set support translate update upgrade write
  agrega añade arregla corrige escribe adiciona adicione corrija cria crie escreva implemente
  ajoute crée écris implémente supprime baue behebe entferne erstelle füge implementiere schreibe
  добавь исправь напиши почини реализуй сделай создай удали

# Words that point at something already said, and words that add to it.
pointing: >-
  it it's its that that's thats these those them they both eso esto isso isto ça cela это
adding: >-
  also too again still now instead anymore else another other same rest remaining next then already yet more though earlier
  también todavía ahora sigue também ainda agora aussi encore maintenant auch noch nochmal jetzt wieder тоже ещё еще теперь снова опять
# Words for going on with something.
resuming: >-
  continue continuing resume proceed finish carry left leftover unfinished interrupted cleared yesterday
  continúa continuar continuemos seguimos sigamos retomemos termina ayer continua continuamos ontem paramos
  continuer continuons reprends reprenons termine hier weiter weitermachen aufgehört gestern
  продолжай продолжи продолжим закончи остановились вчера
# Words with which an answer opens.
answering: >-
  ok okay yes yeah yep yea no nope nah and but so or oh ah hmm hm well wait great good cool nice perfect excellent thanks thank
  sorry right alright sure done actually because then now also still again same why 1 2 3 a b
  sí vale pero y sim não mas e oui non mais et ja nein aber und да нет но и а ок
# Words that send the assistant off to read something, as a task often begins.
studying: look read examine scan study explore analyze analyse brainstorm research
addressing: you your you're youre you've

# Regular expressions by which a later prompt asks for earlier work.
# It is followed by the work's name.
returning:
  - (?:^|[,.!?] )(?:(?:ok|okay|now|so|anyway|please|let'?s|can we|time to) ){0,3}(?:(?:go|get|going|getting|switch) )?back to\b
  - (?:^|[,.!?] )(?:(?:ok|okay|now|so|anyway|please|let'?s|can we|time to) ){0,3}(?:resume|pick (?:back )?up)\b
  - \bwhere (?:were we|did we (?:leave off|stop|get to)) (?:with|on)\b
  - ^(?:volvamos|volviendo|retomemos|retoma|voltemos|voltando|vamos voltar|revenons|reprenons|zurück zu[mr]?|верн[её]мся к)\b
  - ^(?:我们|我們)?回到
# It speaks of another session. That counts only together with `our_work`.
other_session:
  - \bbefore (?:the |i |we |that )?/?clear(?:ed|ing)?\b(?! the)
  - \b(?:last|previous|earlier|yesterday's|cleared) (?:session|conversation|chat)\b
  - \b(?:doing|working on|left off|were we|do|work from) yesterday\b
  - \b(?:sesión anterior|sessão anterior|session précédente|(?:letzten?|vorherigen?) (?:sitzung|session)|прошлой сессии)\b
  - \b(?:antes del?|antes do|avant le|vor dem|до) /?clear\b
  - 上[一个次]{1,2}的?(?:会话|对话)|前回の(?:セッション|会話)
our_work:
  - \b(?:were we|we were|did we|was i|i was|left off|continue|resume|pick up|back to|remind me|recap|context from)\b
  - \b(?:estábamos|estávamos|continúa|continua|étions|reprends|waren wir|weiter|остановились|продолж(?:ай|и|им))\b
  - 继续|繼續|続き

# A first prompt continues the work if `base` and the weights of its signs sum to 0 or more. They are from a logistic
# regression, with `base` raised until over 95% of continuations pass.
weights:
  base: 1.4
  # How the prompt is put
  command: -1.9  # a slash command with arguments, or a titled brief
  order: -0.4
  request: -0.3
  study: -0.8
  long: -0.5
  answer: 1.3
  reaction: 1.2  # it agrees, objects, or says that something failed
  addition: 1.2
  resuming: 0.9
  pointer: 1.8
  question: 0.3
  you: 1.0
  norm: 1.6  # it says how things should be
  # How much of its subject the work knows
  unknown_terms: -0.6  # times the logarithm of one more than their number
  latest_terms: 0.7  # likewise: terms of the latest request and the last replies
  all_known: 0.6
  nothing_known: -0.8
  unknown_order: -0.7  # an order whose subject is mostly unknown
  unknown_file: -1.1
  unknown_issue: -0.9
